//! A name that ptxas keeps for itself: `WARP_SZ`, `function_name`, `A7`, `%tid`.

mod hidden_vector;

use ptxfix_lex::{Local, Module, Name, NameId};

use crate::proposal::{Check, Proposal, Renaming, Sharing};
use crate::ptx::reserved::Builtin;

pub(super) struct ReservedName;

impl Check for ReservedName {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        hidden_vector::scalars(module)
    }

    fn renamings(&self, module: &Module) -> Vec<Renaming> {
        let renaming = |id: NameId, name: &Name| {
            // Anything but a keyword can be hidden by a register, a parameter or a variable.
            let locals = match name.range {
                _ if Builtin::named(name)?.is_keyword() => name.locals,
                Some(_) => return None,
                None => name.locals & Local::LABELS,
            };
            Some(Renaming { name: id, symbol: true, locals, sharing: Sharing::Same })
        };
        module.pick_names(renaming)
    }

    fn fault_of_name(&self) -> &'static str {
        "has a name that ptxas reserves"
    }
}
