//! The vector pass, which steps over the statements that a [`Coverage`] has no use for.
//!
//! It gives no text a meaning. It marks each byte that it cannot prove to be of no interest, and
//! stops before the first marked statement, which the grammar then reads.

use fearless_simd::{dispatch, prelude::*};
use prefetch_index::prefetch_index;

use super::bits::{Bits, Block, LOOKAHEAD, WINDOW_LEN};
use super::coverage::{Coverage, Level};
use super::patterns::{Code, Elements, Marks, Pattern, Rows};

/// How many blocks of 64 bytes are marked at a time.
const BATCH: usize = 32;

/// The CPU's own prefetcher stops at each page, and rests while the grammar reads.
const PREFETCH_DISTANCE: usize = 4096;

/// What the text ahead consists of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// The statements of a body.
    Code,
    /// The rows of a section.
    Rows,
    /// The elements of an initializer.
    Elements,
}

/// The marks of a stretch of text. What follows the end of a statement is marked the same way
/// whatever came before, so they stay good after the grammar has read something in between.
pub(crate) struct Skipper<'c> {
    simd: fearless_simd::Level,
    coverage: &'c Coverage,
    content: Content,
    start: usize,
    end: usize,
    /// Room for the classes of any pattern.
    classes: [[u64; BATCH]; 17],
    marks: [u64; BATCH],
    ends: [u64; BATCH],
}

impl<'c> Skipper<'c> {
    pub(crate) fn new(coverage: &'c Coverage) -> Skipper<'c> {
        Skipper {
            simd: fearless_simd::Level::new(),
            coverage,
            content: Content::Code,
            start: 0,
            end: 0,
            classes: [[0; BATCH]; 17],
            marks: [0; BATCH],
            ends: [0; BATCH],
        }
    }

    /// From the start of a statement at `at`, goes to the start of a later one, or stays.
    #[inline]
    pub(crate) fn skip(&mut self, text: &[u8], content: Content, at: usize) -> usize {
        if self.coverage.level == Level::Everything {
            return at;
        }
        if content != self.content || !(self.start..self.end).contains(&at) {
            self.mark(text, content, at);
        } else if at > self.start
            && self.ends[(at - 1 - self.start) / 64] >> ((at - 1 - self.start) % 64) & 1 == 0
        {
            return at;
        }
        let mut at = at;
        loop {
            let (next, is_marked) = self.last_end_before_mark(at);
            if is_marked || next == self.start {
                return next;
            }
            at = next;
            self.mark(text, content, at);
        }
    }

    /// The start of the first marked statement from `at` on, or else of the last unfinished one.
    #[inline]
    fn last_end_before_mark(&self, at: usize) -> (usize, bool) {
        let (first, count) = ((at - self.start) / 64, (self.end - self.start) / 64);
        let ahead = |block: usize| {
            if block == first { u64::MAX << ((at - self.start) % 64) } else { u64::MAX }
        };
        let marked = (first..count).find(|&block| self.marks[block] & ahead(block) != 0);
        let last_end = (first..marked.map_or(count, |block| block + 1)).rev().find_map(|block| {
            let marks = self.marks[block] & ahead(block);
            let ends = self.ends[block] & ahead(block) & !marks & marks.wrapping_sub(1);
            (ends != 0)
                .then(|| self.start + 64 * block + (u64::BITS - ends.leading_zeros()) as usize)
        });
        (last_end.unwrap_or(at), marked.is_some())
    }

    fn mark(&mut self, text: &[u8], content: Content, start: usize) {
        let (input, opcode) = (&text[start..], self.coverage.opcode);
        let len = dispatch!(self.simd, simd => match (content, self.coverage.level) {
            (Content::Code, Level::Dots) => self.mark_with(simd, Code::<false>::new(opcode), input),
            (Content::Code, _) => self.mark_with(simd, Code::<true>::new(opcode), input),
            (Content::Rows, _) => self.mark_with(simd, Rows::default(), input),
            (Content::Elements, _) => self.mark_with(simd, Elements::default(), input),
        });
        (self.content, self.start, self.end) = (content, start, start + len);
    }

    /// Marks as many whole windows as `input` has, up to a batch, and gives their length.
    #[inline(always)]
    fn mark_with<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        mut pattern: impl Pattern<N>,
        input: &[u8],
    ) -> usize {
        let windows = (input.len().saturating_sub(LOOKAHEAD) / WINDOW_LEN).min(BATCH / 8);
        let (classes, _) = self.classes.split_first_chunk_mut::<N>().expect("no pattern has more");
        for (index, needles) in self.marks.iter_mut().enumerate().take(8 * windows) {
            let Some(bytes) = input[64 * index..].first_chunk() else { break };
            prefetch_index(input, 64 * index + PREFETCH_DISTANCE);
            let block = Block { simd, bytes };
            let found = pattern.classes(block);
            for class in 0..N {
                classes[class][index] = found[class].to_bitmask();
            }
            *needles = 0;
            for needle in &self.coverage.needles {
                *needles |= needle.starts(block);
            }
        }
        for first in (0..8 * windows).step_by(8) {
            let mut bits = [Bits::splat(simd, 0); N];
            for class in 0..N {
                bits[class] = Bits::from_slice(simd, &classes[class][first..first + 8]);
            }
            let Marks { marks, ends } = pattern.next_window(bits);
            let needles = &mut self.marks[first..first + 8];
            (marks | Bits::from_slice(simd, needles)).store_slice(needles);
            ends.store_slice(&mut self.ends[first..first + 8]);
        }
        WINDOW_LEN * windows
    }
}

