//! Variables, registers and parameters.
//!
//! ```text
//! .visible .global .align 4 .v2   .u32   .ptr .align 8   a[2] = {1, 2}   , b<4>;
//! '------- qualifiers -------'    type   qualifiers      declarator      , declarator
//! ```
//!
//! The type parts the keywords from the name, which may be missing or look like a keyword.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::{consumed, map_opt, not, opt, peek, recognize, value, verify};
use nom::multi::{fold_many_m_n, fold_many0, many0_count};
use nom::sequence::preceded;

use super::operands::{self, bracketed};
use super::syntax::{Integer, Linkage, Space, Variable};
use super::token::{self, NO_MATCH, Parsed, exactly, keyword, mark, skip_trivia, spaced, trivia};

/// No declaration has nearly as many. The bound keeps a row of them from being read many times.
const MAX_QUALIFIERS: usize = 16;

/// `.global .u32 a, b[2] = {1, 2};`
pub(super) fn variables(input: &[u8]) -> Parsed<'_, Vec<Variable<'_>>> {
    let (rest, first) = variable(input)?;
    let another = preceded(mark(b','), |input| declarator(first, input));
    let list = fold_many0(
        another,
        || vec![first],
        |mut list, variable| {
            list.push(variable);
            list
        },
    );
    (list, opt(mark(b';'))).map(|(list, _)| list).parse(rest)
}

/// `.param .align 8 .b8 p[16]`
#[inline(always)]
pub(super) fn variable(input: &[u8]) -> Parsed<'_, Variable<'_>> {
    plain_parameter(input).or_else(|_| any_variable(input))
}

/// Most declarations in a module are `.param .b64 name`, so that is tried first.
#[inline(always)]
fn plain_parameter(input: &[u8]) -> Parsed<'_, Variable<'_>> {
    let typed = token::skip_space(input).strip_prefix(b".param ").ok_or(NO_MATCH)?;
    let [
        b'.',
        b'b' | b'u' | b'f',
        b'3' | b'6',
        b'2' | b'4',
        b' ',
        b'%' | b'A'..=b'Z' | b'a'..=b'z' | b'_',
        ..,
    ] = typed
    else {
        return Err(NO_MATCH);
    };
    let (rest @ ([b',' | b';' | b')', ..] | [b'\n', b')', ..]), name) = token::run(&typed[5..])?
    else {
        return Err(NO_MATCH);
    };
    let (linkage, space, element_type, dimensions) =
        (Linkage::Private, Space::Param, &typed[..4], &rest[..0]);
    Ok((
        rest,
        Variable {
            linkage,
            space,
            alignment: None,
            is_vector: false,
            element_type,
            name,
            range: None,
            dimensions,
            initializer: None,
        },
    ))
}

fn any_variable(input: &[u8]) -> Parsed<'_, Variable<'_>> {
    // In `.alias .global.f, g;`, the first keyword shows that the next is a name.
    let is_known = |word: &[u8]| {
        space_of(word).is_some()
            || linkage_of(word).is_some()
            || matches!(word, b".align" | b".attribute")
    };
    spaced(verify(keyword, is_known)).parse(input)?;
    let qualifiers =
        fold_many_m_n(1, MAX_QUALIFIERS, spaced(qualifier), Qualifiers::default, Qualifiers::with);
    let (rest, (qualifiers, element_type)) =
        (qualifiers, opt(spaced(element_type))).parse(input)?;
    let Qualifiers { linkage, space: Some(space), alignment, is_vector, has_other } = qualifiers
    else {
        return Err(NO_MATCH);
    };
    // A keyword that is not known may be a new type. With none, this declares nothing.
    let element_type = element_type.or(has_other.then_some(&rest[..0])).ok_or(NO_MATCH)?;
    let linkage = linkage.unwrap_or(Linkage::Private);
    let (name, range, dimensions, initializer) = (&rest[..0], None, &rest[..0], None);
    declarator(
        Variable {
            linkage,
            space,
            alignment,
            is_vector,
            element_type,
            name,
            range,
            dimensions,
            initializer,
        },
        rest,
    )
}

#[derive(Clone, Copy)]
enum Qualifier<'a> {
    Linkage(Linkage),
    Space(Space),
    Alignment(Integer<'a>),
    Vector,
    /// `.attribute(.managed)`, or a keyword that is newer than this grammar.
    Other,
}

