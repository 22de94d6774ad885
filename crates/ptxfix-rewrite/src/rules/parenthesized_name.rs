//! `($name)` as a value. llc 14 and earlier print every name that starts with `$` so.

use std::collections::BTreeMap;

use ptxfix_lex::{MAX_DEPTH, Outline, Role, Span};

use crate::fault::{Check, Fault, TextEdit, Uses, set_apart};
use crate::{Printable, Reason};

pub(super) struct ParenthesizedName;

impl Check for ParenthesizedName {
    fn in_uses(&self, outline: &Outline, uses: &Uses) -> Vec<Fault> {
        let mut places: BTreeMap<&[u8], Vec<Span>> = BTreeMap::new();
        let pairs: Vec<Span> = uses
            .iter()
            .filter(|found| found.role == Role::Parenthesized)
            .map(|found| found.span)
            .collect();
        for nested in pairs.chunk_by(|outer, inner| outer.contains(*inner)) {
            if nested.len() > MAX_DEPTH {
                let what = "the depth of parentheses around a name";
                return vec![Fault::Refuse(nested[0], Reason::Limit { what, limit: MAX_DEPTH })];
            }
            let innermost = outline.text_at(nested[nested.len() - 1]);
            places
                .entry(innermost[1..innermost.len() - 1].trim_ascii())
                .or_default()
                .extend(nested);
        }
        let fault = |(name, spans): (&[u8], Vec<Span>)| Fault::Replace {
            span: spans[0],
            problem: format!(
                "`{}` stands in parentheses, where ptxas takes no name",
                Printable(name)
            ),
            repair: format!(
                "they are dropped, in {} place{}",
                spans.len(),
                if spans.len() == 1 { "" } else { "s" }
            ),
            edits: spans.iter().flat_map(|&span| drop_parentheses(outline.text, span)).collect(),
        };
        places.into_iter().map(fault).collect()
    }
}

fn drop_parentheses(text: &[u8], span: Span) -> [TextEdit; 2] {
    let open = Span { end: span.start + 1, ..span };
    [(open, set_apart(text, open, b"")), (Span { start: span.end - 1, ..span }, Vec::new())]
}