/// Has the CPU fetch one window of the text that comes well after the start of `input`.
#[inline(always)]
pub(crate) fn fetch_ahead(input: &[u8]) {
    (0..WINDOW_LEN).step_by(64).for_each(|at| prefetch_index(input, at + PREFETCH_DISTANCE));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that all of `routine`, many times over, is skipped, and that `notable` then is not.
    fn check(level: Level, content: Content, routine: &str, notable: &str) {
        let skipped = routine.repeat(200);
        let text = format!("{skipped}{notable}{skipped}");

        let mut coverage =
            Coverage::new(&Default::default()).watching([&b"%needle"[..]].into_iter());
        coverage.level = level;
        for simd in [fearless_simd::Level::new(), fearless_simd::Level::baseline()] {
            let mut skipper = Skipper { simd, ..Skipper::new(&coverage) };
            assert_eq!(skipper.skip(text.as_bytes(), content, 0), skipped.len(), "{notable}");
        }
    }

    #[test]
    fn compiler_output_is_skipped_up_to_a_statement_of_interest() {
        let code = "\t@!%p1 bra $L__BB0_1; // a.b \"\n$L__BB0_1:\n\n\t.loc 1 2 3\n\tld.v2.f32 {%f1, %f2}, [%rd1+-8];mov.f32 %f1, 0f3F800000;\r\n";
        for notable in [
            "mov %r, a.b;",
            ".reg .b32 %r;",
            "L:",
            "}",
            "ret\n",
            "f ($a);",
            "/* */",
            "@ p ret;",
            "$L.x:",
            "mov %r, %needle;",
            "// begin inline asm\n",
        ] {
            check(
                Level::Dots,
                Content::Code,
                &format!("call (%r), f; @ %p mov %r, %tid.x;{code}"),
                notable,
            );
        }
        for notable in
            ["mov %r, a;", "mov %r, 9x;", "mov %r, 01x;", "mov %r, $La$b;", "mov %r, é;", "@p ret;"]
        {
            check(Level::Names, Content::Code, code, notable);
        }
        for notable in
            [".b64 a\n", ".b32 $La-$Lb\n", "$La:\n", ".b8 0x1\n", ".b8 1 2\n", ".b64\n", "}"]
        {
            check(Level::Dots, Content::Rows, ".b8 1, 2 // a\n\t.b64 $L__a\r\n\n", notable);
        }
        for notable in ["a,", "9x,", "1.5,", "{", "1}"] {
            check(Level::Dots, Content::Elements, "1, -22,\n0x1F,", notable);
        }
    }
}
