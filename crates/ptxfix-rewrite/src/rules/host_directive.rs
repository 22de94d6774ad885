//! Directives for the host's assembler: a `.globl` that file-scope `asm` in a host header left in
//! the module, and the hints that clang prints for some of its options.

use ptxfix_lex::Module;
use ptxfix_lex::syntax::{Form, Statement};

use crate::diagnostic::Printable;
use crate::proposal::{Check, Proposal};

pub(super) struct HostDirective;

impl Check for HostDirective {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let removal = |statement: &Statement| {
            let Form::HostDirective(keyword) = statement.form else { return None };
            let problem =
                format!("`{}` is a directive for the host's assembler", Printable(keyword));
            Some(Proposal::Remove(module.span(statement.text), problem))
        };
        module.statements().iter().filter_map(removal).collect()
    }
}
