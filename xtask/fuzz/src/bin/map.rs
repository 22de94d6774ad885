#![no_main]

use ptxfix::map;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let wrapped = [
        br#"{"version":1,"symbols":[{"file":"f","kind":"k","linkage":"l","new":"n","old":"#,
        text,
        b"}]}",
    ]
    .concat();
    for entries in [text, &wrapped].into_iter().filter_map(|json| map::parse(json).ok()) {
        let mut written = Vec::new();
        map::write(&entries, &mut written).unwrap();
        assert_eq!(map::parse(&written).unwrap(), entries);
    }
});
