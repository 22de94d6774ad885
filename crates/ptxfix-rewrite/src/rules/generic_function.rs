//! `generic(f)` of a function, a kernel or an alias. Only variables have two kinds of address.

use ptxfix_lex::{Module, Role, Span, Use, Uses};

use crate::proposal::{Check, Proposal, Removed, Repair};
use crate::ptx::address::generic_around;

pub(super) struct GenericFunction;

impl Check for GenericFunction {
    fn in_uses(&self, module: &Module, uses: &Uses, _removed: &Removed) -> Vec<Proposal> {
        let is_function = |found: &&Use| {
            found.role == Role::Wrapped
                && found.local.is_none()
                && found.name.is_some_and(|id| module[id].is_function())
        };
        let repair = |[open, close]: [Span; 2]| {
            let edits = vec![(open, Vec::new()), (close, Vec::new())];
            let span = Span { end: close.end, ..open };
            Repair::new(span, "`generic` is applied to a function", "it is dropped", edits).into()
        };
        let wrappers =
            uses.iter().filter(is_function).filter_map(|found| generic_around(module, found));
        wrappers.map(repair).collect()
    }
}
