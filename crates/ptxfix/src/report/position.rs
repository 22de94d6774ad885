//! Turns offsets into lines and columns, reading the text once for all of them.

use ptxfix_rewrite::Workers;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// Both count from 1. The column counts bytes, as compilers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub line: usize,
    pub column: usize,
}

/// The positions of `offsets`, which are sorted.
pub(super) fn locate(text: &[u8], offsets: &[usize], workers: &impl Workers) -> Vec<Position> {
    let gaps: Vec<(usize, usize)> =
        [0].iter().chain(offsets).copied().zip(offsets.iter().copied()).collect();
    let share = gaps.len().div_ceil(workers.chunk_count(text.len()).max(1)).max(1);
    let line_ends = workers.map(gaps.chunks(share).collect(), |gaps| {
        let count_and_last = |&(from, to): &(usize, usize)| {
            let gap = &text[from..to];
            (
                memchr::memchr_iter(b'\n', gap).count(),
                memchr::memrchr(b'\n', gap).map(|at| from + at),
            )
        };
        gaps.iter().map(count_and_last).collect::<Vec<(usize, Option<usize>)>>()
    });
    let (mut line, mut line_start) = (1, if text.starts_with(BOM) { BOM.len() } else { 0 });
    let position = |((count, last), offset): ((usize, Option<usize>), &usize)| {
        line += count;
        line_start = last.map_or(line_start, |newline| newline + 1);
        Position { line, column: offset.saturating_sub(line_start) + 1 }
    };
    line_ends.into_iter().flatten().zip(offsets).map(position).collect()
}
