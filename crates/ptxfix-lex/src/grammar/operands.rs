//! The statements and parts that may use names. Only their extent is found here: what they say
//! can be read once all declared spellings are known.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{alphanumeric1, one_of, space1};
use nom::combinator::{opt, peek, recognize, success, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::syntax::{Form, Row, Width};
use super::token::{self, Grammar, NO_MATCH, Parsed, before, blanks, keyword, skip_opaque, trivia};
use crate::bytes::find_any;

/// `@p` or `@!p`, and the predicate in it.
pub(super) fn guard(input: &[u8]) -> Parsed<'_> {
    let predicate = alt((token::head, recognize(success(()))));
    preceded(many0_count((one_of("@!"), trivia)), predicate).parse(input)
}

/// The text before the next `;`, which is taken too.
#[inline]
pub(super) fn until_semicolon(input: &[u8]) -> Parsed<'_> {
    let rest = skip_to(input, *b";\"/#");
    Ok((rest.get(1..).unwrap_or(rest), before(input, rest)))
}

/// What follows `=`, up to the `;` or the comma before the next variable.
pub(super) fn initializer(input: &[u8]) -> Parsed<'_> {
    let (mut rest, mut depth) = (input, 0_usize);
    loop {
        rest = if depth == 0 { skip_to(rest, *b",;{}\"/#") } else { skip_to(rest, *b";{}\"/#") };
        match rest.first() {
            Some(b'{') => depth += 1,
            Some(b'}') if depth > 0 => depth -= 1,
            _ => return Ok((rest, before(input, rest))),
        }
        rest = &rest[1..];
    }
}

/// Text in these brackets, which nest. If they are not closed, it ends before the next `;`.
#[inline]
pub(super) fn bracketed<'a>([open, close]: [u8; 2]) -> impl Grammar<'a> {
    move |input: &'a [u8]| {
        let (mut rest, mut depth) = (input.strip_prefix(&[open]).ok_or(NO_MATCH)?, 1_usize);
        while depth > 0 {
            rest = skip_to(rest, [open, close, b';', b'"', b'/', b'#']);
            match rest.first() {
                None | Some(b';') => break,
                Some(&bracket) => depth = if bracket == open { depth + 1 } else { depth - 1 },
            }
            rest = &rest[1..];
        }
        Ok((rest, before(input, rest)))
    }
}

/// Goes to the first of `stops` that is in no comment or string. The bytes that open those, `"/#`,
/// have to be among `stops`, and are not stopped at.
#[inline]
pub(crate) fn skip_to<const N: usize>(mut input: &[u8], stops: [u8; N]) -> &[u8] {
    loop {
        input = &input[find_any(input, stops)..];
        match input {
            [b'"' | b'/' | b'#', ..] => input = skip_opaque(input),
            _ => return input,
        }
    }
}

/// `.b64 a+4`, `.b8 1, 2`, or what is left of such a row after a line break.
pub(super) fn row(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let is_bits =
        |word: &[u8]| matches!(word, [_, b'b', bits @ ..] if bits.iter().all(u8::is_ascii_digit));
    let known = terminated(verify(keyword, is_bits), trivia);
    let newer = terminated(keyword, peek((space1, alphanumeric1)));
    let width = opt(alt((known, newer))).map(|word| word.map_or(Width::Other, Width::of));
    (width, values).map(|(width, values)| Form::Row(Row { width, values })).parse(input)
}

/// The words that commas, parentheses and signs join.
pub(super) fn values(input: &[u8]) -> Parsed<'_> {
    let more = alt((
        recognize((one_of(",("), opt(preceded(trivia, term)))),
        tag(")"),
        preceded(peek(one_of("+-")), term),
    ));
    recognize((opt(term), many0_count((blanks, more)))).parse(input)
}

/// A word, and the next one too if it ends in a sign: `a`, `a+ 4`.
fn term(input: &[u8]) -> Parsed<'_> {
    let word = || preceded(blanks, alt((number_before_label, token::word)));
    let (mut rest, mut last) = word().parse(input)?;
    while let ([.., b'+' | b'-'], Ok(next)) = (last, word().parse(rest)) {
        (rest, last) = next;
    }
    Ok((rest, before(input, rest)))
}

/// The `0` of `0L:`, or the `a+4` of `a+4L:`. A number ends where its digits do.
fn number_before_label(input: &[u8]) -> Parsed<'_> {
    let (_, (word, _)) = (token::head, token::mark(b':')).parse(input)?;
    let number = word.iter().rposition(|byte| b"+-".contains(byte)).map_or(0, |sign| sign + 1);
    let (rest, _) = token::integer(&input[number..])?;
    Ok((rest, before(input, rest)))
}
