#![no_main]

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use ptxfix::arguments::{Argument, Tool, parse};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let words: Vec<OsString> =
        text.split(|&byte| byte == b'\n').map(|word| OsStr::from_bytes(word).to_owned()).collect();
    let tool = Tool::ALL[text.len() % Tool::ALL.len()];
    let passed_on: Vec<OsString> =
        parse(tool, &words, |_| None).iter().map(Argument::to_word).collect();
    assert_eq!(passed_on, words);

    // Every options file is the input again, so it may name itself.
    let mut files = std::iter::repeat_n(text.to_vec(), 64);
    let expanded = parse(tool, &words, |_| files.next());
    let words: Vec<OsString> = expanded.iter().map(Argument::to_word).collect();
    assert_eq!(parse(tool, &words, |_| None), expanded);
});
