use ptxfix_rewrite::{Options, Plan};

use crate::report::Reporter;
use crate::threads::Threads;

/// The parsed options that every command and the stand-ins work with.
pub(crate) struct Settings {
    /// For PTX, or for IR.
    pub planner: for<'a> fn(&'a [u8], &Options) -> Plan<'a>,
    pub options: Options,
    pub threads: Threads,
    pub reporter: Reporter,
}

impl Settings {
    pub(crate) fn plan<'a>(&self, text: &'a [u8]) -> Plan<'a> {
        self.threads.lend(text.len(), || (self.planner)(text, &self.options))
    }
}
