//! What a statement looks like if it can be skipped.
//!
//! Each variable has one bit for each byte of text. Comparisons give classes of bytes, and
//! [`Carry::follow`] runs from some bytes through a class, like `[class]*` in a regular expression,
//! for all statements of a window at once:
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

use fearless_simd::{mask8x64, prelude::*};

use super::bits::{Bits, Block, Carry};
use crate::bytes::{any_of, between, plain_bytes};
use crate::grammar::comment::ASM_MARKERS;

/// What follows `// ` in the comments that open an `asm` statement.
const ASM_INITIALS: [u8; 3] = {
    let [[llvm, _], [gcc, _], [old, _]] = ASM_MARKERS;
    [llvm[3], gcc[3], old[3]]
};

pub(super) struct Marks<S: Simd> {
    /// Bytes that the grammar has to see.
    pub marks: Bits<S>,
    /// Bytes that end a statement, if it has no mark.
    pub ends: Bits<S>,
}

/// It works in two steps: comparisons sort the bytes into `N` classes, and arithmetic joins those.
pub(super) trait Pattern<const N: usize> {
    fn classes<S: Simd>(&self, it: Block<S>) -> [mask8x64<S>; N];

    fn next_window<S: Simd>(&mut self, classes: [Bits<S>; N]) -> Marks<S>;
}

pub(super) const NEEDLE_LEN: usize = 4;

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
        let bytes = std::array::from_fn(|at| text.get(at.min(last)).copied().unwrap_or(b'"'));
        Needle { bytes, last }
    }

    #[inline(always)]
    pub(super) fn starts<S: Simd>(self, it: Block<S>) -> u64 {
        let ([a, b, c, d], last) = (self.bytes, self.last);
        (it.is(0, a) & it.is(last.min(1), b) & it.is(last.min(2), c) & it.is(last.min(3), d))
            .to_bitmask()
    }
}

/// `.loc 1 2 3`, `$L__label:` and `@%guard` in any number, then perhaps `opcode operands;` on the
/// same line. No operand has a dot, but for `%tid.x`. If `ROUTINE`, all of them are routine.
#[derive(Default)]
pub(super) struct Code<const ROUTINE: bool> {
    /// The first two bytes of an opcode that is marked.
    wanted: [u8; 2],
    comment: Carry,
    starts: Starts,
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

impl<const ROUTINE: bool> Pattern<17> for Code<ROUTINE> {
    #[inline(always)]
    fn classes<S: Simd>(&self, it: Block<S>) -> [mask8x64<S>; 17] {
        let [digit, prefix, foreign] =
            if ROUTINE { Words::classes(it) } else { [it.is(0, b'%'); 3] };
        [
            it.is(0, b'\n'),
            starts_comment(it),
            it.is(0, b';'),
            plain_bytes(it.at(0)),
            starts_label(it) | starts_location(it),
            it.is(0, b':'),
            it.is(0, b'%'),
            any_of(it.at(0), *b"@!%"),
            it.at(0).simd_le(b' ') | is_digit(it, 0),
            it.is(0, b'.'),
            // Strings, `/*`, and a parenthesis before `$` or before anything that could hide one.
            any_of(it.at(0), *b"\"/") | it.is(0, b'(') & it.at(1).simd_le(b'/') & !it.is(1, b'%'),
            it.is(0, self.wanted[0]) & it.is(1, self.wanted[1]),
            it.is(0, b' ') & it.is(1, b'%'),
            any_of(it.at(3), ASM_INITIALS),
            digit,
            prefix,
            foreign,
        ]
    }

