//! Switches for tests, which compare the answers with and without shortcuts and cuts.

use std::cell::Cell;

/// How the calling thread scans.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strategy {
    /// Take every statement through the grammar, and record every name.
    pub skips_nothing: bool,
    /// Cut the text wherever that is possible, into chunks of about this many bytes.
    pub chunk_len: Option<usize>,
}

thread_local!(pub(super) static STRATEGY: Cell<Strategy> = Cell::default());

impl Strategy {
    /// Runs `job` under this strategy.
    pub fn run<R>(self, job: impl FnOnce() -> R) -> R {
        let before = STRATEGY.replace(self);
        let result = job();
        STRATEGY.set(before);
        result
    }
}
