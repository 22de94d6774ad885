//! Replaces the bytes that no PTX name may have.

use ptxfix_lex::spelling;

/// Each becomes `$`, which keeps the length.
pub(super) fn dollars(name: &[u8]) -> String {
    replace(name, |_, spelled| spelled.push('$'))
}

/// Copies the bytes of `[A-Za-z0-9_$]`, and lets `write` spell each other one.
pub(super) fn replace(mut name: &[u8], write: impl Fn(u8, &mut String)) -> String {
    let mut spelled = String::with_capacity(name.len() + 8);
    loop {
        let (kept, rest) = spelling::split_name_bytes(name);
        spelled.push_str(str::from_utf8(kept).unwrap_or_default());
        let [other, rest @ ..] = rest else { return spelled };
        write(*other, &mut spelled);
        name = rest;
    }
}