#[derive(Default)]
struct Qualifiers<'a> {
    linkage: Option<Linkage>,
    space: Option<Space>,
    alignment: Option<Integer<'a>>,
    is_vector: bool,
    /// Whether a keyword that is not known follows the space.
    has_other: bool,
}

impl<'a> Qualifiers<'a> {
    fn with(mut self, qualifier: Qualifier<'a>) -> Qualifiers<'a> {
        match qualifier {
            Qualifier::Linkage(linkage) => self.linkage = Some(linkage),
            Qualifier::Space(space) => self.space = self.space.or(Some(space)),
            Qualifier::Alignment(alignment) => self.alignment = Some(alignment),
            Qualifier::Vector => (self.is_vector, self.has_other) = (true, self.space.is_some()),
            Qualifier::Other => self.has_other = self.space.is_some(),
        }
        self
    }
}

#[inline]
fn qualifier(input: &[u8]) -> Parsed<'_, Qualifier<'_>> {
    let (rest, word) = keyword(input)?;
    match word {
        _ if is_type(word) => Err(NO_MATCH),
        b".align" => alignment.map(Qualifier::Alignment).parse(input),
        // Old versions have banks of constants: `.const[2]`.
        b".const" => {
            value(Qualifier::Space(Space::Const), opt(spaced(bracketed(*b"[]")))).parse(rest)
        }
        b".v2" | b".v4" | b".v8" => Ok((rest, Qualifier::Vector)),
        b".attribute" => value(Qualifier::Other, attribute).parse(input),
        _ => {
            let known = space_of(word).map(Qualifier::Space);
            let known = known.or_else(|| linkage_of(word).map(Qualifier::Linkage));
            Ok((rest, known.unwrap_or(Qualifier::Other)))
        }
    }
}

/// `.visible`
pub(super) fn linkage(input: &[u8]) -> Parsed<'_, Linkage> {
    map_opt(keyword, linkage_of).parse(input)
}

fn linkage_of(keyword: &[u8]) -> Option<Linkage> {
    Some(match keyword {
        b".visible" => Linkage::Visible,
        b".extern" => Linkage::Extern,
        b".weak" => Linkage::Weak,
        b".common" => Linkage::Common,
        _ => return None,
    })
}

pub(super) fn space_of(keyword: &[u8]) -> Option<Space> {
    Some(match keyword {
        b".global" => Space::Global,
        b".const" => Space::Const,
        b".shared" => Space::Shared,
        b".local" => Space::Local,
        b".param" => Space::Param,
        b".reg" => Space::Reg,
        b".tex" => Space::Tex,
        _ => return None,
    })
}

/// `.align 8`
fn alignment(input: &[u8]) -> Parsed<'_, Integer<'_>> {
    let integer = consumed(token::count).map(|(text, value)| Integer { text, value });
    preceded(exactly(".align"), spaced(integer)).parse(input)
}

/// `.attribute(.unified(1, 2))`, but not a function of that name with its parameters.
pub(super) fn attribute(input: &[u8]) -> Parsed<'_> {
    let opening = (mark(b'('), trivia, not(alt((tag(".param"), tag(".reg")))), tag("."));
    recognize((exactly(".attribute"), peek(opening), trivia, bracketed(*b"()"))).parse(input)
}

#[inline]
fn element_type(input: &[u8]) -> Parsed<'_> {
    verify(keyword, is_type).parse(input)
}

/// Integers of any width count, as llc prints `.u24` too.
#[inline]
fn is_type(keyword: &[u8]) -> bool {
    matches!(
        keyword,
        [_, b'b' | b'u' | b's' | b'f', b'0'..=b'9', ..]
            | [_, b'b' | b't', b'f', b'0'..=b'9', ..]
            | b".pred"
            | b".texref"
            | b".samplerref"
            | b".surfref"
    )
}

/// `name[2] = {1, 2}` or `name<4>`, as one more variable like `like`.
#[inline]
fn declarator<'a>(like: Variable<'a>, input: &'a [u8]) -> Parsed<'a, Variable<'a>> {
    let initializer = opt(preceded(mark(b'='), operands::initializer));
    // In `.u64 .ptr .texref`, the type that counts comes late.
    let late_type = |found, word| if is_type(word) { word } else { found };
    let element_type = fold_many0(spaced(late_qualifier), || like.element_type, late_type);
    (element_type, opt(spaced(name_or_range)), dimensions, initializer)
        .map(|(element_type, name, dimensions, initializer)| {
            let (name, range) = name.unwrap_or((&input[..0], None));
            Variable { element_type, name, range, dimensions, initializer, ..like }
        })
        .parse(input)
}

