//! A declared name outside PTX's grammar: `a.b`, `9lives`, `"a-b"`.

use ptxfix_lex::Module;
use ptxfix_lex::syntax::Linkage;

use crate::diagnostic::Printable;
use crate::proposal::{Check, Proposal, Renaming, Sharing};

pub(super) struct IllegalName;

impl Check for IllegalName {
    /// llc prints a call to an intrinsic that it does not know as a call to an external function.
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let intrinsics = module.pick_names(|id, name| {
            let is_extern = name.symbol.is_some_and(|symbol| symbol.linkage == Linkage::Extern);
            (!name.is_legal && is_extern && name.spelling.starts_with(b"llvm.")).then_some(id)
        });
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
        module.pick_names(|id, name| {
            (!name.is_legal).then_some(Renaming {
                name: id,
                symbol: true,
                locals: name.locals,
                sharing: Sharing::Same,
            })
        })
    }
}
