//! The tokens of IR that can hold or hide a name, as LLVM's own lexer reads them.

use std::borrow::Cow;

use memchr::{memchr, memmem};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{digit1, multispace1, one_of};
use nom::combinator::{recognize, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use crate::bytes::{self, find_any};
use crate::grammar::token::{NO_MATCH, Parsed};
use crate::lines::BOM;

/// The words that can open a module. Anything else at the top level is `NAME = ...`.
const KEYWORDS: [&[u8]; 7] =
    [b"source_filename", b"target", b"define", b"declare", b"attributes", b"deplibs", b"module"];

/// What marks the name of a global, a type, a comdat, metadata and a summary.
const SIGILS: &str = "@%$!^";

/// Whether `byte` may stand in a name that has no quotes.
pub const fn is_name_byte(byte: u8) -> bool {
    bytes::is_name_byte(byte) || byte == b'.' || byte == b'-'
}

pub(super) fn word(input: &[u8]) -> Parsed<'_> {
    take_while1(is_name_byte).parse(input)
}

/// No escape has a quote in it, so a string ends at the next one.
pub(super) fn string(input: &[u8]) -> Parsed<'_> {
    let (inside, _) = tag("\"").parse(input)?;
    let len = find_any(inside, [b'"']);
    let (token, rest) = input.split_at_checked(len + 2).ok_or(NO_MATCH)?;
    Ok((rest, token))
}

/// What follows a sigil: a name, or a number.
pub(super) fn identifier(input: &[u8]) -> Parsed<'_> {
    alt((string, digit1, word)).parse(input)
}

/// `; ...`, or since LLVM 20 `/* ... */`. A lone CR ends a line too.
pub(super) fn comment(input: &[u8]) -> Parsed<'_> {
    let len = match input {
        [b';', ..] => find_any(input, [b'\n', b'\r']),
        [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map_or(input.len(), |end| end + 4),
        _ => return Err(NO_MATCH),
    };
    Ok((&input[len..], &input[..len]))
}

/// White space and comments.
pub(super) fn trivia(input: &[u8]) -> Parsed<'_> {
    recognize(many0_count(alt((multispace1, comment)))).parse(input)
}

pub(super) fn skip_trivia(input: &[u8]) -> &[u8] {
    trivia(input).map_or(input, |(rest, _)| rest)
}

fn first_token(text: &[u8]) -> &[u8] {
    skip_trivia(text.strip_prefix(BOM).unwrap_or(text))
}

/// Whether `text` starts as a module of IR does. The empty module is a `; ModuleID` alone.
pub fn is_module(text: &[u8]) -> bool {
    // MLIR opens with `module` too.
    let keyword = verify(word, |word: &[u8]| KEYWORDS.contains(&word) && word != b"module");
    let assembly = recognize((tag("module"), trivia, tag("asm")));
    let assignment = terminated(preceded(one_of(SIGILS), identifier), (trivia, tag("=")));
    match first_token(text) {
        [] => memmem::find(text, b"; ModuleID").is_some(),
        first => alt((keyword, assembly, assignment)).parse(first).is_ok(),
    }
}

/// Whether a text that starts with `start` could be [a module](is_module).
pub fn may_start_module(start: &[u8]) -> bool {
    let first = first_token(start);
    let agrees = |opening: &[u8]| first.iter().zip(opening).all(|(one, other)| one == other);
    KEYWORDS.into_iter().chain(SIGILS.as_bytes().chunks(1)).chain([&b"/*"[..]]).any(agrees)
}

/// The name, or the text, that a token spells: `"a\2Db"` is `a-b`.
pub fn name_in(token: &[u8]) -> Cow<'_, [u8]> {
    match token {
        [b'"', inside @ .., b'"'] => unescape(inside),
        _ => Cow::Borrowed(token),
    }
}

/// Decodes `\\` and `\XX`. Any other backslash stands for itself.
fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if memchr(b'\\', text).is_none() {
        return Cow::Borrowed(text);
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut decoded = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let byte;
        (byte, text) = match text {
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\\', high, low, after @ ..] => digit(high)
                .zip(digit(low))
                .map_or((b'\\', rest), |(high, low)| ((16 * high + low) as u8, after)),
            _ => (*first, rest),
        };
        decoded.push(byte);
    }
    Cow::Owned(decoded)
}

/// The symbol that llc prints for `name`. A leading `\01` only says to print the rest as it is.
pub fn printed(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\x01").unwrap_or(name)
}
