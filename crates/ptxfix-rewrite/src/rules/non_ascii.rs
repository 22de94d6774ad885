//! A byte order mark, and bytes above 0x7F in comments, `#` lines and file names.

use ptxfix_lex::syntax::{Form, Statement};
use ptxfix_lex::{BOM, Module, Span};

use crate::proposal::{Check, Edit, Proposal, Repair};

pub(super) struct NonAscii;

impl Check for NonAscii {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let span = Span::new(0, BOM.len());
        let mark = module.text().starts_with(BOM).then(|| {
            Repair::new(
                span,
                "the file starts with a byte order mark",
                "it is dropped",
                vec![(span, Vec::new())],
            )
        });
        let in_statement = |statement: &Statement| {
            match statement.form {
            Form::Comment => escape(module, "a comment", [statement.text]),
            Form::File { directory, name } => Some(
                escape(module, "a file name", directory.into_iter().chain([name]))?
                    .with_warning("ptxas does not decode the escapes in this path, so debuggers may not find the file"),
            ),
            _ => None,
        }
        };
        mark.into_iter()
            .chain(module.statements().iter().filter_map(in_statement))
            .map(Proposal::from)
            .collect()
    }
}

/// One edit for each run of non-ASCII bytes, so that a rename in the same comment can take its place.
fn escape<'a>(
    module: &Module,
    what: &str,
    texts: impl IntoIterator<Item = &'a [u8]>,
) -> Option<Repair> {
    let runs =
        texts.into_iter().flat_map(|text| text.split(u8::is_ascii)).filter(|run| !run.is_empty());
    let octal = |byte: &u8| [b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)];
    let edits: Vec<Edit> =
        runs.map(|run| (module.span(run), run.iter().flat_map(octal).collect())).collect();
    let &(first, _) = edits.first()?;
    Some(Repair::new(
        first,
        format!("{what} has bytes that are not ASCII"),
        "they become octal escapes",
        edits,
    ))
}
