//! Compilers print `.param .b64 param0;` and the like anew for every call and every function.
//! If such a statement recorded nothing the first time, it need not be read again.

use foldhash::HashSet;

use super::coverage::{Coverage, Level};
use crate::bytes::find_any;
use crate::grammar::token::skip_space;

/// Few enough to stay in the cache.
const MAX_COUNT: usize = 2048;

/// Longer statements seldom come twice.
const MAX_LEN: usize = size_of::<Text>();

/// A statement, filled up with zeros.
type Text = [u128; 3];

/// The statements that were read and recorded nothing.
pub(crate) struct Repeats {
    known: HashSet<Text>,
    is_on: bool,
}

impl Repeats {
    pub(crate) fn new(coverage: &Coverage) -> Repeats {
        Repeats { known: HashSet::default(), is_on: coverage.level < Level::Everything }
    }

    /// Steps over the known statements that `input` starts with, and the space between them.
    #[inline]
    pub(crate) fn skip<'a>(&self, mut input: &'a [u8]) -> &'a [u8] {
        while let next @ [b'.', ..] = skip_space(input)
            && let Some((_, len)) =
                up_to_semicolon(next).filter(|(text, _)| self.known.contains(text))
        {
            input = &next[len..];
        }
        input
    }

    /// Notes that the first `len` bytes of `input` are a statement that recorded nothing.
    pub(crate) fn insert(&mut self, input: &[u8], len: usize) {
        if let Some((text, _)) = up_to_semicolon(input).filter(|&(_, own)| own == len && self.is_on)
        {
            if self.known.len() == MAX_COUNT {
                self.known.clear();
            }
            self.known.insert(text);
        }
    }
}

/// The start of `input` and its length, if that is all that the statement there depends on.
#[inline(always)]
fn up_to_semicolon(input: &[u8]) -> Option<(Text, usize)> {
    const KEPT: [[u8; MAX_LEN]; 2] = [[0xFF; MAX_LEN], [0; MAX_LEN]];
    let start = input.first_chunk::<MAX_LEN>()?;
    // Where a string ends can depend on the text after the statement.
    let len = 1 + find_any(start, *b";\"");
    let mask = KEPT.as_flattened()[MAX_LEN.checked_sub(len)?..].as_chunks().0;
    let part = |index: usize| {
        u128::from_ne_bytes(start.as_chunks().0[index]) & u128::from_ne_bytes(mask[index])
    };
    (start[len - 1] == b';').then(|| (std::array::from_fn(part), len))
}
