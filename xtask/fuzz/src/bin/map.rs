#![no_main]

use ptxfix_rewrite::Map;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let wrapped = [
        br#"{"version":1,"symbols":[{"file":"f","kind":"k","linkage":"l","new":"n","old":"#,
        text,
        b"}]}",
    ]
    .concat();
    for map in [text, &wrapped].into_iter().filter_map(|json| Map::parse(json).ok()) {
        assert_eq!(map.to_string().parse(), Ok(map));
    }
});
