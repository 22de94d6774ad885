use ptxfix_rewrite::Options;

use crate::report::Reporter;
use crate::threads::Threads;

/// What the options come to, in every mode and in the stand-in.
pub(crate) struct Settings {
    pub options: Options,
    pub threads: Threads,
    pub reporter: Reporter,
}
