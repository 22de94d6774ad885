#![no_main]

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use ptxfix::stand_in::arguments::{Argument, parse};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let words: Vec<OsString> =
        text.split(|&byte| byte == b'\n').map(|word| OsStr::from_bytes(word).to_owned()).collect();
    let passed_on: Vec<OsString> = parse(&words, |_| None).iter().map(Argument::to_word).collect();
    assert_eq!(passed_on, words);

    // Every options file is the input again, so it may name itself.
    let expanded = parse(&words, |_| Some(text.to_vec()));
    let words: Vec<OsString> = expanded.iter().map(Argument::to_word).collect();
    assert_eq!(parse(&words, |_| None), expanded);
});
