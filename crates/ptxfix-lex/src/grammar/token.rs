//! The tokens of PTX as ptxas reads them, widened to take in the names that it rejects.
//!
//! Those that run for nearly every byte are written by hand, with the signature of a nom parser.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n, take_while1};
use nom::character::complete::{digit0, digit1, one_of, space0};
use nom::combinator::{opt, recognize, value, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Err, IResult, Parser};

use crate::bytes::{self, is_word_byte, table};

pub(crate) type Parsed<'a, T = &'a [u8]> = IResult<&'a [u8], T, ()>;

/// Any parser of PTX text.
pub(crate) trait Grammar<'a, T = &'a [u8]>:
    Parser<&'a [u8], Output = T, Error = ()>
{
}
impl<'a, T, P: Parser<&'a [u8], Output = T, Error = ()>> Grammar<'a, T> for P {}

pub(crate) const NO_MATCH: Err<()> = Err::Error(());

/// Takes the first `len` bytes as a token, which may not be empty.
#[inline]
fn take(input: &[u8], len: usize) -> Parsed<'_> {
    match input.split_at(len) {
        ([], _) => Err(NO_MATCH),
        (token, rest) => Ok((rest, token)),
    }
}

/// The part of `input` before its tail `rest`.
#[inline]
pub(crate) fn before<'a>(input: &'a [u8], rest: &[u8]) -> &'a [u8] {
    &input[..input.len() - rest.len()]
}

/// Control bytes count as white space: those that ptxas rejects are not ours to judge.
#[inline]
pub(crate) fn skip_space(mut input: &[u8]) -> &[u8] {
    while let [0..=b' ', rest @ ..] = input {
        input = rest;
    }
    input
}

#[inline]
pub(crate) fn skip_space_in_line(mut input: &[u8]) -> &[u8] {
    while let [0..=b'\t' | 0x0B..=b' ', rest @ ..] = input {
        input = rest;
    }
    input
}

/// Steps over trivia: white space and comments.
#[inline(always)]
pub(crate) fn skip_trivia(input: &[u8]) -> &[u8] {
    match skip_space(input) {
        rest @ [b'/' | b'#', ..] => skip_comments(rest),
        rest => rest,
    }
}

fn skip_comments(mut input: &[u8]) -> &[u8] {
    while let Ok((rest, _)) = comment(input) {
        input = skip_space(rest);
    }
    input
}

/// `// ...`, `/* ... */`, or the preprocessor's `# 1 "file"`. An unclosed one runs to the end.
#[inline]
pub(crate) fn comment(input: &[u8]) -> Parsed<'_> {
    match input {
        [b'/', b'*', body @ ..] => {
            let close = memchr::memchr_iter(b'/', body).find(|&at| body[..at].ends_with(b"*"));
            take(input, close.map_or(input.len(), |at| at + 3))
        }
        [b'/' | b'#', ..] if starts_comment(input) => line(input),
        _ => Err(NO_MATCH),
    }
}

fn starts_comment(input: &[u8]) -> bool {
    let line_marker = (tag("#"), space0, opt((tag("line"), space0)), digit1, space0, tag("\""));
    let opener: Parsed = alt((tag("//"), tag("/*"), recognize(line_marker))).parse(input);
    opener.is_ok()
}

/// The rest of the line, less its line feed.
pub(crate) fn line(input: &[u8]) -> Parsed<'_> {
    take(input, memchr::memchr(b'\n', input).unwrap_or(input.len()))
}

/// A string with its quotes.
///
/// ptxas knows no escapes, so `"C:\dir\"` is complete, but LLVM prints `"a\"b"`. A `\"` is taken
/// as an escape where no string could end, provided that the line has another quote.
pub(crate) fn string(input: &[u8]) -> Parsed<'_> {
    tag("\"").parse(input)?;
    let mut escaped_quote = None;
    for at in memchr::memchr2_iter(b'"', b'\n', input).skip(1) {
        if input[at] == b'"' {
            if !is_escaped(&input[..at])
                || escaped_quote.is_none() && may_follow_string(&input[at + 1..])
            {
                return take(input, at + 1);
            }
            escaped_quote = Some(at);
        } else if escaped_quote.is_some() {
            break;
        }
    }
    take(input, escaped_quote.map_or(input.len(), |at| at + 1))
}

