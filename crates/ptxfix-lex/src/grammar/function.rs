//! The headers of functions and kernels, and call prototypes.

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_while1};
use nom::combinator::{consumed, not, opt, peek, recognize, value, verify};
use nom::multi::{many_m_n, many0, many0_count, separated_list0};
use nom::sequence::{preceded, terminated};
use nom::{Offset, Parser};

use super::declaration::{self, attribute, ends_parameter};
use super::directive::{pragma, starts_statement};
use super::spelling::{MAX_PUNCTUATION, is_legal, is_separator, split_name_bytes};
use super::syntax::{Function, Linkage, Tuning, Variable};
use super::token::{self, NO_MATCH, Parsed, exactly, keyword, mark, spaced, trivia};

/// `.visible .func (results) name(parameters) .noreturn`, and the `{` or `;` after it. Old
/// versions of nvcc leave the `;` out.
pub(super) fn header(input: &[u8]) -> Parsed<'_, Function<'_>> {
    let (rest, (linkage, is_kernel)) = opening(input)?;
    let (rest, results) =
        preceded(opt(spaced(attribute)), |input| parameters(Vec::new(), b"", input)).parse(rest)?;
    let (rest, name) = opt(spaced(name)).parse(rest)?;
    let name = name.unwrap_or(&rest[..0]);
    let (rest, parameters) = parameters(results, name, rest)?;
    // After a `.func`, a `.pragma` is the next statement.
    let own_tuning = verify(tuning, |tuning: &Tuning| is_kernel || tuning.keyword != b".pragma");
    let end = alt((value(true, mark(b'{')), value(false, opt(mark(b';')))));
    let (rest, (tuning, has_body)) = (many0(spaced(own_tuning)), end).parse(rest)?;
    Ok((rest, Function { linkage, is_kernel, name, parameters, tuning, has_body }))
}

/// `.callprototype (results) _ (parameters);`
pub(super) fn call_prototype(input: &[u8]) -> Parsed<'_, Vec<Variable<'_>>> {
    let (rest, results) =
        preceded(exactly(".callprototype"), |input| parameters(Vec::new(), b"", input))
            .parse(input)?;
    let (rest, _) = opt(mark(b'_')).parse(rest)?;
    let (rest, parameters) = parameters(results, b"", rest)?;
    let (rest, _) = (many0_count(spaced(tuning)), opt(mark(b';'))).parse(rest)?;
    Ok((rest, parameters))
}

/// `.weak .func`, and whether it is `.entry`.
#[inline]
fn opening(input: &[u8]) -> Parsed<'_, (Linkage, bool)> {
    let linkage = opt(terminated(declaration::linkage, trivia))
        .map(|found| found.unwrap_or(Linkage::Private));
    let kind =
        keyword.map_opt(|word| matches!(word, b".entry" | b".func").then_some(word == b".entry"));
    (linkage, kind).parse(input)
}

/// A function's name. In valid PTX a keyword can follow a name with no space: `.func f.noreturn;`.
/// Commas and spaces are part of a name if its parameters follow: `fill<int, 4>(`.
fn name(input: &[u8]) -> Parsed<'_> {
    let (rest, word) = token::word(input)?;
    if rest.starts_with(b"(") && !word.ends_with(b".func") && !word.ends_with(b".attribute") {
        return Ok((rest, word));
    }
    let (legal, dotted) = word.split_at(split_name_bytes(input).0.len());
    if dotted.starts_with(b".") && is_legal(legal) && is_keyword_after_name(&input[legal.len()..]) {
        return Ok((&input[legal.len()..], legal));
    }
    let more = many_m_n(
        1,
        MAX_PUNCTUATION,
        (take_while1(is_separator), not(tag(".")), token::word).map(drop),
    );
    alt((terminated(recognize((token::word, more)), peek(mark(b'('))), token::word)).parse(input)
}

