//! `table-4` in an initializer, where ptxas takes only `table+-4`.

use ptxfix_lex::syntax::Statement;
use ptxfix_lex::{Module, Use, Uses};

use crate::diagnostic::{Refusal, RefusalKind};
use crate::proposal::{Check, Proposal, Removed, Repair};
use crate::ptx::address::{Address, Truncations};

pub(super) struct NegativeOffset;

impl Check for NegativeOffset {
    fn selects(&self, statement: &Statement) -> bool {
        Truncations::selects(statement)
    }

    fn in_uses(&self, module: &Module, uses: &Uses, _removed: &Removed) -> Vec<Proposal> {
        let truncations = Truncations::of(module);
        let proposal = |found: &Use| {
            let Address { sign, groups } = Address::at(module, found)?;
            match truncations.around(found.span) {
                Some(span) if sign == b"-" || !groups.is_empty() => {
                    let message =
                        "this `-1` could be an offset, or LLVM's way to shorten an address";
                    let help = "the text does not say which; store the whole address in the source";
                    Some(Proposal::Refuse(Refusal::new(
                        RefusalKind::Ambiguous,
                        span,
                        message,
                        help,
                    )))
                }
                _ => (sign == b"-").then(|| {
                    Repair::replace(
                        module.span(sign),
                        "+-",
                        "an initializer subtracts from an address",
                    )
                    .into()
                }),
            }
        };
        uses.iter().filter_map(proposal).collect()
    }
}
