//! Variables, functions and parameters. A name is found by its position, never by its look.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;

use super::{Context, Declared, Scanner};
use crate::token::{self, after, before, skip_trivia, trivia};
use crate::{Inner, Kind, Linkage, Space, Symbol, Width};

/// One declared name, and the words before it.
#[derive(Default)]
struct Declarator<'a> {
    space: Option<Space>,
    /// The word before the name, which in a variable is its type.
    type_word: &'a [u8],
    name: &'a [u8],
    range: Option<u32>,
}

impl<'a> Scanner<'a> {
    /// Anything that starts with a linkage, a state space, `.align`, `.func` or `.entry`.
    pub(super) fn declaration(&mut self, mut input: &'a [u8]) -> &'a [u8] {
        let mut linkage = Linkage::Private;
        while let Ok((rest, keyword)) = token::keyword(input) {
            linkage = match keyword {
                b".visible" => Linkage::Visible,
                b".extern" => Linkage::Extern,
                b".weak" => Linkage::Weak,
                b".common" => Linkage::Common,
                b".entry" => return self.function(Symbol { kind: Kind::Kernel, linkage }, rest),
                b".func" => return self.function(Symbol { kind: Kind::Function, linkage }, rest),
                _ => return self.variables(linkage, input),
            };
            input = skip_trivia(rest);
        }
        input
    }

    /// `.global .u32 a, b[2] = {1, 2};`
    fn variables(&mut self, linkage: Linkage, input: &'a [u8]) -> &'a [u8] {
        let (mut rest, mut next) = declarator(input);
        let Some(space) = next.space else { return rest };
        let width = Width::of(next.type_word);
        let declared = match (self.context, space) {
            _ if self.context == Context::Module || linkage != Linkage::Private => {
                Declared::Symbol(Symbol { kind: Kind::Variable(space), linkage })
            }
            (_, Space::Reg) if next.type_word.ends_with(b".b128") => {
                Declared::Inner(Inner::WideRegister)
            }
            (_, Space::Reg) => Declared::Inner(Inner::Register),
            (Context::Kernel, Space::Param) => Declared::Inner(Inner::KernelSlot),
            (_, Space::Param) => Declared::Inner(Inner::FunctionSlot),
            _ => Declared::Inner(Inner::Variable),
        };
        while !next.name.is_empty() {
            self.declare(next.name, next.range, declared);
            if let Some(value) = rest.strip_prefix(b"=") {
                rest = self.initializer(width, value);
            }
            let Some(more) = rest.strip_prefix(b",") else { break };
            (rest, next) = declarator(more);
        }
        rest.strip_prefix(b";").unwrap_or(rest)
    }

    /// `[(results)] name [(parameters)] tuning...`, up to its `;` or into its body.
    fn function(&mut self, symbol: Symbol, input: &'a [u8]) -> &'a [u8] {
        let (context, parameter) = match symbol.kind {
            Kind::Kernel => (Context::Kernel, Inner::KernelParameter),
            _ => (Context::Function, Inner::FunctionParameter),
        };
        if self.context == Context::Module {
            self.context = context;
        }
        // Parameters share the scope of the body.
        let input = self.open_block(input, input);
        let mut rest = self.parameters(parameter, skip_attribute(skip_trivia(input)));
        if let Ok((after_name, name)) = token::word(skip_trivia(rest)) {
            self.declare(name, None, Declared::Symbol(symbol));
            rest = self.parameters(parameter, after_name);
        }
        self.header_end(rest)
    }

    /// `.callprototype [(results)] _ [(parameters)];`
    pub(super) fn call_prototype(&mut self, input: &'a [u8]) -> &'a [u8] {
        let input = self.open_block(input, input);
        let rest = self.parameters(Inner::PrototypeParameter, input);
        let rest = self.parameters(Inner::PrototypeParameter, after(b'_', rest).unwrap_or(rest));
        self.header_end(rest)
    }

    fn parameters(&mut self, kind: Inner, input: &'a [u8]) -> &'a [u8] {
        let Some(mut input) = after(b'(', input) else { return input };
        loop {
            let (rest, parameter) = declarator(input);
            let is_placeholder = kind == Inner::PrototypeParameter && parameter.name == b"_";
            if let Some(space) = parameter.space.filter(|_| !is_placeholder) {
                let kind = match (kind, space) {
                    (Inner::PrototypeParameter, _) => kind,
                    (_, Space::Reg) => Inner::Register,
                    (Inner::KernelParameter, _) if is_image(parameter.type_word) => {
                        Inner::ImageParameter
                    }
                    _ => kind,
                };
                self.declare(parameter.name, parameter.range, Declared::Inner(kind));
            }
            match rest {
                [b',', more @ ..] => input = more,
                _ => return rest.strip_prefix(b")").unwrap_or(rest),
            }
        }
    }

    /// Passes the tuning directives. A `;` closes the header's scope, and a `{` keeps it open.
    fn header_end(&mut self, mut input: &'a [u8]) -> &'a [u8] {
        let mut in_pragma = false;
        loop {
            input = skip_trivia(input);
            input = match input {
                [b'{', body @ ..] => return body,
                [b';', rest @ ..] if in_pragma => {
                    in_pragma = false;
                    rest
                }
                [b';', rest @ ..] => return self.close_block(rest),
                [] => return self.close_block(input),
                _ => {
                    let (rest, word) = token::word(input).unwrap_or((&input[1..], &[]));
                    in_pragma |= word
                        .split(|&byte| byte == b'.')
                        .skip(1)
                        .any(|part| part.starts_with(b"pragma"));
                    rest
                }
            };
        }
    }
}

/// Reads words up to one of `, ; = ( )`. The last is the name. Array dimensions are passed over.
fn declarator(mut input: &[u8]) -> (&[u8], Declarator<'_>) {
    let mut found = Declarator::default();
    loop {
        input = skip_trivia(input);
        if ends_declarator(input) {
            return (input, found);
        }
        let (mut rest, mut word) = token::simple_word(input);
        if !token::ends_word(rest) {
            (rest, word) = odd_word(input, found.name);
            if let Some((rest, prefix, count)) = range(input, word, found.name) {
                if !prefix.is_empty() {
                    found.push(prefix);
                }
                found.range = Some(count);
                return (rest, found);
            }
        } else if word.first().is_some_and(u8::is_ascii_digit) {
            (rest, word) = odd_word(input, found.name);
        }
        if word.is_empty() {
            break;
        }
        if word.ends_with(b".attribute") {
            let attribute = &input[word.len() - b".attribute".len()..];
            rest = std::cmp::min_by_key(rest, skip_attribute(attribute), |rest| rest.len());
        }
        found.push(word);
        input = rest;
    }
    while let [b'[', dimension @ ..] = input {
        input = skip_dimension(dimension);
    }
    (input, found)
}

/// A word that may have the name glued to its end: `.b32%a`, or after `.align`, `8a`.
fn odd_word<'a>(input: &'a [u8], previous: &[u8]) -> (&'a [u8], &'a [u8]) {
    if previous.ends_with(b".align")
        && let Ok((rest, _)) = token::integer(input)
    {
        return (rest, before(input, rest));
    }
    match token::run(input) {
        Ok((rest @ [b'%', ..], keywords @ [b'.', ..])) => (rest, keywords),
        _ => token::word(input).unwrap_or((input, &[])),
    }
}

impl<'a> Declarator<'a> {
    /// Takes `word` as the name, for now. So the word before it was none.
    fn push(&mut self, word: &'a [u8]) {
        let mut keywords = self.name;
        while let (None, Ok((rest, keyword))) = (self.space, token::keyword(keywords)) {
            self.space = Space::from_keyword(keyword);
            keywords = rest;
        }
        self.type_word = std::mem::replace(&mut self.name, word);
    }
}

fn is_image(type_word: &[u8]) -> bool {
    [&b".texref"[..], b".samplerref", b".surfref"].iter().any(|image| type_word.ends_with(image))
}

fn ends_declarator(input: &[u8]) -> bool {
    matches!(input, [b',' | b';' | b')', ..])
}

/// Reads `word`, at the start of `input`, as `prefix<N>` or as the `<N>` of the `previous` word.
/// Before `[` or `=`, where no range can stand, `vec<3>` is a name.
fn range<'a>(
    input: &'a [u8],
    word: &'a [u8],
    previous: &[u8],
) -> Option<(&'a [u8], &'a [u8], u32)> {
    let at = word.iter().rposition(|&byte| !byte.is_ascii_alphanumeric() && byte != b'>')?;
    if word[at] != b'<' || at == 0 && matches!(previous, [] | [b'.' | b'0'..=b'9', ..]) {
        return None;
    }
    let (rest, count) = token::range_count(&input[at..]).ok()?;
    let rest = skip_trivia(rest);
    ends_declarator(rest).then_some((rest, &word[..at], count))
}

fn skip_dimension(mut input: &[u8]) -> &[u8] {
    loop {
        match skip_trivia(input) {
            [b']', rest @ ..] => return skip_trivia(rest),
            rest @ ([] | [b';' | b'"', ..]) => return rest,
            [_, rest @ ..] => input = rest,
        }
    }
}

/// Passes `.attribute(.managed)` or `.attribute(.unified(1, 2))`, but not a function of that name.
fn skip_attribute(input: &[u8]) -> &[u8] {
    let parameter = alt((tag(".param"), tag(".reg")));
    let mut opening =
        (tag(".attribute"), trivia, tag("("), trivia, nom::combinator::not(parameter), tag("."));
    let Ok((mut rest, _)) = opening.parse(input) else { return input };
    let mut depth = 1_usize;
    while depth > 0 {
        rest = skip_trivia(rest);
        match rest.first() {
            Some(b'(') => depth += 1,
            Some(b')') => depth -= 1,
            None | Some(b';' | b'"') => break,
            Some(_) => {}
        }
        rest = &rest[1..];
    }
    rest
}
