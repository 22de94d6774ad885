//! One pass that jumps from one sigil, string or comment to the next, and records it.

use foldhash::HashSet;
use nom::Parser;
use nom::bytes::complete::tag;
use nom::combinator::{not, verify};
use nom::sequence::{preceded, terminated};

use super::declaration::{self, words_backwards};
use super::token::{comment, identifier, is_name_byte, name_in, string, trivia, word};
use super::{Global, Module, Role, Use};
use crate::bytes::find_any;
use crate::{Kind, Span};

/// The words that can stand before the text of assembly.
const BEFORE_ASSEMBLY: [&[u8]; 5] =
    [b"asm", b"sideeffect", b"alignstack", b"inteldialect", b"unwind"];

#[derive(Default)]
struct Scanner<'a> {
    text: &'a [u8],
    module: Module<'a>,
    /// The code since the last global, in the pieces that strings and comments leave of it.
    code: Vec<&'a [u8]>,
    /// The last global, until a `!"kernel"` has been checked against it.
    last_global: Option<&'a [u8]>,
    /// The names that `!nvvm.annotations` calls kernels.
    kernels: Vec<&'a [u8]>,
}

pub(super) fn scan(text: &[u8]) -> Module<'_> {
    let mut scanner = Scanner { text, ..Scanner::default() };
    let (mut code, mut searched) = (text, 0);
    loop {
        searched += find_any(&code[searched..], [b'"', b'@', b'$', b';', b'/']);
        let (before, input) = code.split_at(searched);
        if input.is_empty() {
            return scanner.finish();
        }
        (code, searched) = match scanner.token(before, input) {
            Some(rest) => (rest, 0),
            None => (code, searched + 1),
        };
    }
}

impl<'a> Scanner<'a> {
    /// Records the token that `input` starts with, if there is one, and returns what follows it.
    fn token(&mut self, before: &'a [u8], input: &'a [u8]) -> Option<&'a [u8]> {
        let (rest, token) = match input {
            [b'"', ..] => string(input).unwrap_or_else(|_| {
                self.module.open_quote = Some(Span::of(&input[..1], self.text));
                (&input[input.len()..], &input[..0])
            }),
            [b'@', name @ ..] => identifier(name).ok()?,
            // A `$` can also be part of a local name or a label.
            [b'$', ..] if before.last().is_some_and(|&byte| continues_name(byte)) => return None,
            [b'$', name @ ..] => terminated(identifier, not(tag(":"))).parse(name).ok()?,
            _ => comment(input).ok()?,
        };
        self.code.extend(Some(before.trim_ascii_end()).filter(|code| !code.is_empty()));
        match input[0] {
            b'"' => self.string(token, rest),
            b'@' => self.global(token, rest),
            b'$' => self.record(token, Role::Comdat),
            _ => {}
        }
        Some(rest)
    }

    fn global(&mut self, token: &'a [u8], after: &[u8]) {
        let declared = declaration::of(&self.code, after);
        let is_unnamed = token == b"\"\"" || token[0].is_ascii_digit();
        self.code.clear();
        self.last_global = Some(token).filter(|_| !is_unnamed);
        match declared {
            _ if is_unnamed => self.module.unnamed += usize::from(declared.is_some()),
            Some(symbol) => {
                let span = Span::of(token, self.text);
                self.module.globals.push(Global { name: name_in(token), span, symbol });
                self.record(token, Role::Declared);
            }
            None => self.record(token, Role::Reference),
        }
    }

    fn string(&mut self, token: &'a [u8], after: &[u8]) {
        let before = self.code.last().copied().unwrap_or_default();
        if before.ends_with(b"linkageName:") {
            self.record(token, Role::LinkageName);
        } else if before.ends_with(b"gv: (name:") {
            self.record(token, Role::Summary);
        } else if before.last().is_some_and(u8::is_ascii_lowercase)
            && words_backwards(before).next().is_some_and(|word| BEFORE_ASSEMBLY.contains(&word))
        {
            self.module.assembly.push(Span::of(token, self.text));
        } else if token == b"\"kernel\"" && is_followed_by_one(after) {
            let annotated = self.last_global.take();
            let is_same_node = |_: &&[u8]| !self.code.iter().any(|code| code.contains(&b'}'));
            self.kernels.extend(annotated.filter(is_same_node));
        }
        // What stood before this string does not stand before the next.
        self.code.push(b"");
    }

    fn record(&mut self, token: &[u8], role: Role) {
        self.module.uses.push(Use { span: Span::of(token, self.text), role });
    }

    fn finish(mut self) -> Module<'a> {
        let kernels: HashSet<_> = self.kernels.into_iter().map(name_in).collect();
        for Global { name, symbol, .. } in &mut self.module.globals {
            if symbol.is_function() && kernels.contains(name) {
                symbol.kind = Kind::Kernel;
            }
        }
        self.module
    }
}

fn continues_name(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'%' || byte == b'!'
}

/// `, i32 1`
fn is_followed_by_one(after: &[u8]) -> bool {
    let one = verify(word, |word: &[u8]| word == b"1");
    preceded((trivia, tag(","), trivia, word, trivia), one).parse(after).is_ok()
}
