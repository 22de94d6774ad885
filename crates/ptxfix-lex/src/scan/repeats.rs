//! Compilers print `.param .b64 param0;` and the like anew for every call and every function.
//! A statement that adds no name and no site adds nothing when it comes again.

use super::{MAX_DEPTH, Scanner};
use crate::vector;

/// Longer statements seldom come twice.
const MAX_LEN: usize = 128;

/// Few enough to stay in the cache.
const MAX_COUNT: usize = 2048;

impl<'a> Scanner<'a> {
    /// [`Scanner::statement`] for a directive in a body, unless the same text has been read in vain.
    pub(super) fn unless_repeated(&mut self, input: &'a [u8]) -> &'a [u8] {
        // Where a string ends can depend on the text after the statement.
        let len = vector::find_any(&input[..input.len().min(MAX_LEN)], *b";\"");
        // A prototype opens a scope, which can be one too many.
        if input.get(len) != Some(&b';') || self.blocks.depth() == MAX_DEPTH {
            return self.statement(input);
        }
        let (statement, after) = input.split_at(len + 1);
        if self.in_vain.contains(statement) {
            return after;
        }
        let before = self.traces();
        let rest = self.statement(input);
        if rest.len() == after.len() && self.traces() == before {
            if self.in_vain.len() == MAX_COUNT {
                self.in_vain.clear();
            }
            self.in_vain.insert(statement);
        }
        rest
    }

    /// All that a statement can leave behind, but for names set aside, whose repeats say nothing new.
    fn traces(&self) -> [usize; 4] {
        let chunk = &self.chunk;
        [chunk.declarations.len(), chunk.sites.len(), chunk.directives.len(), self.blocks.depth()]
    }
}
