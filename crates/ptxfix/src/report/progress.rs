//! The progress bar of a batch.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use super::Verbosity;

/// A batch is long if it has this many files, or has taken this long.
const MANY_FILES: usize = 1000;
const LONG: Duration = Duration::from_millis(200);

/// A bar that appears only on a terminal, and only for a long batch.
pub(crate) struct Progress {
    total: usize,
    done: usize,
    /// When the batch started, if a bar may appear.
    start: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(total: usize, verbosity: Verbosity) -> Progress {
        let may_appear = total > 1 && verbosity > Verbosity::Quiet && io::stderr().is_terminal();
        Progress { total, done: 0, start: may_appear.then(Instant::now), bar: None }
    }

    pub(crate) fn advance(&mut self) {
        self.done += 1;
        if self.start.is_some_and(|start| self.total >= MANY_FILES || start.elapsed() >= LONG) {
            let new = || ProgressBar::new(self.total as u64).with_finish(ProgressFinish::AndClear);
            self.bar.get_or_insert_with(new).set_position(self.done as u64);
        }
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    /// Takes the bar away while `print` runs.
    pub(crate) fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
