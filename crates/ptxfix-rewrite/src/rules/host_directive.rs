//! A `.globl` that file-scope `asm` in a host header left in the module.

use ptxfix_lex::Module;
use ptxfix_lex::syntax::Form;

use crate::proposal::{Check, Proposal};

pub(super) struct HostDirective;

impl Check for HostDirective {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let globls = module.statements().iter().filter(|statement| statement.form == Form::Globl);
        globls
            .map(|globl| {
                Proposal::Remove(
                    module.span(globl.text),
                    "`.globl` is a directive for the host's assembler",
                )
            })
            .collect()
    }
}
