#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| testkit::oracle::check_lexer(
    &testkit::oracle::as_module(text)
));
