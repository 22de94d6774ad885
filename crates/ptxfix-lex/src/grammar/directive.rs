//! The directives that declare nothing.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{self};
use nom::combinator::{consumed, opt, peek, recognize, value, verify};
use nom::multi::{many_m_n, many0, many0_count};
use nom::sequence::{preceded, separated_pair, terminated};

use super::operands::{self, until_semicolon};
use super::syntax::{Form, Row, SOURCE_SECTION, TargetWord, Version, Width};
use super::token::{
    self, NO_MATCH, Parsed, blanks, count, exactly, keyword, mark, spaced, string, trivia,
};
use super::{Place, declaration};
use crate::bytes::is_name_byte;

pub(super) const DWARF: &[u8] = b"@@DWARF";

pub(super) fn known(place: Place, input: &[u8]) -> Parsed<'_, Form<'_>> {
    let (rest, word) = keyword(input)?;
    match word {
        b".loc" | b".loc_intermediate" => {
            value(Form::Location, many_m_n(0, 3, (blanks, count).map(drop))).parse(rest)
        }
        b".alias" => until_semicolon.map(Form::Alias).parse(rest),
        b".calltargets" => until_semicolon.map(Form::CallTargets).parse(rest),
        b".branchtargets" => until_semicolon.map(Form::BranchTargets).parse(rest),
        b".pragma" => value(Form::Other, pragma).parse(input),
        b".version" => {
            spaced(consumed(version)).map(|(text, number)| Form::Version(text, number)).parse(rest)
        }
        b".target" => target(rest),
        b".address_size" => spaced(count).map(Form::AddressSize).parse(rest),
        b".file" => file(rest),
        b".globl" => value(Form::HostDirective(word), globl).parse(rest),
        b".p2align" | b".addrsig" | b".addrsig_sym" | b".pseudoprobe" => {
            value(Form::HostDirective(word), words_in_line).parse(rest)
        }
        b".section" if place == Place::Module => section(rest),
        _ => Err(NO_MATCH),
    }
}

/// A keyword that can only start a statement, and so ends one that has no `;`.
pub(super) fn starts_statement(input: &[u8]) -> Parsed<'_> {
    let is_start = |word: &[u8]| {
        token::starts_module_statement(word)
            || declaration::space_of(word).is_some()
            || matches!(
                word,
                b".version"
                    | b".target"
                    | b".address_size"
                    | b".pragma"
                    | b".globl"
                    | b".loc"
                    | b".align"
                    | b".attribute"
            )
            || word == SOURCE_SECTION
    };
    verify(keyword, is_start).parse(input)
}

/// `7.8`
pub(crate) fn version(input: &[u8]) -> Parsed<'_, Version> {
    separated_pair(complete::u32, tag("."), complete::u32)
        .map(|(major, minor)| Version { major, minor })
        .parse(input)
}

/// `sm_75, debug`
fn target(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let word = || take_while1(is_name_byte);
    let first = consumed(terminated(word(), opt(mark(b','))));
    let later = spaced(consumed(preceded((tag(","), trivia), word())));
    let (rest, (first, _, later)) = spaced((peek(first), word(), many0(later))).parse(input)?;
    let words =
        [first].into_iter().chain(later).map(|(with_comma, word)| TargetWord { word, with_comma });
    Ok((rest, Form::Target(words.collect())))
}

/// `1 "name", 1700000000, 42`
fn file(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let stamp = many0_count((mark(b','), spaced(count)));
    (spaced(count), spaced(string), opt(spaced(string)), stamp)
        .map(|(_, first, second, _)| Form::File {
            directory: second.and(Some(first)),
            name: second.unwrap_or(first),
        })
        .parse(input)
}

/// `a, b`, with a `;` if one is on the line.
fn globl(input: &[u8]) -> Parsed<'_> {
    let more_names = many0_count((blanks, tag(","), spaced(token::word)));
    recognize((spaced(token::word), more_names, opt((blanks, tag(";"))))).parse(input)
}

/// `5, 0x0`: the host's assembler ends a directive with its line.
fn words_in_line(input: &[u8]) -> Parsed<'_> {
    recognize(many0_count((blanks, alt((token::word, tag(",")))))).parse(input)
}

/// `.debug_info {`
fn section(input: &[u8]) -> Parsed<'_, Form<'_>> {
    terminated(spaced(token::word), mark(b'{'))
        .map(|name| Form::Section { name, first_label: None })
        .parse(input)
}

/// `.pragma "a", "b";`
pub(super) fn pragma(input: &[u8]) -> Parsed<'_> {
    let strings = (spaced(string), many0_count((mark(b','), spaced(string))));
    recognize((exactly(".pragma"), strings, opt(mark(b';')))).parse(input)
}

/// `, function_name L+1` or `, inlined_at 1 2 3`, after a `.loc`.
pub(super) fn location_attribute(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let named = |name: &'static str| verify(token::run, move |word: &[u8]| word == name.as_bytes());
    let label = recognize((token::word, opt((mark(b'+'), spaced(count)))));
    let function_name = preceded(named("function_name"), spaced(label)).map(Form::FunctionName);
    preceded((tag(","), trivia), alt((function_name, value(Form::Other, named("inlined_at")))))
        .parse(input)
}

/// A `.loc` with its attributes, over however many lines. As statements they are apart, so that a
/// reader can start at any line.
pub(crate) fn whole_location(input: &[u8]) -> &[u8] {
    let numbers = || many_m_n(0, 3, spaced(count).map(drop));
    let location = (keyword, numbers(), many0_count((spaced(location_attribute), numbers())));
    recognize(location).parse(input).map_or(&input[..0], |(_, whole)| whole)
}

/// `@@DWARF .quad a`, `@@DWARF .section .debug_info, "", @progbits`
pub(super) fn dwarf(input: &[u8]) -> Parsed<'_, Form<'_>> {
    let (input, (_, kind, ())) = (tag(DWARF), spaced(keyword), trivia).parse(input)?;
    let (_, values) = operands::values(input)?;
    // The next one needs no space before it.
    let (values, rest) =
        input.split_at(memchr::memmem::find(values, DWARF).unwrap_or(values.len()));
    let width = Width::of(kind);
    Ok((rest, Form::Dwarf((width != Width::Other).then_some(Row { width, values }))))
}
