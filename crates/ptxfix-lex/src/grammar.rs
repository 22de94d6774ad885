//! PTX's statements, as pure parsers from bytes to typed values.
//!
//! The grammar is wider than ptxas's in one way: a name is found by its position, so it can be
//! spelled like anything. It records nothing, and knows of no statement before or after.

pub(crate) mod comment;
mod declaration;
pub(crate) mod directive;
mod function;
pub(crate) mod operands;
pub mod spelling;
pub mod syntax;
pub(crate) mod token;
mod unknown;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::not;
use nom::multi::many1_count;
use nom::sequence::terminated;

use self::syntax::{Form, Statement};
use self::token::{NO_MATCH, Parsed, before, mark};

/// Where a statement stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Module,
    Body,
    Section,
}

/// The statement that `input` starts with. Braces are left to the caller.
pub(crate) fn statement(place: Place, input: &[u8]) -> Parsed<'_, Statement<'_>> {
    let (rest, form) = form(place, input)?;
    Ok((rest, Statement { text: before(input, rest), form }))
}

/// The same without its text, which spares the scan a copy.
#[inline(always)]
pub(crate) fn form(place: Place, input: &[u8]) -> Parsed<'_, Form<'_>> {
    if let Ok((rest, _)) = token::comment(input) {
        return Ok((rest, Form::Comment));
    }
    let (after_head, head) = token::head(input).unwrap_or((input, &[]));
    // Labels come first, since one may be spelled like any directive or opcode. At module level
    // no label belongs, so there `.word:` is a directive that is not known yet.
    if (place != Place::Module || !head.starts_with(b"."))
        && let Ok((rest, _)) = label_colon(head, after_head)
    {
        return Ok((rest, Form::Label(head)));
    }
    match (place, head) {
        (Place::Section, _) => operands::row(input),
        (_, []) => directive::location_attribute(input),
        (_, [b'.', ..]) => dotted(place, input),
        (Place::Module, _) if head.starts_with(directive::DWARF) => directive::dwarf(input),
        (Place::Body, [b'@' | b'!' | b'%', ..]) => operands::guard.map(Form::Guard).parse(input),
        (Place::Body, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]) => {
            operands::until_semicolon.map(Form::Instruction).parse(input)
        }
        // A number of `inlined_at`, or of a `.loc` that goes on in the next line. It needs no space after it.
        (Place::Body, [b'0'..=b'9', ..]) => {
            many1_count(token::integer).map(|_| Form::Other).parse(input)
        }
        _ => Ok((after_head, Form::Other)),
    }
}

/// A statement that starts with a keyword.
#[inline(always)]
fn dotted(place: Place, input: &[u8]) -> Parsed<'_, Form<'_>> {
    let unknown = if place == Place::Module { unknown::in_module } else { unknown::in_body };
    alt((
        function::header.map(Form::Function),
        declaration::variables.map(Form::Variables),
        function::call_prototype.map(Form::CallPrototype),
        |input| directive::known(place, input),
        unknown,
    ))
    .parse(input)
}

/// The colon that makes `head` a label. `input` follows `head`.
#[inline]
fn label_colon<'a>(head: &[u8], input: &'a [u8]) -> Parsed<'a> {
    let (rest, colon) = terminated(mark(b':'), not(tag(":"))).parse(input)?;
    // A `.loc`, its numbers and a guard are complete at the end of their line.
    let is_guard = |word: &[u8]| {
        b"@!%".contains(&word[0])
            && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"@!%_".contains(byte))
    };
    let is_complete = || head == b".loc" || head.iter().all(u8::is_ascii_digit) || is_guard(head);
    if head.is_empty() || before(input, rest).contains(&b'\n') && is_complete() {
        return Err(NO_MATCH);
    }
    Ok((rest, colon))
}
