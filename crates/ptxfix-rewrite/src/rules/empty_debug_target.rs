//! `.target ..., debug` in a module that has no section for a debugger to read.

use ptxfix_lex::syntax::{Form, Statement};
use ptxfix_lex::{Module, Uses};

use crate::proposal::{Check, Proposal, Removed};
use crate::ptx::header;

pub(super) struct EmptyDebugTarget;

impl Check for EmptyDebugTarget {
    /// It is asked this late because another rule may remove the only section.
    fn in_uses(&self, module: &Module, _uses: &Uses, removed: &Removed) -> Vec<Proposal> {
        let is_section = |statement: &Statement| {
            matches!(statement.form, Form::Section { .. } | Form::Dwarf(_))
                && !removed.contains(module.span(statement.text))
        };
        if module.statements().iter().any(is_section) {
            return Vec::new();
        }
        let problem = "the target is `debug`, but the module has no debug section";
        header::debug_targets(module).map(|span| Proposal::Remove(span, problem.into())).collect()
    }
}
