//! `.target ..., debug`, with which ptxas will not optimize.

use ptxfix_lex::Module;

use crate::proposal::{Check, Proposal};
use crate::ptx::header;

pub(super) struct DebugTarget;

impl Check for DebugTarget {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        header::debug_targets(module)
            .map(|span| Proposal::Remove(span, "the `debug` target forbids `ptxas -O`".into()))
            .collect()
    }
}
