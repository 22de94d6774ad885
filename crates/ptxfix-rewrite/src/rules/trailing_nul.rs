//! A NUL at the end. ptxas 13 rejects it, but `cuModuleLoadData` needs it.

use ptxfix_lex::{Outline, Span};

use crate::fault::{Check, Fault};

pub(super) struct TrailingNul;

impl Check for TrailingNul {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        // A module with text after its first NUL has been refused.
        let Some(first) = outline.first_nul else { return Vec::new() };
        let runs = outline.text[first..].split(|&byte| byte != 0).filter(|run| !run.is_empty());
        let edits = runs.map(|run| (Span::of(run, outline.text), Vec::new())).collect();
        vec![Fault::replace(
            Span::new(first, first + 1),
            "the module ends in a NUL byte",
            "it is dropped",
            edits,
        )]
    }
}