/// `[2][3]`, or nothing.
#[inline]
pub(super) fn dimensions(input: &[u8]) -> Parsed<'_> {
    recognize(many0_count(spaced(bracketed(*b"[]")))).parse(input)
}

/// A keyword between the type and the name, as in `.ptr .global .align 8`. It is told from a name
/// with a leading dot by the word that follows it.
#[inline]
fn late_qualifier(input: &[u8]) -> Parsed<'_> {
    let space = verify(recognize(trivia), |space: &[u8]| !space.is_empty());
    let next_word = preceded(not(token::range_count), token::word);
    let is_not_last = (token::run, alt((tag("%"), preceded(space, next_word))));
    preceded(peek(tag(".")), alt((recognize(alignment), preceded(peek(is_not_last), keyword))))
        .parse(input)
}

/// `name`, `name<4>` or `name < 4 >`. Before `[` or `=`, where no range can stand, `vec<3>` is a name.
#[inline]
fn name_or_range(input: &[u8]) -> Parsed<'_, (&[u8], Option<u32>)> {
    let (rest, word) = token::word(input)?;
    if !word.ends_with(b">") && matches!(rest, [b',' | b';' | b')' | b'[', ..]) {
        return Ok((rest, (word, None)));
    }
    let count_len = word
        .iter()
        .rev()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_>".contains(&byte));
    let prefix = match word[..word.len() - count_len.count()].strip_suffix(b"<") {
        Some(prefix) if !prefix.is_empty() => prefix,
        _ => word,
    };
    let end = take_while1(|byte| matches!(byte, b',' | b';' | b')'));
    let range: Parsed<_> =
        (spaced(token::range_count), peek(spaced(end))).parse(&input[prefix.len()..]);
    Ok(range.map_or((rest, (word, None)), |(rest, (count, _))| (rest, (prefix, Some(count)))))
}

/// Whether a parameter list goes on or ends at `input`.
pub(super) fn ends_parameter(input: &[u8]) -> bool {
    matches!(skip_trivia(input), [] | [b',' | b')' | b';' | b'{', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        let (rest, variables) = variables(text.as_bytes()).unwrap();
        assert_eq!(rest, b"", "{text}");
        variables.iter().map(|variable| variable.name.escape_ascii().to_string()).collect()
    }

    #[test]
    fn a_variable_has_all_its_parts() {
        let (_, parsed) =
            variables(b".weak .global .align 0x10 .v2 .u24 a[1] = {{1, 2}}, b<3>;").unwrap();
        let first = Variable {
            linkage: Linkage::Weak,
            space: Space::Global,
            alignment: Some(Integer { text: b"0x10", value: 16 }),
            is_vector: true,
            element_type: b".u24",
            name: b"a",
            range: None,
            dimensions: b"[1]",
            initializer: Some(b" {{1, 2}}"),
        };
        assert_eq!(
            parsed,
            [
                first,
                Variable {
                    name: b"b",
                    range: Some(3),
                    dimensions: b"",
                    initializer: None,
                    ..first
                }
            ]
        );
    }

    #[test]
    fn a_plain_parameter_is_read_as_any_variable_is() {
        for text in
            [".param .b64 a,", "\n\t.param .u32 %a.b\n)", ".param .f64 _;"].map(str::as_bytes)
        {
            assert_eq!(plain_parameter(text).unwrap(), any_variable(text).unwrap());
        }
    }

    #[test]
    fn the_name_is_what_follows_the_type() {
        assert_eq!(names(".reg .f64;"), [""]);
        assert_eq!(names(".const .v2 .f32;"), [""]);
        assert_eq!(names(".global .u32 .f64, .align[2];"), [".f64", ".align"]);
        assert_eq!(names(".param .u64 .ptr .global .align 8"), [""]);
        assert_eq!(names(".param .u64 .ptr.align 8 .global"), [".global"]);
        assert_eq!(names(".global .newtype a.b;"), ["a.b"]);
    }
}
