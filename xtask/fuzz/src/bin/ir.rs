#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| testkit::oracle::check_any_ir(text));
