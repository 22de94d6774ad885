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
                let is_register = space == Space::Reg && kind != Inner::PrototypeParameter;
                let kind = if is_register { Inner::Register } else { kind };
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
                    in_pragma |= memchr::memmem::find(word, b".pragma").is_some();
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
        if found.name.ends_with(b".align") && !ends_declarator(input) {
            // In `.align 8%a`, the name starts within the word.
            let alignment = token::integer(input).map_or(input, |(rest, _)| rest);
            if alignment.len() < input.len() {
                found.push(before(input, alignment));
                input = alignment;
                continue;
            }
        }
        let Ok((mut rest, mut word)) = token::word(input) else { break };
        if word[0] == b'.' {
            // So it does in `.b32%a`.
            (word, rest) =
                input.split_at(word.iter().position(|&byte| byte == b'%').unwrap_or(word.len()));
        }
        if word.ends_with(b".attribute") {
            let attribute = &input[word.len() - b".attribute".len()..];
            rest = std::cmp::min_by_key(rest, skip_attribute(attribute), |rest| rest.len());
        }
        if let Some((rest, prefix, count)) = range(input, word, found.name) {
            if !prefix.is_empty() {
                found.push(prefix);
            }
            found.range = Some(count);
            return (rest, found);
        }
        found.push(word);
        input = rest;
    }
    while let [b'[', dimension @ ..] = input {
        input = skip_dimension(dimension);
    }
    (input, found)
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
    let (rest, (count, ())) = (token::range_count, trivia).parse(&input[at..]).ok()?;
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
