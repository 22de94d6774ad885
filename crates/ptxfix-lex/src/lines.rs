//! Turns offsets into lines and columns, without reading a large text a second time.

use std::fmt;
use std::ops::Range;

use crate::bytes::{fetching_ahead, line_feeds_in_block};

/// The UTF-8 byte order mark, which the lexer steps over at the start of the text.
pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The scan counts line feeds for each block of this many bytes.
const BLOCK: usize = 1024;

/// A place in the text. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, in bytes, as compilers count it. A byte order mark takes none.
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

/// A text, and what is known of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines<'a> {
    text: &'a [u8],
    /// How many line feeds there are up to the end of each block. The list may stop anywhere.
    totals: Vec<u32>,
}

impl<'a> Lines<'a> {
    /// For a text that has not been scanned, so that each look-up counts from its start.
    pub const fn uncounted(text: &'a [u8]) -> Lines<'a> {
        Lines { text, totals: Vec::new() }
    }

    /// Reads the whole text once, so that look-ups are quick.
    pub fn counted(text: &'a [u8]) -> Lines<'a> {
        Lines::new(text, count_blocks(text, 0..text.len()))
    }

    /// `counts` come from [`count_blocks`], for ranges that follow each other from the start.
    pub(crate) fn new(text: &'a [u8], counts: impl Iterator<Item = u16>) -> Lines<'a> {
        let totals = counts.scan(0, |total: &mut u32, count| {
            *total += u32::from(count);
            Some(*total)
        });
        Lines { text, totals: totals.collect() }
    }

    /// The whole text.
    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    /// The number of the line that `offset` is in.
    pub fn line(&self, offset: usize) -> usize {
        let (counted, before) = self.counted_before(offset);
        1 + before as usize + line_feeds(&self.text[counted..offset])
    }

    /// The line and column of `offset`.
    pub fn position(&self, offset: usize) -> Position {
        Position {
            line: self.line(offset),
            column: 1 + offset.saturating_sub(self.line_start(offset)),
        }
    }

    /// [`Lines::position`] for many offsets, which is quicker than one by one.
    pub fn positions(&self, offsets: &[usize]) -> Vec<Position> {
        let lead_in = |&offset: &usize| &self.text[self.counted_before(offset).0..offset];
        fetching_ahead(offsets, lead_in).map(|&offset| self.position(offset)).collect()
    }

    /// The last offset up to `offset` whose line feeds are counted, and their number.
    fn counted_before(&self, offset: usize) -> (usize, u32) {
        let totals = &self.totals[..self.totals.len().min(offset / BLOCK)];
        (totals.len() * BLOCK, totals.last().copied().unwrap_or(0))
    }

    fn line_start(&self, offset: usize) -> usize {
        let last_in = |range: Range<usize>| {
            memchr::memrchr(b'\n', &self.text[range.clone()]).map(|at| range.start + at + 1)
        };
        let (counted, before) = self.counted_before(offset);
        // A module can be one line, so the blocks without a line feed are not read.
        let in_earlier_block = || {
            let start = BLOCK * self.totals.partition_point(|&total| total < before);
            last_in(start..counted.min(start + BLOCK))
        };
        let first = if self.text.starts_with(BOM) { BOM.len() } else { 0 };
        last_in(counted..offset).or_else(in_earlier_block).unwrap_or(first)
    }
}

/// The number of line feeds in each block whose last byte is in `range`.
pub(crate) fn count_blocks(text: &[u8], range: Range<usize>) -> impl Iterator<Item = u16> {
    let (blocks, _) = text[..range.end].as_chunks::<BLOCK>();
    blocks[range.start / BLOCK..].iter().map(|block| line_feeds_in_block(block) as u16)
}

fn line_feeds(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_up_reads_only_what_is_near() {
        let text = [b' '; 100_000];
        let lines = Lines::counted(&text);
        assert!(99_000 - lines.counted_before(99_000).0 < BLOCK);
    }
}