fn is_escaped(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// Whether `input` starts with a comment, the time stamp and size of a `.file`, or a statement.
fn may_follow_string(input: &[u8]) -> bool {
    let stamp: Parsed =
        recognize((space0, tag(","), space0, digit1, space0, tag(","))).parse(input);
    let next = skip_space_in_line(input);
    let is_statement = starts_module_statement(next) || next.starts_with(b".pragma");
    stamp.is_ok() || starts_comment(next) || next.len() < input.len() && is_statement
}

/// Steps over a comment or a string, or else over one byte.
#[inline]
pub(crate) fn skip_opaque(input: &[u8]) -> &[u8] {
    comment(input).or_else(|_| string(input)).map_or(&input[1..], |(rest, _)| rest)
}

/// Whether `input` starts with a directive that seldom stands anywhere but at module level.
pub(crate) fn starts_module_statement(input: &[u8]) -> bool {
    matches!(
        keyword(input).map_or(&[][..], |(_, keyword)| keyword),
        b".visible"
            | b".extern"
            | b".weak"
            | b".common"
            | b".entry"
            | b".func"
            | b".global"
            | b".const"
            | b".shared"
            | b".section"
            | b".file"
            | b".alias"
    )
}

/// A directive or one modifier: `.global`, `.b32`.
#[inline(always)]
pub(crate) fn keyword(input: &[u8]) -> Parsed<'_> {
    match input {
        [b'.', rest @ ..] => take(input, 1 + bytes::name_len(rest)),
        _ => Err(NO_MATCH),
    }
}

/// Name bytes, after at most one dot or `%`. Most words are no more than that.
#[inline(always)]
fn simple_word(input: &[u8]) -> (&[u8], &[u8]) {
    if let Ok(keyword) = keyword(input) {
        return keyword;
    }
    let sigil = usize::from(input.starts_with(b"%"));
    let (word, rest) = input.split_at(sigil + bytes::name_len(&input[sigil..]));
    (rest, word)
}

/// Name bytes, dots and non-ASCII bytes, with no punctuation but a leading `%`.
#[inline]
pub(crate) fn run(input: &[u8]) -> Parsed<'_> {
    let mut len = usize::from(input.starts_with(b"%"));
    loop {
        len += bytes::name_len(&input[len..]);
        match input.get(len) {
            Some(&byte) if is_word_byte(byte) => len += 1,
            _ => return take(input, len),
        }
    }
}

/// Whether no name can go on at `input`, however illegal.
#[inline(always)]
pub(crate) fn ends_word(input: &[u8]) -> bool {
    const DELIMITERS: [bool; 256] = table(b",;=()[]{}");
    match input {
        [] | [0..=b' ', ..] => true,
        [byte, ..] => {
            DELIMITERS[usize::from(*byte)] || matches!(byte, b'/' | b'#') && starts_comment(input)
        }
    }
}

/// All that a compiler may have meant as one name: `a.b`, `<str>`, `"a b"_param_0`.
#[inline]
pub(crate) fn word(input: &[u8]) -> Parsed<'_> {
    word_until(input, |_| false)
}

/// The first word of a statement. It ends at a label's colon, but not at `::`.
#[inline]
pub(crate) fn head(input: &[u8]) -> Parsed<'_> {
    word_until(input, |at| {
        input[at] == b':' && input.get(at + 1) != Some(&b':') && !input[..at].ends_with(b":")
    })
}

#[inline(always)]
fn word_until(input: &[u8], stops: impl Fn(usize) -> bool) -> Parsed<'_> {
    let mut len = simple_word(input).1.len();
    loop {
        let rest = &input[len..];
        if ends_word(rest) || stops(len) {
            return take(input, len);
        }
        len += if rest[0] == b'"' { string(rest)?.1.len() } else { 1 };
        len += bytes::name_len(&input[len..]);
    }
}

