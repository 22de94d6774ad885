//! A NUL at the end. ptxas 13 rejects it, but `cuModuleLoadData` needs it.

use ptxfix_lex::{Module, Span};

use crate::proposal::{Check, Proposal, Repair};

pub(super) struct TrailingNul;

impl Check for TrailingNul {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        // A module with text after its first NUL has been refused.
        let Some(first) = module.first_nul() else { return Vec::new() };
        let runs = module.text()[first..].split(|&byte| byte != 0).filter(|run| !run.is_empty());
        let edits = runs.map(|run| (module.span(run), Vec::new())).collect();
        vec![
            Repair::new(
                Span::new(first, first + 1),
                "the module ends in a NUL byte",
                "it is dropped",
                edits,
            )
            .into(),
        ]
    }
}
