//! `($name)` as a value. llc 14 and earlier print every name that starts with `$` so.

use std::collections::BTreeMap;

use ptxfix_lex::{MAX_DEPTH, Module, Role, Span, Uses};

use crate::diagnostic::{Printable, Refusal, plural};
use crate::patch::in_place_of;
use crate::proposal::{Check, Edit, Proposal, Removed, Repair};

pub(super) struct ParenthesizedName;

impl Check for ParenthesizedName {
    fn in_uses(&self, module: &Module, uses: &Uses, _removed: &Removed) -> Vec<Proposal> {
        let pairs: Vec<Span> = uses
            .iter()
            .filter(|found| found.role == Role::Parenthesized)
            .map(|found| found.span)
            .collect();
        let mut places: BTreeMap<&[u8], Vec<Span>> = BTreeMap::new();
        for nested in pairs.chunk_by(|outer, inner| outer.contains(*inner)) {
            if nested.len() > MAX_DEPTH {
                let what = "the depth of parentheses around a name";
                return vec![Proposal::Refuse(Refusal::beyond_limit(nested[0], what, MAX_DEPTH))];
            }
            let innermost = module.text_at(nested[nested.len() - 1]);
            places
                .entry(innermost[1..innermost.len() - 1].trim_ascii())
                .or_default()
                .extend(nested);
        }
        let repair = |(name, spans): (&[u8], Vec<Span>)| {
            let problem =
                format!("`{}` stands in parentheses, where ptxas takes no name", Printable(name));
            let repair = format!("they are dropped, in {}", plural(spans.len(), "place"));
            let edits =
                spans.iter().flat_map(|&span| drop_parentheses(module.text(), span)).collect();
            Repair::new(spans[0], problem, repair, edits).into()
        };
        places.into_iter().map(repair).collect()
    }
}

fn drop_parentheses(text: &[u8], span: Span) -> [Edit; 2] {
    let open = Span { end: span.start + 1, ..span };
    [(open, in_place_of(text, open, b"")), (Span { start: span.end - 1, ..span }, Vec::new())]
}