    #[inline(always)]
    fn next_window<S: Simd>(&mut self, classes: [Bits<S>; 17]) -> Marks<S> {
        let [newline, slashes, semicolon, plain, opener, colon, percent, sigil, filler, rest @ ..] =
            classes;
        let [dot, odd, wanted, spaced_register, asm_initial, words @ ..] = rest;
        let comment = self.comment.follow(slashes, !newline).passed;
        let semicolon = semicolon & !comment;
        let ends = newline | semicolon;
        let after_plain = self.plain.after(plain);

        // The lead of a statement: `.loc`, labels with their colons, guards, blanks and numbers.
        let (openers, sigil) = (opener & !after_plain, sigil & !comment);
        let labels = self.label.follow(openers, plain | openers);
        let guards = self.guard.follow(sigil, plain | sigil);
        let leading = filler & !newline | labels.passed | labels.stops & colon | guards.passed;
        let lead = self.lead.follow(self.starts.0.after(ends), leading);

        // The opcode, and whether its statement reaches a `;` on the same line.
        let heads = lead.stops & !(ends | comment);
        let opcodes = self.opcode.follow(heads, plain | dot).passed;
        let unfinished = self.statement.follow(heads, !(ends | comment)).stops & !semicolon;

        // A head that is no word of its own, a colon of any other label, and any other dot.
        let mut marks = heads & (!plain | after_plain | wanted)
            | colon & !(labels.stops & lead.passed)
            | dot & !(opcodes | lead.passed)
            | odd;
        if ROUTINE {
            marks |= self.words.unusual(words, plain, after_plain, percent, openers) & !opcodes;
        } else {
            marks &= !(self.register.follow(percent, plain | percent).stops & dot & !heads);
        }
        // A guard's predicate stands right after it, or as GCC has it, `@ %p`.
        let lone_sigil = guards.stops & !(after_plain | spaced_register);
        Marks { marks: marks & !comment | unfinished | lone_sigil | slashes & asm_initial, ends }
    }
}

/// `.b8 1, 2` or `.b64 $L__label`, within a line.
#[derive(Default)]
pub(super) struct Rows {
    comment: Carry,
    starts: Starts,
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

impl Pattern<8> for Rows {
    #[inline(always)]
    fn classes<S: Simd>(&self, it: Block<S>) -> [mask8x64<S>; 8] {
        let (space, row) = (it.at(0).simd_le(b' '), it.is(0, b'.') & it.is(1, b'b'));
        let plain = plain_bytes(it.at(0));
        [
            it.is(0, b'\n'),
            starts_comment(it),
            space,
            it.is(0, b','),
            is_digit(it, 0),
            plain,
            starts_label(it),
            row,
        ]
    }

    #[inline(always)]
    fn next_window<S: Simd>(&mut self, classes: [Bits<S>; 8]) -> Marks<S> {
        let [newline, slashes, space, comma, digit, plain, label, row] = classes;
        let comment = self.comment.follow(slashes, !newline).passed;
        let (line_end, blank, comma) = (newline | comment, space & !newline, comma & !comment);

        // Each step follows one part of the row, and a mark is where the next does not fit.
        let heads = self.indent.follow(self.starts.0.after(newline), blank).stops & !line_end;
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

impl Pattern<7> for Elements {
    #[inline(always)]
    fn classes<S: Simd>(&self, it: Block<S>) -> [mask8x64<S>; 7] {
        let [digit, prefix, foreign] = Words::classes(it);
        let filler = it.at(0).simd_le(b' ') | it.is(0, b'-');
        [it.is(0, b','), filler, plain_bytes(it.at(0)), it.is(0, b'%'), digit, prefix, foreign]
    }

    #[inline(always)]
    fn next_window<S: Simd>(&mut self, classes: [Bits<S>; 7]) -> Marks<S> {
        let [comma, filler, plain, percent, words @ ..] = classes;
        let no_labels = Bits::splat(comma.simd, 0);
        let unusual = self.words.unusual(words, plain, self.plain.after(plain), percent, no_labels);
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
    /// Digits, the `0` of a prefix such as `0x`, and bytes that no routine word has.
    #[inline(always)]
    fn classes<S: Simd>(it: Block<S>) -> [mask8x64<S>; 3] {
        [
            is_digit(it, 0),
            it.is(0, b'0') & !is_digit(it, 1),
            it.is(0, b'$') | it.at(0).simd_ge(0x80),
        ]
    }

    /// `openers` are the first bytes of other words that are known to be routine.
    #[inline(always)]
    fn unusual<S: Simd>(
        &mut self,
        [digit, prefix, foreign]: [Bits<S>; 3],
        plain: Bits<S>,
        after_plain: Bits<S>,
        percent: Bits<S>,
        openers: Bits<S>,
    ) -> Bits<S> {
        // A word that is no register, label or `0x` number has to be all digits.
        let after_sigil = self.sigil.after(percent | openers);
        let decimals = plain & !(after_plain | after_sigil | prefix);
        self.number.follow(decimals, digit).stops & plain | foreign & (!openers | after_sigil)
    }
}

/// Finds where statements start, of which the first is at the start of the text.
struct Starts(Carry);

impl Default for Starts {
    fn default() -> Starts {
        Starts(Carry::SET)
    }
}

#[inline(always)]
fn is_digit<S: Simd>(it: Block<S>, offset: usize) -> mask8x64<S> {
    between(it.at(offset), b'0', b'9')
}

#[inline(always)]
fn starts_comment<S: Simd>(it: Block<S>) -> mask8x64<S> {
    it.is(0, b'/') & it.is(1, b'/')
}

/// `$L`, other than GCC's `$LC`.
#[inline(always)]
fn starts_label<S: Simd>(it: Block<S>) -> mask8x64<S> {
    it.is(0, b'$') & it.is(1, b'L') & !it.is(2, b'C')
}

/// `.loc` and a blank.
#[inline(always)]
fn starts_location<S: Simd>(it: Block<S>) -> mask8x64<S> {
    it.is(0, b'.') & it.is(1, b'l') & it.is(2, b'o') & it.is(3, b'c') & it.at(4).simd_le(b' ')
}
