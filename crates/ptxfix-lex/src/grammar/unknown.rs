//! Directives that are newer than this grammar. They pass through, and hide nothing after them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{not, opt, peek, recognize, success};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::directive::{DWARF, starts_statement};
use super::operands::{self, bracketed};
use super::syntax::Form;
use super::token::{self, NO_MATCH, Parsed, before, blanks, keyword, mark, spaced};
use crate::bytes::find_any;

/// In a body, it ends with the words on its line that commas join.
pub(super) fn in_body(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let nothing = preceded(peek((blanks, starts_statement)), recognize(success(())));
    (keyword, alt((nothing, operands::values)))
        .map(|(keyword, operands)| Form::Unknown { keyword, operands })
        .parse(input)
}

/// At module level, it ends with a `;` or a block, or before a statement that is known.
pub(super) fn in_module(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let label = (blanks, tag("\n"), token::trivia, not(tag(".")), token::head, tag(":"));
    let next_statement = alt((recognize(label), spaced(alt((starts_statement, tag(DWARF))))));
    let operand = alt((keyword, token::word, bracketed(*b"()"), recognize(one_of(",=[])"))));
    let operands = recognize(many0_count((not(next_statement), spaced(operand))));
    (keyword, operands, opt(alt((spaced(block), mark(b';')))))
        .map(|(keyword, operands, _)| Form::Unknown { keyword, operands })
        .parse(input)
}

/// `{ ... }`, with the blocks and the embedded source in it. An unclosed one runs to the end.
fn block(input: &[u8]) -> Parsed<'_> {
    let mut rest = input.strip_prefix(b"{").ok_or(NO_MATCH)?;
    let mut depth = 1_usize;
    while depth > 0 {
        rest = &rest[find_any(rest, *b"{}.\"/#")..];
        match rest.first() {
            None => break,
            Some(b'{') => depth += 1,
            Some(b'}') => depth -= 1,
            Some(_) => {}
        }
        rest = embedded_source(rest).map_or_else(|_| token::skip_opaque(rest), |(rest, _)| rest);
    }
    Ok((rest, before(input, rest)))
}

/// Raw text, from `.source_begin` to a line that has only `.source_end`.
fn embedded_source(input: &[u8]) -> Parsed<'_> {
    let (after_begin, _) = token::exactly(".source_begin").parse(input)?;
    let mut lines = after_begin.split_inclusive(|&byte| byte == b'\n').skip(1);
    let end = lines.find(|line| line.trim_ascii() == b".source_end");
    let len = end.map_or(input.len(), |line| nom::Offset::offset(input, line) + line.len());
    Ok((&input[len..], &input[..len]))
}
