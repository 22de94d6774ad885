//! `.target ..., debug`, with which ptxas will not optimize.

use ptxfix_lex::{Directive, Outline};

use crate::fault::{Check, Fault};

pub(super) struct DebugTarget;

impl Check for DebugTarget {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let fault = |directive: &Directive| match *directive {
            Directive::DebugTarget(span) => {
                Some(Fault::Blank { span, problem: "the `debug` target forbids `ptxas -O`" })
            }
            _ => None,
        };
        outline.directives.iter().filter_map(fault).collect()
    }
}
