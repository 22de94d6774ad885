use ptxfix_rewrite::Options;

use crate::report::Reporter;
use crate::threads::Threads;

/// The parsed options that every command and the stand-ins work with.
pub(crate) struct Settings {
    pub options: Options,
    pub threads: Threads,
    pub reporter: Reporter,
}
