//! A label at module level, and the `.debug_aranges` section that uses it, as `rustc -g` prints.

use bstr::ByteSlice;
use foldhash::HashSet;
use ptxfix_lex::spelling::is_name_byte;
use ptxfix_lex::{Directive, Outline};

use crate::fault::{Check, Fault};

/// LLVM pads the table with `.b8` and a count, and no space between. A module with no function
/// has this row but no label.
const PADDING: &str = ".b84,255";

pub(super) struct DebugAranges;

impl Check for DebugAranges {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut labels: HashSet<&[u8]> = HashSet::default();
        for directive in &outline.directives {
            if let Directive::ModuleLabel { span, name } = *directive {
                labels.insert(outline.text_at(name));
                faults.push(Fault::Blank {
                    span,
                    problem: "a label stands outside any function or section",
                });
            }
        }
        for directive in &outline.directives {
            if let Directive::Section { span, name, .. } = *directive
                && outline.text_at(name) == b".debug_aranges"
            {
                let section = outline.text_at(span);
                let uses_label =
                    section.split(|&byte| !is_name_byte(byte)).any(|word| labels.contains(word));
                if uses_label || section.contains_str(PADDING) {
                    faults.push(Fault::Blank {
                        span,
                        problem: "this `.debug_aranges` is in a form that ptxas cannot read",
                    });
                }
            }
        }
        faults
    }
}
