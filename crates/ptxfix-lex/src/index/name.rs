//! One spelling, however often it is declared.

use std::borrow::Cow;

use super::key::Key;
use super::kinds::{Local, Locals, Symbol};
use crate::spelling;

/// Stands for one [`Name`] of a module. Ids follow the order of first declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(pub(super) u32);

impl NameId {
    /// The id as a small number, for tables of the caller's own.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One spelling, and all that it is declared as.
#[derive(Clone, Debug)]
pub struct Name<'a> {
    /// The name without quotes. Of a range, the prefix.
    pub spelling: Cow<'a, [u8]>,
    /// The module symbol of this spelling.
    pub symbol: Option<Symbol>,
    /// What it is declared as inside functions and sections.
    pub locals: Locals,
    /// For `name<N>`, the largest `N`. A range and a plain name of one spelling are two entries.
    pub range: Option<u32>,
    /// Whether every declaration is within PTX's grammar.
    pub is_legal: bool,
    /// Whether it is among [`Hints::reserved`](crate::Hints::reserved).
    pub is_reserved: bool,
    /// How many bytes of it are punctuation, quotes included and dots aside. The count saturates.
    pub punctuation: u8,
    /// Whether it starts with a letter or `$`, or with `_` and more. No constant, keyword or special
    /// register does, though a reserved word can.
    pub is_word_like: bool,
    /// Whether it is a range that a module symbol is a member of, or a member of a module's range.
    pub(crate) overlaps_symbol: bool,
    /// Whether it has a dot and no `%`. This and the next are kept so that a pass over all names
    /// need not fetch their text.
    pub(crate) is_dotted: bool,
    /// Whether it starts with `%`, or is spelled as a generated label.
    pub(crate) has_sigil: bool,
    /// Whether an earlier chunk has an entry of the same spelling, which stands for both.
    pub(super) is_repeated: bool,
    pub(super) hash: u32,
}

impl<'a> Name<'a> {
    /// The name that `word` declares, as yet neither a symbol nor a local name.
    #[inline]
    pub(crate) fn new(word: &'a [u8], is_legal: bool, range: Option<u32>) -> Name<'a> {
        let punctuation = if is_legal { 0 } else { spelling::punctuation(word) };
        let spelling = if punctuation == 0 { Cow::Borrowed(word) } else { spelling::unquote(word) };
        let has_sigil = spelling.starts_with(b"%") || spelling::is_generated_label(&spelling);
        Name {
            symbol: None,
            locals: Locals::empty(),
            range,
            is_legal,
            is_reserved: false,
            punctuation: punctuation.try_into().unwrap_or(u8::MAX),
            is_word_like: matches!(*spelling, [b'A'..=b'Z' | b'a'..=b'z' | b'$', ..] | [b'_', _, ..]),
            overlaps_symbol: false,
            is_dotted: !is_legal
                && memchr::memchr(b'.', &spelling).is_some()
                && (punctuation == 0 || !spelling.contains(&b'%')),
            has_sigil,
            is_repeated: false,
            hash: Key::plain(&spelling).hash as u32,
            spelling,
        }
    }

    /// Whether its module symbol is a function or a kernel.
    pub fn is_function(&self) -> bool {
        self.symbol.is_some_and(Symbol::is_function)
    }

    /// Whether it is declared as a module symbol, or as a variable in a body.
    pub fn is_symbol_or_variable(&self) -> bool {
        self.symbol.is_some() || !self.locals.is_disjoint(Local::VARIABLES)
    }

    /// Whether [`Module::names`](crate::Module::names) lists it.
    pub(crate) fn is_listed(&self) -> bool {
        self.is_symbol_or_variable() || !self.is_legal || self.is_reserved || self.overlaps_symbol
    }

    pub(super) fn is_spelled_as(&self, other: &Name) -> bool {
        self.hash == other.hash
            && self.range.is_some() == other.range.is_some()
            && self.spelling == other.spelling
    }

    pub(super) fn absorb(&mut self, other: &Name) {
        self.symbol = match (self.symbol, other.symbol) {
            (Some(first), Some(later)) => Some(first.with(later)),
            (first, later) => first.or(later),
        };
        self.locals |= other.locals;
        self.range = self.range.max(other.range);
        self.is_legal &= other.is_legal;
        self.punctuation = self.punctuation.max(other.punctuation);
    }
}
