//! The vector pass: steps over statements that hold nothing but *routine* words.
//!
//! Routine words are `%` registers, numbers and `$L` labels, which make up nearly all of a
//! compiler's output. The pass gives no text a meaning. It looks at 64 bytes at a time, one bit a
//! byte, marks whatever it cannot prove routine, and stops before the first marked statement,
//! which the grammar then reads.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use crate::spelling::is_word_byte;
use crate::vector::{any_of, between, name_bytes};

/// How much of a module to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Leave out routine names, both declarations and uses. This is several times faster, and
    /// tells the same about every name that [`is_routine`] denies.
    Skim,
    /// Read every statement.
    Full,
}

/// Whether [`Reading::Skim`] may have passed over a declaration or a use of `name`.
pub fn is_routine(name: &[u8]) -> bool {
    let start = name.iter().position(|&byte| is_word_byte(byte) || byte == b'%');
    match &name[start.unwrap_or(name.len())..] {
        [] | [b'%' | b'0', ..] | [b'$', b'L', ..] => true,
        word @ [b'1'..=b'9', ..] => {
            !word.iter().find(|byte| !byte.is_ascii_digit()).is_some_and(|&byte| is_word_byte(byte))
        }
        _ => false,
    }
}

/// What the text ahead consists of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    /// The statements of a body.
    Code,
    /// The rows of a section.
    Rows,
    /// The elements of an initializer.
    Elements,
}

/// A window, and the bytes that its last patterns reach into.
type Window = [u8; 64 + 5];

