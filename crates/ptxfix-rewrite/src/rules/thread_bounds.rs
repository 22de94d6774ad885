//! A kernel with both a required and a maximum size, of its blocks or of its clusters.

use ptxfix_lex::Module;
use ptxfix_lex::syntax::{Form, Statement, Tuning};

use crate::diagnostic::{Refusal, RefusalKind};
use crate::proposal::{Check, Proposal};

/// The directives for a required size and for a maximum, of which ptxas takes only one.
const PAIRS: [[&str; 2]; 2] = [[".reqntid", ".maxntid"], [".reqnctapercluster", ".maxclusterrank"]];

pub(super) struct ThreadBounds;

impl Check for ThreadBounds {
    fn selects(&self, statement: &Statement) -> bool {
        let has = |keyword: &&str| directives(statement, keyword).next().is_some();
        matches!(&statement.form, Form::Function(function) if function.tuning.len() > 1)
            && PAIRS.iter().any(|pair| pair.iter().all(has))
    }

    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for statement in module.statements() {
            for [required, maximum] in PAIRS {
                let Some(needed) = directives(statement, required).map(size).max() else {
                    continue;
                };
                proposals.extend(directives(statement, maximum).map(|bound| {
                    let (span, allowed) = (module.span(bound.text), size(bound));
                    if needed <= allowed {
                        return Proposal::Remove(
                            span,
                            format!("`{maximum}` stands beside `{required}`, which implies it"),
                        );
                    }
                    let message =
                        format!("`{maximum}` allows {allowed}, but `{required}` asks for {needed}");
                    let help = "remove one of the two bounds in the source";
                    Proposal::Refuse(Refusal::new(RefusalKind::Conflict, span, message, help))
                }));
            }
        }
        proposals
    }
}

fn directives<'s>(
    statement: &'s Statement,
    keyword: &'s str,
) -> impl Iterator<Item = &'s Tuning<'s>> {
    let all = match &statement.form {
        Form::Function(function) => &function.tuning[..],
        _ => &[],
    };
    all.iter().filter(move |tuning| tuning.keyword == keyword.as_bytes())
}

/// A maximum bounds only the product of the extents.
fn size(tuning: &Tuning) -> u64 {
    tuning.values.iter().fold(1, |product, &extent| product.saturating_mul(extent.into()))
}
