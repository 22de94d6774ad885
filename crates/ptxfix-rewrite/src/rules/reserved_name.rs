//! A name that ptxas keeps for itself: `WARP_SZ`, `function_name`, `A7`, `%tid`.

use ptxfix_lex::Outline;

use crate::builtins::Builtin;
use crate::fault::{Check, Fault, Sharing};
use crate::made_up::LABELS;

pub(super) struct ReservedName;

impl Check for ReservedName {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (id, name) in outline.names.iter() {
            let Some(builtin) = Builtin::named(name) else { continue };
            // Anything but a keyword can be hidden by a register, a parameter or a variable.
            let kinds = match name.range {
                _ if builtin.is_keyword() => name.inner,
                Some(_) => continue,
                None => name.inner.intersection(LABELS),
            };
            faults.extend(name.symbol.map(|_| Fault::RenameSymbol(id)));
            if !kinds.is_empty() {
                faults.push(Fault::RenameInner { name: id, kinds, sharing: Sharing::Same });
            }
        }
        faults
    }
}
