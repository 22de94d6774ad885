//! A `.globl` that file-scope `asm` in a host header left in the module.

use ptxfix_lex::{Directive, Outline};

use crate::fault::{Check, Fault};

pub(super) struct HostDirective;

impl Check for HostDirective {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let fault = |directive: &Directive| match *directive {
            Directive::Globl(span) => Some(Fault::Blank {
                span,
                problem: "`.globl` is a directive for the host's assembler",
            }),
            _ => None,
        };
        outline.directives.iter().filter_map(fault).collect()
    }
}
