#![no_main]

use std::collections::BTreeSet;

use ptxfix::rename_file;
use ptxfix_rewrite::{Options, new_name};

fn pairs(text: &[u8]) -> Option<BTreeSet<(Vec<u8>, String)>> {
    let options = rename_file::apply(text, Options::default()).ok()?;
    Some(options.renames().map(|(old, new)| (old.to_vec(), new.to_owned())).collect())
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    assert_eq!(pairs(text), pairs(&lines.join(&b"\r\n"[..])));
    for (_, new) in pairs(text).into_iter().flatten() {
        assert_eq!(*new_name(new.as_bytes(), &Options::default()), *new.as_bytes(), "it is legal");
    }
});
