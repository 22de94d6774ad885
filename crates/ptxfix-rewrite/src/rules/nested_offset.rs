//! `(table+4)+8` in an initializer, where ptxas takes no parentheses around an address.

use ptxfix_lex::syntax::Statement;
use ptxfix_lex::{Module, Span, Use, Uses};

use crate::proposal::{Check, Proposal, Removed, Repair};
use crate::ptx::address::{Address, Truncations};

pub(super) struct NestedOffset;

impl Check for NestedOffset {
    fn selects(&self, statement: &Statement) -> bool {
        Truncations::selects(statement)
    }

    fn in_uses(&self, module: &Module, uses: &Uses, _removed: &Removed) -> Vec<Proposal> {
        let truncations = Truncations::of(module);
        let repair = |found: &Use| {
            let groups = Address::at(module, found)?.groups;
            let &[open, close] =
                groups.last().filter(|_| truncations.around(found.span).is_none())?;
            let edits = groups.iter().flatten().map(|&span| (span, Vec::new())).collect();
            let problem = "an address and its offset stand in parentheses";
            let span = Span { end: close.end, ..open };
            Some(Repair::new(span, problem, "they are dropped", edits).into())
        };
        uses.iter().filter_map(repair).collect()
    }
}
