//! What a statement looks like if it can be skipped.
//!
//! Each variable has one bit for each byte of text. Comparisons give classes of bytes, and
//! [`Carry::follow`] runs from some bytes through a class, like `[class]*` in a regular expression,
//! for all statements of a block at once:
//!
//! ```text
//! text       @%p1 ld.u32 %r1, [a.b];  ret;
//! ends       ......................1.....1   `;` and line feeds
//! lead       11111..................11....   after an end: blanks, numbers, labels and guards
//! heads      .....1...................1...   where a lead stops
//! opcodes    .....111111..............111.   from a head, through letters, digits and dots
//! dots       .......1...........1.........
//! marks      ...................1.........   a dot outside the opcodes
//! ```
//!
//! The first statement has a mark, so the grammar reads it. A pattern may mark too much, which
//! only costs time, but never too little.

use fearless_simd::{prelude::*, u8x64};
use prefetch_index::prefetch_index;

use super::bits::Carry;
use crate::bytes::{any_of, between, plain_bytes};
use crate::grammar::comment::ASM_MARKERS;

/// The CPU's own prefetcher stops at each page, and rests while the grammar reads.
const PREFETCH_DISTANCE: usize = 4096;

pub(super) const NEEDLE_LEN: usize = 4;

/// What follows `// ` in the comments that open an `asm` statement.
const ASM_INITIALS: [u8; 3] = {
    let [[llvm, _], [gcc, _], [old, _]] = ASM_MARKERS;
    [llvm[3], gcc[3], old[3]]
};

/// A block, and the bytes that its last patterns reach into.
type Window = [u8; 64 + NEEDLE_LEN];

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Bytes that the grammar has to see.
    pub marks: u64,
    /// Bytes that end a statement, if it has no mark.
    pub ends: u64,
}

pub(super) trait Pattern {
    fn next_block<S: Simd>(&mut self, simd: S, window: &Window) -> Marks;
}

/// Fills as many of `blocks` as `input` reaches to, and says how many that is.
#[inline(always)]
pub(super) fn mark<S: Simd, P: Pattern>(
    simd: S,
    mut pattern: P,
    input: &[u8],
    needles: &[Needle],
    blocks: &mut [Marks],
) -> usize {
    for (index, block) in blocks.iter_mut().enumerate() {
        let Some(window) = input[64 * index..].first_chunk() else { return index };
        prefetch_index(input, 64 * index + PREFETCH_DISTANCE);
        *block = pattern.next_block(simd, window);
        for needle in needles {
            block.marks |= needle.starts(simd, window);
        }
    }
    blocks.len()
}

/// Does the same fetching for text that no pattern runs over, about as much as one header has.
#[inline]
pub(crate) fn fetch_ahead(input: &[u8]) {
    (0..6).for_each(|block| prefetch_index(input, 64 * block + PREFETCH_DISTANCE));
}

#[inline(always)]
fn load<S: Simd>(simd: S, window: &Window, offset: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &window[offset..offset + 64])
}

/// The first few bytes of some text. Each place where they stand is marked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needle {
    /// A shorter one has its last byte several times.
    bytes: [u8; NEEDLE_LEN],
    last: usize,
}

impl Needle {
    pub(super) fn new(text: &[u8]) -> Needle {
        let last = text.len().clamp(1, NEEDLE_LEN) - 1;
        // The one empty name is spelled `""`.
        Needle {
            bytes: std::array::from_fn(|at| text.get(at.min(last)).copied().unwrap_or(b'"')),
            last,
        }
    }

    #[inline(always)]
    fn starts<S: Simd>(self, simd: S, window: &Window) -> u64 {
        let at =
            |offset: usize| load(simd, window, offset.min(self.last)).simd_eq(self.bytes[offset]);
        (at(0) & at(1) & at(2) & at(3)).to_bitmask()
    }
}

/// Where `$L` starts, other than GCC's `$LC`.
#[inline(always)]
fn generated_labels<S: Simd>(simd: S, window: &Window) -> u64 {
    let at = |offset: usize, byte: u8| load(simd, window, offset).simd_eq(byte);
    (at(0, b'$') & at(1, b'L') & !at(2, b'C')).to_bitmask()
}

/// `.loc 1 2 3`, `$L__label:` and `@%guard` in any number, then perhaps `opcode operands;` on the same
/// line. No operand has a dot. If `ROUTINE`, all of them are routine.
#[derive(Default)]
pub(super) struct Code<const ROUTINE: bool> {
    /// The first two bytes of an opcode that is marked.
    wanted: [u8; 2],
    comments: Comments,
    plain: Carry,
    label: Carry,
    guard: Carry,
    register: Carry,
    lead: Carry,
    opcode: Carry,
    statement: Carry,
    words: Words,
}

impl<const ROUTINE: bool> Code<ROUTINE> {
    pub(super) fn new(wanted: [u8; 2]) -> Self {
        Code { wanted, ..Code::default() }
    }
}

