//! What a run of bytes is, judged without its context.

use std::borrow::Cow;

use nom::Parser;

use super::token;
pub use crate::bytes::is_name_byte;
use crate::bytes::{self, is_word_byte};

/// The most punctuation marks that the search follows in one unquoted name, as in `a-b<c>`.
/// Dots do not count. The limit keeps the search linear.
pub const MAX_PUNCTUATION: usize = 100;

/// Whether PTX's grammar allows `name`: `[A-Za-z][A-Za-z0-9_$]*` or `[_$%][A-Za-z0-9_$]+`.
#[inline]
pub fn is_legal(name: &[u8]) -> bool {
    is_legal_in(name, name.len())
}

/// Whether the word of `len` bytes that `text` starts with is legal. Reading on past a short word
/// is quicker than stopping at its end.
#[inline]
pub(crate) fn is_legal_in(text: &[u8], len: usize) -> bool {
    let shortest = match text {
        [b'A'..=b'Z' | b'a'..=b'z', ..] => 1,
        [b'_' | b'$' | b'%', ..] => 2,
        _ => return false,
    };
    len >= shortest && 1 + bytes::name_len(&text[1..]) >= len
}

/// Whether `byte` ends any word, though the name of a function can have it.
pub(crate) fn is_separator(byte: u8) -> bool {
    byte == b',' || byte == b' '
}

/// Whether `name` is spelled as compilers spell their labels: `$L__BB0_1`, `$L2`. GCC's `$LC0`
/// is a constant.
pub(crate) fn is_generated_label(name: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    matches!(name, [b'$', b'L', rest @ ..] if !rest.starts_with(b"C") && rest.iter().all(is_plain))
}

/// Splits `name` after the `[A-Za-z0-9_$]` that it starts with.
#[inline]
pub fn split_name_bytes(name: &[u8]) -> (&[u8], &[u8]) {
    name.split_at(bytes::name_len(name))
}

/// Whether `text` starts with a keyword that declares something or opens a section.
pub fn starts_statement(text: &[u8]) -> bool {
    token::starts_module_statement(text) || token::exactly(".reg").parse(text).is_ok()
}

/// Whether `name` could also be a constant, like `64`, `1.5`, `0f3F800000` or `-1`.
pub fn reads_as_number(name: &[u8]) -> bool {
    matches!(token::constant(name), Ok(([], _)))
}

/// How many punctuation marks `name` has, dots aside.
pub(crate) fn punctuation(name: &[u8]) -> usize {
    let mut count = 0;
    let mut rest = &name[bytes::name_len(name)..];
    while let [byte, tail @ ..] = rest {
        count += usize::from(!is_word_byte(*byte));
        rest = &tail[bytes::name_len(tail)..];
    }
    count
}

/// Splits `param12` into `param` and `12`.
pub fn split_digits(name: &[u8]) -> (&[u8], &[u8]) {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    name.split_at(name.len() - digits)
}

/// The value of decimal digits, if there are some and it fits.
pub fn decimal(digits: &[u8]) -> Option<u32> {
    let parsed: token::Parsed<u32> = nom::character::complete::u32(digits);
    parsed.ok().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}

/// The value of an integer in any radix, modulo 2^64.
pub fn integer(token: &[u8]) -> Option<u64> {
    let (rest, (radix, digits)) = token::integer_digits(token).ok()?;
    let add = |sum: u64, digit: u32| sum.wrapping_mul(radix.into()).wrapping_add(digit.into());
    rest.is_empty().then(|| digits.fold(0, add))
}

/// The words and punctuation marks that `text` starts with, without comments and white space.
pub fn tokens(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let input = token::skip_trivia(text);
        let len = token::run(input).map_or(1, |(_, word)| word.len());
        let (token, rest) = input.split_at_checked(len)?;
        text = rest;
        Some(token)
    })
}

/// The name that `word` spells. Quotes are no part of it: `"a-b"_param_0` is `a-b_param_0`.
pub fn unquote(word: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'"', word).is_none() {
        return Cow::Borrowed(word);
    }
    let mut name = Vec::with_capacity(word.len());
    let mut bytes = word.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {}
            b'\\' if bytes.next_if_eq(&b'n').is_some() => name.push(b'\n'),
            b'\\' => name.push(bytes.next_if(|next| b"\"\\".contains(next)).unwrap_or(byte)),
            _ => name.push(byte),
        }
    }
    Cow::Owned(name)
}

/// Splits `name<N>` into the prefix and the count.
pub fn split_range(text: &[u8]) -> Option<(&[u8], u32)> {
    let (prefix, suffix) = text.split_at(memchr::memrchr(b'<', text)?);
    match token::range_count(suffix) {
        Ok(([], count)) => Some((token::word(prefix).ok()?.1, count)),
        _ => None,
    }
}

/// The `v` of `v.x` or `v.b3210`.
pub(crate) fn strip_selector(word: &[u8]) -> Option<&[u8]> {
    match split_digits(word) {
        ([base @ .., b'.', b'x' | b'y' | b'z' | b'w' | b'r' | b'g' | b'b' | b'a'], []) => {
            Some(base)
        }
        ([base @ .., b'.', b'b' | b'h'], [_, ..]) => Some(base),
        _ => None,
    }
}
