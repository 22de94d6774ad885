//! The vector pass, which steps over the statements that a [`Coverage`] has no use for.
//!
//! It gives no text a meaning. It marks each byte that it cannot prove to be of no interest, and
//! stops before the first marked statement, which the grammar then reads.

use fearless_simd::dispatch;

use super::coverage::{Coverage, Level};
use super::patterns::{self, Code, Elements, Marks, Rows};

/// How many blocks of 64 bytes are marked at a time.
const BATCH: usize = 32;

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
    blocks: [Marks; BATCH],
}

impl<'c> Skipper<'c> {
    pub(crate) fn new(coverage: &'c Coverage) -> Skipper<'c> {
        Skipper {
            simd: fearless_simd::Level::new(),
            coverage,
            content: Content::Code,
            start: 0,
            end: 0,
            blocks: [Marks::default(); BATCH],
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
            && self.block(at - 1).ends >> ((at - 1 - self.start) % 64) & 1 == 0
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

    fn block(&self, at: usize) -> &Marks {
        &self.blocks[(at - self.start) / 64]
    }

    /// The start of the first marked statement from `at` on, or else of the last unfinished one.
    #[inline]
    fn last_end_before_mark(&self, at: usize) -> (usize, bool) {
        let mut next = at;
        let mut ahead = u64::MAX << ((at - self.start) % 64);
        for index in (at - self.start) / 64..(self.end - self.start) / 64 {
            let marks = self.blocks[index].marks & ahead;
            let ends = self.blocks[index].ends & ahead & !marks & marks.wrapping_sub(1);
            if ends != 0 {
                next = self.start + 64 * index + (u64::BITS - ends.leading_zeros()) as usize;
            }
            if marks != 0 {
                return (next, true);
            }
            ahead = u64::MAX;
        }
        (next, false)
    }

    fn mark(&mut self, text: &[u8], content: Content, start: usize) {
        let (input, needles, blocks) = (&text[start..], &self.coverage.needles, &mut self.blocks);
        let opcode = self.coverage.opcode;
        let count = dispatch!(self.simd, simd => match (content, self.coverage.level) {
            (Content::Code, Level::Dots) => patterns::mark(simd, Code::<false>::new(opcode), input, needles, blocks),
            (Content::Code, _) => patterns::mark(simd, Code::<true>::new(opcode), input, needles, blocks),
            (Content::Rows, _) => patterns::mark(simd, Rows::default(), input, needles, blocks),
            (Content::Elements, _) => patterns::mark(simd, Elements::default(), input, needles, blocks),
        });
        (self.content, self.start, self.end) = (content, start, start + 64 * count);
    }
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