/// An integer or a float, with no sign.
pub(crate) fn number(input: &[u8]) -> Parsed<'_> {
    let hex_digits = |count| take_while_m_n(count, count, |byte: u8| byte.is_ascii_hexdigit());
    let exponent = || (one_of("eE"), opt(one_of("+-")), digit1);
    alt((
        recognize((tag("0"), one_of("fF"), hex_digits(8))),
        recognize((tag("0"), one_of("dD"), hex_digits(16))),
        recognize((digit1, tag("."), digit0, opt(exponent()))),
        recognize((opt(tag(".")), digit1, exponent())),
        recognize((tag("."), digit1)),
        recognize(integer),
    ))
    .parse(input)
}

/// An integer's value, which saturates.
pub(crate) fn integer(input: &[u8]) -> Parsed<'_, u32> {
    integer_digits
        .map(|(radix, digits)| {
            digits.fold(0, |sum: u32, digit| sum.saturating_mul(radix).saturating_add(digit))
        })
        .parse(input)
}

/// An integer where a directive takes one. To ptxas, `WARP_SZ` is one too.
#[inline]
pub(crate) fn count(input: &[u8]) -> Parsed<'_, u32> {
    alt((integer, value(32, tag("WARP_SZ")))).parse(input)
}

/// An integer's radix, and the values of its digits.
#[inline]
pub(crate) fn integer_digits(input: &[u8]) -> Parsed<'_, (u32, impl Iterator<Item = u32>)> {
    let (radix, digits) = match input {
        [b'0', b'x' | b'X', digits @ ..] if digits.first().is_some_and(u8::is_ascii_hexdigit) => {
            (16, digits)
        }
        [b'0', b'b' | b'B', digits @ ..] if matches!(digits, [b'0' | b'1', ..]) => (2, digits),
        _ => (10, input),
    };
    let (rest, digits) =
        terminated(take_while1(|byte| char::from(byte).is_digit(radix)), opt(tag("U")))
            .parse(digits)?;
    let radix = if radix == 10 && digits[0] == b'0' { 8 } else { radix };
    Ok((rest, (radix, digits.iter().filter_map(|&digit| char::from(digit).to_digit(16)))))
}

/// Numbers joined by signs: `-1`, `2+2`.
pub(crate) fn constant(input: &[u8]) -> Parsed<'_> {
    let signs = || many1_count(one_of("+-"));
    recognize((opt(signs()), number, many0_count((signs(), number)))).parse(input)
}

/// The `<N>` of a range.
pub(crate) fn range_count(input: &[u8]) -> Parsed<'_, u32> {
    delimited((tag("<"), trivia), count, (trivia, tag(">"))).parse(input)
}

/// [`skip_trivia`] as a parser.
#[inline(always)]
pub(crate) fn trivia(input: &[u8]) -> Parsed<'_, ()> {
    Ok((skip_trivia(input), ()))
}

/// Any white space but line feeds.
#[inline(always)]
pub(crate) fn blanks(input: &[u8]) -> Parsed<'_, ()> {
    Ok((skip_space_in_line(input), ()))
}

/// `parser`, after any trivia.
#[inline(always)]
pub(crate) fn spaced<'a, T>(parser: impl Grammar<'a, T>) -> impl Grammar<'a, T> {
    preceded(trivia, parser)
}

/// One punctuation mark, after any trivia.
#[inline(always)]
pub(crate) fn mark<'a>(mark: u8) -> impl Grammar<'a> {
    move |input: &'a [u8]| match skip_trivia(input) {
        rest @ [first, ..] if *first == mark => take(rest, 1),
        _ => Err(NO_MATCH),
    }
}

/// This very keyword, and no longer one.
#[inline(always)]
pub(crate) fn exactly<'a>(expected: &'static str) -> impl Grammar<'a> {
    verify(keyword, move |found: &[u8]| found == expected.as_bytes())
}

/// `symbol`, after any trivia.
#[inline]
pub(crate) fn after(symbol: u8, input: &[u8]) -> Option<&[u8]> {
    skip_trivia(input).strip_prefix(&[symbol])
}
