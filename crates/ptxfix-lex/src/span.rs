use std::ops::Range;

use nom::Offset;

/// The longest text whose offsets fit a [`Span`].
pub const MAX_TEXT_LEN: usize = u32::MAX as usize;

/// A range of bytes in the text. It is small because a module has millions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// Where `part`, a slice of `text`, lies.
    pub fn of(part: &[u8], text: &[u8]) -> Span {
        let start = text.offset(part);
        Span::new(start, start + part.len())
    }

    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The empty span at its end.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    /// Whether all of `other` lies in this span.
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The one of `spans` that this span lies in. They have to be in order, and may not overlap.
    pub fn around(self, spans: &[Span]) -> Option<Span> {
        let after = spans.partition_point(|span| span.start <= self.start);
        spans[..after].last().copied().filter(|span| span.contains(self))
    }
}
