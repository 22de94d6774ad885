//! What a rule gets, and what it returns.

use ptxfix_lex::spelling::is_name_byte;
use ptxfix_lex::{InnerSet, Name, NameId, Names, Occurrence, Outline, Span};

use crate::{Concern, Reason};

/// A rule's logic. Rules only return data: they allocate no name and change no text.
pub(crate) trait Check {
    /// What has to be renamed of one declared name.
    fn in_name(&self, _name: &Name, _names: &Names) -> Option<Renaming> {
        None
    }

    /// The faults that directives show.
    fn in_outline(&self, _outline: &Outline) -> Vec<Fault> {
        Vec::new()
    }

    /// Names whose uses [`Check::in_uses`] has to see. Renamed names are watched anyway.
    fn watched(&self, _outline: &Outline) -> Vec<NameId> {
        Vec::new()
    }

    /// The faults that only uses show.
    fn in_uses(&self, _outline: &Outline, _uses: &Uses) -> Vec<Fault> {
        Vec::new()
    }
}

/// Which declarations of one spelling need a new name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Renaming {
    pub symbol: bool,
    pub inner: InnerSet,
    pub sharing: Sharing,
}

/// Some text, and what it becomes.
pub(crate) type TextEdit = (Span, Vec<u8>);

pub(crate) enum Fault {
    /// These uses of `old` mean `target`.
    Rebind {
        old: Vec<u8>,
        uses: Vec<Span>,
        target: Target,
    },
    /// Text to replace. The finding points at `span`.
    Replace {
        span: Span,
        problem: String,
        repair: String,
        edits: Vec<TextEdit>,
    },
    /// Text to remove, all but its line ends. Later rules do not see what is in it.
    Blank {
        span: Span,
        problem: &'static str,
    },
    Warn(Span, Concern),
    Refuse(Span, Reason),
}

impl Fault {
    pub(crate) fn replace(span: Span, problem: &str, repair: &str, edits: Vec<TextEdit>) -> Fault {
        Fault::Replace { span, problem: problem.to_owned(), repair: repair.to_owned(), edits }
    }
}

/// How an inner name relates to the module symbol of its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sharing {
    /// They get the same new name, so the one hides the other as before.
    Same,
    Apart,
}

/// What a rebound use is to mean.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// The module symbol of this name.
    Symbol(NameId),
    /// Its inner declarations of these kinds.
    Inner(NameId, InnerSet),
    /// Nothing: it gets a name that no declaration has.
    Nothing,
}

/// What the search found, outside the text that rules have blanked.
pub(crate) struct Uses {
    pub chunks: Vec<Vec<Occurrence>>,
    /// Sorted and disjoint.
    blanked: Vec<Span>,
}

impl Uses {
    pub(crate) fn new(mut chunks: Vec<Vec<Occurrence>>, mut blanked: Vec<Span>) -> Uses {
        blanked.sort();
        let mut uses = Uses { chunks: Vec::new(), blanked };
        if !uses.blanked.is_empty() {
            chunks
                .iter_mut()
                .for_each(|chunk| chunk.retain(|occurrence| !uses.is_blanked(occurrence.span)));
        }
        uses.chunks = chunks;
        uses
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Occurrence> {
        self.chunks.iter().flatten()
    }

    pub(crate) fn is_blanked(&self, span: Span) -> bool {
        let after = self.blanked.partition_point(|blanked| blanked.start <= span.start);
        self.blanked[..after].last().is_some_and(|blanked| blanked.contains(span))
    }
}

/// What has to stay of `text` for the lines after it to keep their numbers.
pub(crate) fn line_ends(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| matches!(byte, b'\r' | b'\n')).collect()
}

/// `new`, with a space before it if the word before `old` would otherwise run into it. In
/// `.b32%a` or `bra($L)`, only punctuation parts the two.
pub(crate) fn set_apart(text: &[u8], old: Span, new: &[u8]) -> Vec<u8> {
    let touches =
        text[..old.start as usize].last().is_some_and(|&byte| is_name_byte(byte) || byte == b'.');
    [if touches { &b" "[..] } else { b"" }, new].concat()
}
