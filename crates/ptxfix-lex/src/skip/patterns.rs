//! What a statement looks like if it can be skipped. Each variable has one bit for each byte.

use fearless_simd::{prelude::*, u8x64};
use prefetch_index::prefetch_index;

use super::bits::Carry;
use crate::vector::{any_of, between, plain_bytes};

/// The CPU's own prefetcher stops at each page, and rests while the grammar reads.
const PREFETCH_DISTANCE: usize = 4096;

/// A block, and the bytes that its last patterns reach into.
type Window = [u8; 64 + 4];

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Bytes that the grammar has to see.
    pub marks: u64,
    /// Bytes that end a statement, if it has no mark.
    pub ends: u64,
}

pub(super) trait Pattern: Default {
    fn next_block<S: Simd>(&mut self, simd: S, window: &Window) -> Marks;
}

/// Fills as many of `blocks` as `input` reaches to, and says how many that is.
#[inline(always)]
pub(super) fn mark<S: Simd, P: Pattern>(simd: S, input: &[u8], blocks: &mut [Marks]) -> usize {
    let mut pattern = P::default();
    for (index, block) in blocks.iter_mut().enumerate() {
        let Some(window) = input[64 * index..].first_chunk() else { return index };
        prefetch_index(input, 64 * index + PREFETCH_DISTANCE);
        *block = pattern.next_block(simd, window);
    }
    blocks.len()
}

#[inline(always)]
fn load<S: Simd>(simd: S, window: &Window, offset: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &window[offset..offset + 64])
}

/// `.loc 1 2 3`, `$Label:` and `@%guard` in any number, then perhaps `opcode operands;` on the same
/// line. No operand has a dot. If `CAREFUL`, all of them are routine.
#[derive(Default)]
pub(super) struct Code<const CAREFUL: bool> {
    lines: Lines,
    plain: Carry,
    label: Carry,
    guard: Carry,
    lead: Carry,
    opcode: Carry,
    statement: Carry,
    words: Words,
}

impl<const CAREFUL: bool> Pattern for Code<CAREFUL> {
    #[inline(always)]
    fn next_block<S: Simd>(&mut self, simd: S, window: &Window) -> Marks {
        let (bytes, next) = (load(simd, window, 0), load(simd, window, 1));
        let Line { newline, comment } = self.lines.next_block(bytes, next);
        let semicolon = bytes.simd_eq(b';').to_bitmask() & !comment;
        let ends = newline | semicolon;
        let plain = plain_bytes(bytes).to_bitmask();
        let after_plain = self.plain.after(plain);

        let is_dot = bytes.simd_eq(b'.');
        let is_label = bytes.simd_eq(b'$') & next.simd_eq(b'L');
        let is_loc = is_dot
            & next.simd_eq(b'l')
            & load(simd, window, 2).simd_eq(b'o')
            & load(simd, window, 3).simd_eq(b'c')
            & load(simd, window, 4).simd_le(b' ');
        let openers = (is_label | is_loc).to_bitmask() & !after_plain;
        let labels = self.label.follow(openers, plain | openers);
        let colon = bytes.simd_eq(b':').to_bitmask();
        let sigil = any_of(bytes, *b"@!%").to_bitmask() & !comment;
        let guards = self.guard.follow(sigil, plain | sigil);
        let filler = (bytes.simd_le(b' ') | between(bytes, b'0', b'9')).to_bitmask() & !newline;
        let leading = filler | labels.passed | labels.stops & colon | guards.passed;
        let lead = self.lead.follow(self.lines.starts.after(ends), leading);

        let heads = lead.stops & !(ends | comment);
        let dot = is_dot.to_bitmask();
        let opcodes = self.opcode.follow(heads, plain | dot).passed;
        let unfinished = self.statement.follow(heads, !(ends | comment)).stops & !semicolon;

        // After a parenthesis, these are `$` and whatever could come before it.
        let is_odd = any_of(bytes, *b"\"/") | bytes.simd_eq(b'(') & next.simd_le(b'/');
        let mut marks = heads & (!plain | after_plain)
            | colon & !(labels.stops & lead.passed)
            | dot & !(opcodes | lead.passed)
            | is_odd.to_bitmask();
        if CAREFUL {
            marks |= self.words.unusual(bytes, next, plain, after_plain, openers) & !opcodes;
        }
        Marks { marks: marks & !comment | unfinished | guards.stops & !after_plain, ends }
    }
}

