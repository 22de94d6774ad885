//! A name that ptxas keeps for itself: `WARP_SZ`, `function_name`, `A7`, `%tid`.

use ptxfix_lex::{Name, Names};

use crate::builtins::Builtin;
use crate::fault::{Check, Renaming, Sharing};
use crate::made_up::LABELS;

pub(super) struct ReservedName;

impl Check for ReservedName {
    fn in_name(&self, name: &Name, _names: &Names) -> Option<Renaming> {
        // Anything but a keyword can be hidden by a register, a parameter or a variable.
        let inner = match name.range {
            _ if Builtin::named(name)?.is_keyword() => name.inner,
            Some(_) => return None,
            None => name.inner.intersection(LABELS),
        };
        Some(Renaming { symbol: true, inner, sharing: Sharing::Same })
    }
}
