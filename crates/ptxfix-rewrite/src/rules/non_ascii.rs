//! A byte order mark, and bytes above 0x7F in comments, `#` lines and file names.

use ptxfix_lex::{BOM, Directive, Outline, Span};

use crate::Concern;
use crate::fault::{Check, Fault, TextEdit};

pub(super) struct NonAscii;

impl Check for NonAscii {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let mut faults = Vec::new();
        if outline.text.starts_with(BOM) {
            let span = Span::new(0, BOM.len());
            faults.push(Fault::replace(
                span,
                "the file starts with a byte order mark",
                "it is dropped",
                vec![(span, Vec::new())],
            ));
        }
        for directive in &outline.directives {
            let (problem, edits) = match *directive {
                Directive::NonAsciiComment(span) => {
                    ("a comment has bytes that are not ASCII", escapes(outline, span))
                }
                Directive::File { directory, name } => {
                    let strings = directory.into_iter().chain([name]);
                    (
                        "a file name has bytes that are not ASCII",
                        strings.flat_map(|span| escapes(outline, span)).collect(),
                    )
                }
                _ => continue,
            };
            let Some(&(first, _)) = edits.first() else { continue };
            if matches!(directive, Directive::File { .. }) {
                faults.push(Fault::Warn(first, Concern::EscapedPath));
            }
            faults.push(Fault::replace(first, problem, "they become octal escapes", edits));
        }
        faults
    }
}

/// One edit for each run of non-ASCII bytes, so that a rename in the same comment can take its place.
fn escapes(outline: &Outline, span: Span) -> Vec<TextEdit> {
    let runs = outline.text_at(span).split(u8::is_ascii).filter(|run| !run.is_empty());
    let octal = |byte: &u8| [b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)];
    runs.map(|run| (Span::of(run, outline.text), run.iter().flat_map(octal).collect())).collect()
}