/// `.b8 1, 2` or `.b64 $Label`, within a line.
#[derive(Default)]
pub(super) struct Rows {
    lines: Lines,
    indent: Carry,
    head: Carry,
    directive: Carry,
    comma: Carry,
    gap: Carry,
    number: Carry,
    dollar: Carry,
    label: Carry,
    tail: Carry,
}

impl Pattern for Rows {
    #[inline(always)]
    fn next_block<S: Simd>(&mut self, simd: S, window: &Window) -> Marks {
        let (bytes, next) = (load(simd, window, 0), load(simd, window, 1));
        let Line { newline, comment } = self.lines.next_block(bytes, next);
        let line_end = newline | comment;
        let blank = bytes.simd_le(b' ').to_bitmask() & !newline;
        let comma = bytes.simd_eq(b',').to_bitmask() & !comment;
        let digit = between(bytes, b'0', b'9').to_bitmask();
        let plain = plain_bytes(bytes).to_bitmask();
        let label = (bytes.simd_eq(b'$') & next.simd_eq(b'L')).to_bitmask();
        let row = (bytes.simd_eq(b'.') & next.simd_eq(b'b')).to_bitmask();

        let heads = self.indent.follow(self.lines.starts.after(newline), blank).stops & !line_end;
        let letters = self.head.after(heads & row);
        let gaps = self.directive.follow(letters, digit | letters).stops;
        let values = self.gap.follow(gaps & blank | self.comma.after(comma), blank).stops;
        let value_ends = self.number.follow(values & digit, digit).stops
            | self.label.follow(self.dollar.after(values & label), plain).stops;
        let marks = heads & !row
            | gaps & !blank
            | values & !(digit | label)
            | self.tail.follow(value_ends, blank).stops & !(comma | line_end);
        Marks { marks, ends: newline }
    }
}

/// A number and its comma.
#[derive(Default)]
pub(super) struct Elements {
    plain: Carry,
    words: Words,
}

impl Pattern for Elements {
    #[inline(always)]
    fn next_block<S: Simd>(&mut self, simd: S, window: &Window) -> Marks {
        let (bytes, next) = (load(simd, window, 0), load(simd, window, 1));
        let comma = bytes.simd_eq(b',').to_bitmask();
        let filler = (bytes.simd_le(b' ') | bytes.simd_eq(b'-')).to_bitmask();
        let plain = plain_bytes(bytes).to_bitmask();
        let unusual = self.words.unusual(bytes, next, plain, self.plain.after(plain), 0);
        Marks { marks: unusual | !(comma | filler | plain), ends: comma }
    }
}

/// Finds the words that are not routine.
#[derive(Default)]
struct Words {
    sigil: Carry,
    number: Carry,
}

impl Words {
    /// `openers` are the first bytes of words that are known to be routine.
    #[inline(always)]
    fn unusual<S: Simd>(
        &mut self,
        bytes: u8x64<S>,
        next: u8x64<S>,
        plain: u64,
        after_plain: u64,
        openers: u64,
    ) -> u64 {
        let digit = between(bytes, b'0', b'9').to_bitmask();
        let prefixed = (bytes.simd_eq(b'0') & !between(next, b'0', b'9')).to_bitmask();
        let after_sigil = self.sigil.after(bytes.simd_eq(b'%').to_bitmask() | openers);
        let decimals = plain & !(after_plain | after_sigil | prefixed);
        let foreign = (bytes.simd_eq(b'$') | bytes.simd_ge(0x80)).to_bitmask();
        self.number.follow(decimals, digit).stops & plain | foreign & (!openers | after_sigil)
    }
}

struct Lines {
    comment: Carry,
    starts: Carry,
}

struct Line {
    newline: u64,
    /// From each `//` up to the line feed.
    comment: u64,
}

impl Default for Lines {
    fn default() -> Lines {
        Lines { comment: Carry::default(), starts: Carry::SET }
    }
}

impl Lines {
    #[inline(always)]
    fn next_block<S: Simd>(&mut self, bytes: u8x64<S>, next: u8x64<S>) -> Line {
        let newline = bytes.simd_eq(b'\n').to_bitmask();
        let openers = (bytes.simd_eq(b'/') & next.simd_eq(b'/')).to_bitmask();
        Line { newline, comment: self.comment.follow(openers, !newline).passed }
    }
}