impl<const ROUTINE: bool> Pattern for Code<ROUTINE> {
    #[inline(always)]
    fn next_block<S: Simd>(&mut self, simd: S, window: &Window) -> Marks {
        let (bytes, next) = (load(simd, window, 0), load(simd, window, 1));
        let Line { newline, comment } = self.comments.next_block(bytes, next);
        let semicolon = bytes.simd_eq(b';').to_bitmask() & !comment;
        let ends = newline | semicolon;
        let plain = plain_bytes(bytes).to_bitmask();
        let after_plain = self.plain.after(plain);

        let is_dot = bytes.simd_eq(b'.');
        let is_loc = is_dot
            & next.simd_eq(b'l')
            & load(simd, window, 2).simd_eq(b'o')
            & load(simd, window, 3).simd_eq(b'c')
            & load(simd, window, 4).simd_le(b' ');
        // The lead of a statement: `.loc`, labels with their colons, guards, blanks and numbers.
        let openers = (generated_labels(simd, window) | is_loc.to_bitmask()) & !after_plain;
        let labels = self.label.follow(openers, plain | openers);
        let colon = bytes.simd_eq(b':').to_bitmask();
        let sigil = any_of(bytes, *b"@!%").to_bitmask() & !comment;
        let guards = self.guard.follow(sigil, plain | sigil);
        let filler = (bytes.simd_le(b' ') | between(bytes, b'0', b'9')).to_bitmask() & !newline;
        let leading = filler | labels.passed | labels.stops & colon | guards.passed;
        let lead = self.lead.follow(self.comments.starts.after(ends), leading);

        // The opcode, and whether its statement reaches a `;` on the same line.
        let heads = lead.stops & !(ends | comment);
        let dot = is_dot.to_bitmask();
        let opcodes = self.opcode.follow(heads, plain | dot).passed;
        let unfinished = self.statement.follow(heads, !(ends | comment)).stops & !semicolon;

        // Strings, `/*`, and a parenthesis before `$` or before anything that could hide one.
        let is_odd =
            any_of(bytes, *b"\"/") | bytes.simd_eq(b'(') & next.simd_le(b'/') & !next.simd_eq(b'%');
        // Also a head that is no word of its own, a colon of any other label, and any other dot.
        let is_wanted = bytes.simd_eq(self.wanted[0]) & next.simd_eq(self.wanted[1]);
        let mut marks = heads & (!plain | after_plain | is_wanted.to_bitmask())
            | colon & !(labels.stops & lead.passed)
            | dot & !(opcodes | lead.passed)
            | is_odd.to_bitmask();
        if ROUTINE {
            marks |= self.words.unusual(bytes, next, plain, after_plain, openers) & !opcodes;
        } else {
            let percent = bytes.simd_eq(b'%').to_bitmask();
            marks &= !(self.register.follow(percent, plain | percent).stops & dot & !heads);
        }
        // A guard's predicate stands right after it, or as GCC has it, `@ %p`.
        let has_no_predicate =
            !after_plain & !(bytes.simd_eq(b' ') & next.simd_eq(b'%')).to_bitmask();
        let is_asm_marker =
            bytes.simd_eq(b'/') & next.simd_eq(b'/') & any_of(load(simd, window, 3), ASM_INITIALS);
        Marks {
            marks: marks & !comment
                | unfinished
                | guards.stops & has_no_predicate
                | is_asm_marker.to_bitmask(),
            ends,
        }
    }
}

/// `.b8 1, 2` or `.b64 $L__label`, within a line.
#[derive(Default)]
pub(super) struct Rows {
    comments: Comments,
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
        let Line { newline, comment } = self.comments.next_block(bytes, next);
        let line_end = newline | comment;
        let blank = bytes.simd_le(b' ').to_bitmask() & !newline;
        let comma = bytes.simd_eq(b',').to_bitmask() & !comment;
        let digit = between(bytes, b'0', b'9').to_bitmask();
        let plain = plain_bytes(bytes).to_bitmask();
        let label = generated_labels(simd, window);
        let row = (bytes.simd_eq(b'.') & next.simd_eq(b'b')).to_bitmask();

        // Each step follows one part of the row, and a mark is where the next does not fit.
        let heads =
            self.indent.follow(self.comments.starts.after(newline), blank).stops & !line_end;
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
        // A word that is no register, label or `0x` number has to be all digits.
        let prefixed = (bytes.simd_eq(b'0') & !between(next, b'0', b'9')).to_bitmask();
        let after_sigil = self.sigil.after(bytes.simd_eq(b'%').to_bitmask() | openers);
        let decimals = plain & !(after_plain | after_sigil | prefixed);
        let foreign = (bytes.simd_eq(b'$') | bytes.simd_ge(0x80)).to_bitmask();
        self.number.follow(decimals, digit).stops & plain | foreign & (!openers | after_sigil)
    }
}

/// Finds line feeds and `//` comments.
struct Comments {
    comment: Carry,
    starts: Carry,
}

struct Line {
    newline: u64,
    /// From each `//` up to the line feed.
    comment: u64,
}

impl Default for Comments {
    fn default() -> Comments {
        Comments { comment: Carry::default(), starts: Carry::SET }
    }
}

impl Comments {
    #[inline(always)]
    fn next_block<S: Simd>(&mut self, bytes: u8x64<S>, next: u8x64<S>) -> Line {
        let newline = bytes.simd_eq(b'\n').to_bitmask();
        let openers = (bytes.simd_eq(b'/') & next.simd_eq(b'/')).to_bitmask();
        Line { newline, comment: self.comment.follow(openers, !newline).passed }
    }
}
