//! `.file 1 "directory" "name"` from llc 14, and `\"` in a file name: ptxas knows no escapes.

use ptxfix_lex::{Directive, Outline, Span};

use crate::fault::{Check, Fault, TextEdit, line_ends};

pub(super) struct FileDirective;

impl Check for FileDirective {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let mut faults = Vec::new();
        for directive in &outline.directives {
            let &Directive::File { directory, name } = directive else { continue };
            if let Some(directory) = directory {
                let span = Span { start: directory.start, end: name.end };
                let edits = join(outline, directory, name);
                faults.push(Fault::replace(
                    span,
                    "`.file` has a directory and a name",
                    "they are joined",
                    edits,
                ));
            }
            let edits: Vec<TextEdit> = directory
                .into_iter()
                .chain([name])
                .flat_map(|string| quotes(outline, string))
                .collect();
            if let Some(&(first, _)) = edits.first() {
                faults.push(Fault::replace(
                    first,
                    "a file name has an escaped quote",
                    "it becomes `\\042`",
                    edits,
                ));
            }
        }
        faults
    }
}

fn join(outline: &Outline, directory: Span, name: Span) -> Vec<TextEdit> {
    let is_absolute = matches!(outline.text_at(name), [_, b'/', ..] | [_, b'\\', b'\\', ..] | [_, b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
    let (from, separator) = match outline.text_at(directory) {
        _ if is_absolute => (directory.start + 1, ""),
        [_, _] | [.., b'/' | b'\\', _] => (directory.end - 1, ""),
        _ => (directory.end - 1, "/"),
    };
    let seam = Span { start: from, end: name.start + 1 };
    let mut edits = vec![(seam, separator.into())];
    // Line ends between the strings move behind them, so that line numbers stay.
    let line_ends = line_ends(outline.text_at(seam));
    if !line_ends.is_empty() {
        edits.push((Span { start: name.end, end: name.end }, line_ends));
    }
    edits
}

/// A quote inside a string is there only because it is escaped.
fn quotes(outline: &Outline, string: Span) -> Vec<TextEdit> {
    let start = string.start as usize;
    let inside = memchr::memchr_iter(b'"', &outline.text[start..string.end as usize - 1]).skip(1);
    inside.map(|at| (Span::new(start + at - 1, start + at + 1), b"\\042".to_vec())).collect()
}
