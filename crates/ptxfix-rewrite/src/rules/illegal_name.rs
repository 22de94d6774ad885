//! A declared name outside PTX's grammar: `a.b`, `9lives`, `"a-b"`.

use ptxfix_lex::syntax::Linkage;
use ptxfix_lex::{Module, NameId};

use crate::diagnostic::Printable;
use crate::proposal::{Check, Proposal, Renaming, Sharing};

pub(super) struct IllegalName;

impl Check for IllegalName {
    /// llc prints a call to an intrinsic that it does not know as a call to an external function.
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let externs = module.names().filter(|(_, name)| {
            !name.is_legal && name.symbol.is_some_and(|symbol| symbol.linkage == Linkage::Extern)
        });
        let intrinsics: Vec<NameId> = externs
            .filter(|(_, name)| name.spelling.starts_with(b"llvm."))
            .map(|(id, _)| id)
            .collect();
        let declarations = module
            .declarations_of(&intrinsics)
            .into_iter()
            .filter(|(_, found)| found.local.is_none());
        declarations
            .map(|(id, found)| {
                let name = Printable(&module[id].spelling);
                Proposal::Warn(found.span, format!("`{name}` is an intrinsic that llc did not know; it is renamed, but nothing is likely to define it"))
            })
            .collect()
    }

    fn renamings(&self, module: &Module) -> Vec<Renaming> {
        let illegal = module.names().filter(|(_, name)| !name.is_legal);
        illegal
            .map(|(id, name)| Renaming {
                name: id,
                symbol: true,
                locals: name.locals,
                sharing: Sharing::Same,
            })
            .collect()
    }
}
