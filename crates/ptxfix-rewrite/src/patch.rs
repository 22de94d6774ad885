//! The last step: one sorted list of edits, applied in one pass.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use ptxfix_lex::Span;
use ptxfix_lex::spelling::is_name_byte;

/// One edit. It is small because a module can have millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Replacement {
    pub old: Span,
    /// The index of what is put in.
    pub text: u32,
    /// The index of the finding that asked for it.
    pub finding: u32,
}

/// A text and the edits that repair it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch<'a> {
    input: &'a [u8],
    pub(crate) replacements: Vec<Replacement>,
    texts: Vec<Arc<[u8]>>,
}

impl<'a> Patch<'a> {
    /// Sorts `replacements`, with an insertion before anything else at its place. Drops those that
    /// change nothing, and those inside the text of an earlier or a longer one.
    pub(crate) fn new(
        input: &'a [u8],
        mut replacements: Vec<Replacement>,
        texts: Vec<Arc<[u8]>>,
    ) -> Patch<'a> {
        replacements.sort_by_key(|&Replacement { old, .. }| {
            (old.start, old.start < old.end, Reverse(old.end))
        });
        let mut end = 0;
        replacements.retain(|&Replacement { old, text, .. }| {
            let is_kept = end <= old.start && input[old.range()] != *texts[text as usize];
            if is_kept {
                end = old.end;
            }
            is_kept
        });
        Patch { input, replacements, texts }
    }

    /// Whether the text stays as it is.
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// Each range of the input that changes and what it becomes, in order.
    pub fn edits(&self) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        self.replacements.iter().map(|edit| (edit.old.range(), &*self.texts[edit.text as usize]))
    }

    /// The repaired text in pieces, to be written out without a copy of the whole.
    pub fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let mut from = 0;
        let tail = &self.input[self.replacements.last().map_or(0, |edit| edit.old.end as usize)..];
        self.edits()
            .flat_map(move |(old, new)| {
                [&self.input[std::mem::replace(&mut from, old.end)..old.start], new]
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
            return Cow::Borrowed(self.input);
        }
        let mut output = Vec::with_capacity(self.output_len());
        self.pieces().for_each(|piece| output.extend_from_slice(piece));
        Cow::Owned(output)
    }
}

/// What has to stay of `text` for the lines after it to keep their numbers.
pub(crate) fn line_ends(text: &[u8]) -> Vec<u8> {
    // A debug section has millions of lines, and counting them is much quicker than collecting.
    if text.len() > 1024 && memchr::memchr(b'\r', text).is_none() {
        return vec![b'\n'; memchr::memchr_iter(b'\n', text).count()];
    }
    text.iter().copied().filter(|byte| matches!(byte, b'\r' | b'\n')).collect()
}

/// The word `new`, made fit to stand in place of `old`: after the line ends of a quoted name, and
/// after a space where only punctuation parted `old` from a word, as in `.b32%a` or `bra($L)`.
pub(crate) fn in_place_of(input: &[u8], old: Span, new: &[u8]) -> Vec<u8> {
    let mut text = line_ends(&input[old.range()]);
    let touches =
        input[..old.start as usize].last().is_some_and(|&byte| is_name_byte(byte) || byte == b'.');
    if touches && text.is_empty() {
        text.push(b' ');
    }
    text.extend(new);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_stays_beside_an_edit_and_goes_inside_one() {
        let edits = [(1, 3), (1, 1), (2, 2), (3, 3), (1, 3)].into_iter().zip(0..);
        let edits = edits.map(|((start, end), text)| Replacement {
            old: Span { start, end },
            text,
            finding: 0,
        });
        let texts = ["X", "<", "!", ">", "Y"].map(|text| text.as_bytes().into());
        assert_eq!(*Patch::new(b"abcd", edits.collect(), texts.into()).apply(), *b"a<X>d");
    }
}
