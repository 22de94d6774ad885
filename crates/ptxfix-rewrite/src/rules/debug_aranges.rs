//! A label at module level, and the `.debug_aranges` section that uses it, as `rustc -g` prints.

use bstr::ByteSlice;
use foldhash::HashSet;
use ptxfix_lex::Module;
use ptxfix_lex::spelling::is_name_byte;
use ptxfix_lex::syntax::{Form, Statement};

use crate::proposal::{Check, Proposal};

/// LLVM pads the table with `.b8` and a count, and no space between. A module with no function
/// has this row but no label.
const PADDING: &str = ".b84,255";

pub(super) struct DebugAranges;

impl Check for DebugAranges {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        let mut labels: HashSet<&[u8]> = HashSet::default();
        for Statement { text, form } in module.statements() {
            if let Form::Label(name) = form {
                labels.insert(name);
                proposals.push(Proposal::Remove(
                    module.span(text),
                    "a label stands outside any function or section".into(),
                ));
            }
        }
        for Statement { text, form } in module.statements() {
            let uses_label =
                || text.split(|&byte| !is_name_byte(byte)).any(|word| labels.contains(word));
            if matches!(form, Form::Section { name: b".debug_aranges", .. })
                && (uses_label() || text.contains_str(PADDING))
            {
                proposals.push(Proposal::Remove(
                    module.span(text),
                    "this `.debug_aranges` is in a form that ptxas cannot read".into(),
                ));
            }
        }
        proposals
    }
}