/// Whether `input` goes on as only a valid module can: with a complete tuning directive, or with
/// the next declaration.
fn is_keyword_after_name(input: &[u8]) -> bool {
    let has_operand = |tuning: &Tuning| tuning.text.len() > tuning.keyword.len();
    let tuning = verify(tuning, |tuning| tuning.keyword == b".noreturn" || has_operand(tuning));
    let results = |input| parameters(Vec::new(), b"", input);
    let function = (opening, results, spaced(verify(token::word, is_legal)));
    let variable = verify(declaration::variable, |variable| is_legal(variable.name));
    let ends_header = not(spaced(verify(token::word, |word: &[u8]| !word.starts_with(b"."))));
    alt((
        recognize((tuning, not(mark(b'(')), ends_header)),
        recognize(function),
        recognize(variable),
    ))
    .parse(input)
    .is_ok()
}

/// Adds those in `(.param .b32 a, .reg .b32 b)` to `list`, if `input` starts with a parenthesis.
fn parameters<'a>(
    mut list: Vec<Variable<'a>>,
    function: &[u8],
    input: &'a [u8],
) -> Parsed<'a, Vec<Variable<'a>>> {
    let Ok((mut rest, _)) = mark(b'(').parse(input) else { return Ok((input, list)) };
    loop {
        if let Ok((after, found)) = parameter(function, rest) {
            list.push(found);
            rest = after;
        }
        // What is no parameter, such as `...`, is passed over.
        (rest, _) = many0_count(not_a_parameter).parse(rest)?;
        match mark(b',').parse(rest) {
            Ok((after, _)) => rest = after,
            Err(_) => return Ok((opt(mark(b')')).parse(rest)?.0, list)),
        }
    }
}

/// A parameter that is named after its `function` has that one's commas and spaces too.
#[inline(always)]
fn parameter<'a>(function: &[u8], input: &'a [u8]) -> Parsed<'a, Variable<'a>> {
    let (rest, variable) = declaration::variable(input)?;
    let from_name = &input[input.offset(variable.name)..];
    if variable.name.len() >= function.len()
        || !from_name.starts_with(function)
        || variable.name.is_empty()
    {
        return Ok((rest, variable));
    }
    let name = recognize((take(function.len()), opt(token::word)));
    (name, declaration::dimensions)
        .map(|(name, dimensions)| Variable { name, dimensions, ..variable })
        .parse(from_name)
}

#[inline]
fn not_a_parameter(input: &[u8]) -> Parsed<'_> {
    if ends_parameter(input) {
        return Err(NO_MATCH);
    }
    spaced(alt((token::word, take(1_usize)))).parse(input)
}

/// `.maxntid 128, 1, 1`, `.pragma "x";`, or any other keyword that starts no statement.
fn tuning(input: &[u8]) -> Parsed<'_, Tuning<'_>> {
    let operand = alt((token::count, value(0, token::string)));
    let numbers = separated_list0(mark(b','), spaced(operand));
    let pragma = (peek(keyword), value(Vec::new(), pragma));
    let other = preceded(not(starts_statement), (keyword, numbers));
    consumed(alt((pragma, other)))
        .map(|(text, (keyword, values))| Tuning { text, keyword, values })
        .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name, whether a body follows, and the rest.
    fn outline(text: &str) -> (&str, bool, &str) {
        let (rest, function) = header(text.as_bytes()).unwrap();
        (str::from_utf8(function.name).unwrap(), function.has_body, str::from_utf8(rest).unwrap())
    }

    #[test]
    fn a_header_ends_at_its_body_its_semicolon_or_the_next_statement() {
        assert_eq!(outline(".entry k() .maxntid 1, 2 .pragma \"x\"; {"), ("k", true, ""));
        assert_eq!(outline(".weak .func (.reg .b32 r) f; x"), ("f", false, " x"));
        assert_eq!(outline(".func f() .noreturn .func g();"), ("f", false, " .func g();"));
    }

    #[test]
    fn a_dot_after_a_name_is_part_of_it_unless_the_text_is_valid() {
        assert_eq!(outline(".func f.noreturn;"), ("f", false, ""));
        assert_eq!(outline(".entry k.maxntid 1 {"), ("k", true, ""));
        assert_eq!(outline(".func f.func g;"), ("f", false, ".func g;"));
        assert_eq!(outline(".func f.noreturn();"), ("f.noreturn", false, ""));
        assert_eq!(outline(".func f.global;"), ("f.global", false, ""));
    }
}
