//! `.file 1 "directory" "name"` from llc and clang, and `\"` in a file name: ptxas knows no escapes.

use ptxfix_lex::syntax::Form;
use ptxfix_lex::{Module, Span};

use crate::patch::line_ends;
use crate::proposal::{Check, Edit, Proposal, Repair};

pub(super) struct FileDirective;

impl Check for FileDirective {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let mut repairs = Vec::new();
        for statement in module.statements() {
            let Form::File { directory, name } = statement.form else { continue };
            if let Some(directory) = directory {
                let span = Span { start: module.span(directory).start, ..module.span(name) };
                let edits = join(module, directory, name);
                repairs.push(Repair::new(
                    span,
                    "`.file` has a directory and a name",
                    "they are joined",
                    edits,
                ));
            }
            let edits: Vec<Edit> = directory
                .into_iter()
                .chain([name])
                .flat_map(|string| quotes(module, string))
                .collect();
            if let Some(&(first, _)) = edits.first() {
                repairs.push(Repair::new(
                    first,
                    "a file name has an escaped quote",
                    "it becomes `\\042`",
                    edits,
                ));
            }
        }
        repairs.into_iter().map(Proposal::from).collect()
    }
}

fn join(module: &Module, directory: &[u8], name: &[u8]) -> Vec<Edit> {
    let is_absolute = matches!(name, [_, b'/', ..] | [_, b'\\', b'\\', ..] | [_, b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
    let (first, second) = (module.span(directory), module.span(name));
    let (from, separator) = match directory {
        _ if is_absolute => (first.start + 1, ""),
        [_, _] | [.., b'/' | b'\\', _] => (first.end - 1, ""),
        _ => (first.end - 1, "/"),
    };
    let seam = Span { start: from, end: second.start + 1 };
    // Line ends between the strings move behind them, so that line numbers stay.
    vec![(seam, separator.into()), (second.after(), line_ends(module.text_at(seam)))]
}

/// A quote inside a string is there only because it is escaped.
fn quotes(module: &Module, string: &[u8]) -> Vec<Edit> {
    let inside = memchr::memchr_iter(b'"', &string[..string.len() - 1]).skip(1);
    inside.map(|at| (module.span(&string[at - 1..=at]), b"\\042".to_vec())).collect()
}
