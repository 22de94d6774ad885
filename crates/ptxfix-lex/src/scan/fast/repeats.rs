//! Compilers print `.param .b64 param0;` and the like anew for every call and every function.
//! If such a statement recorded nothing the first time, it need not be read again.

use foldhash::HashSet;

use super::coverage::{Coverage, Level};
use crate::bytes::find_any;

/// Longer statements seldom come twice.
const MAX_LEN: usize = 128;

/// Few enough to stay in the cache.
const MAX_COUNT: usize = 2048;

/// The statements that were read and recorded nothing.
#[derive(Default)]
pub(crate) struct Repeats<'a>(HashSet<&'a [u8]>);

impl<'a> Repeats<'a> {
    /// The start of `input` up to a `;`, if that is all that the statement there depends on.
    #[inline]
    pub(crate) fn candidate(input: &'a [u8], coverage: &Coverage) -> Option<&'a [u8]> {
        // Where a string ends can depend on the text after the statement.
        let len = find_any(&input[..input.len().min(MAX_LEN)], *b";\"");
        (input.get(len) == Some(&b';') && coverage.level < Level::Everything)
            .then(|| &input[..=len])
    }

    #[inline]
    pub(crate) fn contains(&self, statement: &[u8]) -> bool {
        self.0.contains(statement)
    }

    pub(crate) fn insert(&mut self, statement: &'a [u8]) {
        if self.0.len() == MAX_COUNT {
            self.0.clear();
        }
        self.0.insert(statement);
    }
}