/// How many bytes of whole routine statements `input` starts with. It must start a statement.
pub(crate) fn routine_len(level: Level, content: Content, input: &[u8]) -> usize {
    dispatch!(level, simd => match content {
        Content::Code => advance(input, #[inline(always)] |window| code(simd, window)),
        Content::Rows => advance(input, #[inline(always)] |window| rows(simd, window)),
        Content::Elements => advance(input, #[inline(always)] |window| elements(simd, window)),
    })
}

/// What one window holds.
struct Bits {
    /// Bytes that the grammar has to see.
    marks: u64,
    /// Bytes after which a statement may start.
    ends: u64,
    /// Those `ends` that are the quickest to find. The next window waits only for them.
    quick_ends: u64,
}

/// Each window starts at a statement, so that none needs any state from the one before.
#[inline(always)]
fn advance(input: &[u8], classify: impl Fn(&Window) -> Bits) -> usize {
    let len_through_last = |bits: u64| (u64::BITS - bits.leading_zeros()) as usize;
    let mut len = 0;
    while let Some(window) = input[len..].first_chunk() {
        let Bits { marks, ends, quick_ends } = classify(window);
        if quick_ends != 0 && marks << quick_ends.leading_zeros() == 0 {
            len += len_through_last(quick_ends);
            continue;
        }
        let before_marks = !marks & marks.wrapping_sub(1);
        let step = len_through_last(ends & before_marks);
        len += step;
        if step == 0 || quick_ends != 0 {
            break;
        }
    }
    len
}

/// Routine code is `[@%p] opcode routine...;`, `.loc 1 2 3` and `$Label:`, each within a line.
#[inline(always)]
fn code<S: Simd>(simd: S, window: &Window) -> Bits {
    let at = |offset: usize| u8x64::from_slice(simd, &window[offset..offset + 64]);
    let bytes = at(0);
    let Lines { newline, line_end, comment, blank, slash } = Lines::new(bytes);
    let semicolon = bytes.simd_eq(b';').to_bitmask() & !comment;
    let colon = bytes.simd_eq(b':').to_bitmask();
    let percent = bytes.simd_eq(b'%').to_bitmask();
    let guard = any_of(bytes, *b"@!").to_bitmask() | percent;
    let dot = bytes.simd_eq(b'.').to_bitmask();
    let zero = bytes.simd_eq(b'0').to_bitmask();
    let digit = between(bytes, b'0', b'9').to_bitmask();
    let name = name_bytes(bytes).to_bitmask();
    let odd = (any_of(bytes, *b"\"(") | bytes.simd_ge(0x80)).to_bitmask();
    let label = (bytes.simd_eq(b'$') & at(1).simd_eq(b'L')).to_bitmask();
    let loc = (at(1).simd_eq(b'l') & at(2).simd_eq(b'o') & at(3).simd_eq(b'c')).to_bitmask()
        & dot
        & blank >> 4
        & digit >> 5;
    let word = name | dot;

    let heads = through((newline | semicolon) << 1 | 1, blank) & !line_end;
    let (locs, labels) = (heads & loc, heads & label);
    let mut marks = through(locs << 4, digit | blank) & !line_end;

    let colons = through(labels, name);
    marks |= colons & !colon | through(colons << 1, blank) & !line_end;

    let guarded = heads & guard & !percent;
    let predicates = through(guarded, guard);
    let opcodes = heads & !(locs | labels | guarded) | through(through(predicates, word), blank);
    marks |= predicates & !word | opcodes & !(name & !digit);
    marks |= through(opcodes, !(semicolon | line_end)) & line_end;

    let operands = word & !(word << 1) & !(locs | opcodes | percent << 1 | zero | label);
    let unusual = operands & !digit | through(operands, digit) & word;
    marks |= (unusual | odd | slash | colon & !colons) & !comment;

    // A comment is left to the grammar if it outruns the window.
    let ends = newline | semicolon | (line_end & comment & !marks) >> 1;
    Bits { marks, ends, quick_ends: newline }
}

/// A routine row is `.b8 1, 2` or `.b64 $Label`, within a line.
#[inline(always)]
fn rows<S: Simd>(simd: S, window: &Window) -> Bits {
    let at = |offset: usize| u8x64::from_slice(simd, &window[offset..offset + 64]);
    let bytes = at(0);
    let Lines { newline, line_end, comment, blank, .. } = Lines::new(bytes);
    let comma = bytes.simd_eq(b',').to_bitmask() & !comment;
    let digit = between(bytes, b'0', b'9').to_bitmask();
    let name = name_bytes(bytes).to_bitmask();
    let label = (bytes.simd_eq(b'$') & at(1).simd_eq(b'L')).to_bitmask();
    let row = (bytes.simd_eq(b'.') & at(1).simd_eq(b'b')).to_bitmask();

    let heads = through(newline << 1 | 1, blank) & !line_end;
    let gaps = through((heads & row) << 2, digit);
    let values = through(gaps & blank | comma << 1, blank);
    let value_ends = through(values & digit, digit) | through(values & label, name);
    let marks = heads & !row
        | gaps & !blank
        | values & !(digit | label)
        | through(value_ends, blank) & !(comma | line_end);
    let ends = newline | (line_end & comment & !marks) >> 1;
    Bits { marks, ends, quick_ends: newline }
}

/// A routine element is a number and its comma.
#[inline(always)]
fn elements<S: Simd>(simd: S, window: &Window) -> Bits {
    let bytes = u8x64::from_slice(simd, &window[..64]);
    let comma = bytes.simd_eq(b',').to_bitmask();
    let filler = (bytes.simd_le(b' ') | bytes.simd_eq(b'-')).to_bitmask();
    let zero = bytes.simd_eq(b'0').to_bitmask();
    let digit = between(bytes, b'0', b'9').to_bitmask();
    let name = name_bytes(bytes).to_bitmask();

    let decimals = name & !(name << 1) & !zero;
    let marks = !(comma | filler | name) | through(decimals, digit) & name;
    Bits { marks, ends: comma, quick_ends: comma }
}

/// The line structure of a window.
struct Lines {
    newline: u64,
    /// Where a line's statements end: at its line feed, or at its `//`.
    line_end: u64,
    /// From each `//` up to the line feed.
    comment: u64,
    /// White space within a line.
    blank: u64,
    slash: u64,
}

impl Lines {
    #[inline(always)]
    fn new<S: Simd>(bytes: u8x64<S>) -> Lines {
        let newline = bytes.simd_eq(b'\n').to_bitmask();
        let slash = bytes.simd_eq(b'/').to_bitmask();
        let openers = slash & slash >> 1;
        let comment = ((!newline).wrapping_add(openers) ^ !newline | openers) & !newline;
        let blank = bytes.simd_le(b' ').to_bitmask() & !newline;
        Lines { newline, line_end: newline | comment & !(comment << 1), comment, blank, slash }
    }
}

/// Moves each of `cursors` to the first byte at or after it that is not in `run`.
/// The carry of one addition does that for all of them.
#[inline(always)]
fn through(cursors: u64, run: u64) -> u64 {
    cursors.wrapping_add(run) & !run
}

/// Whether `input` has a byte that is 0 or above 0x7F.
pub(crate) fn has_nul_or_non_ascii(level: Level, input: &[u8]) -> bool {
    // The compiler turns this into a vector loop.
    dispatch!(level, _simd => input.iter().fold(i8::MAX, |least, &byte| least.min(byte as i8)) <= 0)
}
