//! The last step: one sorted list of edits, applied in one pass.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use ptxfix_lex::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub old: Span,
    /// The index of the replacement.
    pub new: u32,
    /// The index of the finding that asked for it.
    pub finding: u32,
}

/// A text and the edits that repair it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch<'a> {
    text: &'a [u8],
    pub(crate) edits: Vec<Edit>,
    replacements: Vec<Arc<[u8]>>,
}

impl<'a> Patch<'a> {
    /// Sorts `edits`. Drops those that change nothing, and those inside another one's text.
    pub(crate) fn new(
        text: &'a [u8],
        mut edits: Vec<Edit>,
        replacements: Vec<Arc<[u8]>>,
    ) -> Patch<'a> {
        edits.sort_by_key(|edit| (edit.old.start, Reverse(edit.old.end)));
        let mut end = 0;
        edits.retain(|edit| {
            let is_kept =
                end <= edit.old.start && text[edit.old.range()] != *replacements[edit.new as usize];
            if is_kept {
                end = edit.old.end;
            }
            is_kept
        });
        Patch { text, edits, replacements }
    }

    /// Whether the text stays as it is.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// Each range of the input that changes and what it becomes, in order.
    pub fn edits(&self) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        self.edits.iter().map(|edit| (edit.old.range(), &*self.replacements[edit.new as usize]))
    }

    /// The repaired text in pieces, to be written out without a copy of the whole.
    pub fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let mut from = 0;
        let tail = &self.text[self.edits.last().map_or(0, |edit| edit.old.end as usize)..];
        self.edits()
            .flat_map(move |(old, new)| {
                [&self.text[std::mem::replace(&mut from, old.end)..old.start], new]
            })
            .chain([tail])
    }

    /// The length of the repaired text.
    pub fn output_len(&self) -> usize {
        self.pieces().map(<[u8]>::len).sum()
    }

    /// The repaired text, borrowed if nothing changes.
    pub fn apply(&self) -> Cow<'a, [u8]> {
        if self.is_empty() {
            return Cow::Borrowed(self.text);
        }
        let mut output = Vec::with_capacity(self.output_len());
        self.pieces().for_each(|piece| output.extend_from_slice(piece));
        Cow::Owned(output)
    }
}
