//! The `full` format: a diagnostic with the line that it is about.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use bstr::ByteSlice;
use ptxfix_rewrite::{Position, Printable};

use super::{Diagnostic, Level, Module};

/// How many bytes of a line are shown before and after the place, and of the place itself.
const MARGIN: usize = 40;
const MAX_MARKED: usize = 100;

pub(super) fn write(
    out: &mut Vec<u8>,
    module: Module,
    diagnostic: &Diagnostic,
    at: Position,
    is_coloured: bool,
) -> io::Result<()> {
    let level = match diagnostic.level() {
        Level::Warning => annotate_snippets::Level::WARNING,
        Level::Finding | Level::Error => annotate_snippets::Level::ERROR,
    };
    let mut title = level.primary_title(diagnostic.title().to_string());
    if let Some(rule) = diagnostic.rule() {
        title = title.id(rule);
    }
    let path = Printable(module.name).to_string();
    let mut shown_column = at.column;
    let mut group = match diagnostic.span() {
        None => Group::with_title(title).element(Origin::path(path)),
        Some(span) => {
            let (line, marked) = excerpt(module.text(), span);
            shown_column = line[..marked.start].chars().count() + 1;
            let label = match diagnostic {
                Diagnostic::Finding(finding) => Some(finding.repair().to_string()),
                _ => None,
            };
            let annotation = AnnotationKind::Primary.span(marked).label(label);
            title.element(
                Snippet::source(line).path(path).line_start(at.line).annotation(annotation),
            )
        }
    };
    if let Some(help) = diagnostic.help() {
        group = group.element(annotate_snippets::Level::HELP.message(help));
    }
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // The excerpt is short already, and the renderer is not to cut it again.
    let mut text = renderer.term_width(1 << 16).render(&[group]);
    if shown_column != at.column {
        // The renderer counts within the excerpt.
        text = text.replacen(&format!(":{shown_column}\n"), &format!(":{}\n", at.column), 1);
    }
    writeln!(out, "{text}\n")
}

/// The printable text around `span` within its first line, and where `span` lies in that.
fn excerpt(text: &[u8], span: Range<usize>) -> (String, Range<usize>) {
    let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
    // A cut moves on to the start of a character.
    let cut = |at: usize| {
        let at = at.min(text.len());
        at + text[at..].iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count()
    };
    let from = cut(span.start.saturating_sub(MARGIN + 4)).min(span.start);
    let before = text[from..span.start].rsplit(is_line_end).next().unwrap_or_default();
    let marked_end = cut(span.end.min(span.start + MAX_MARKED));
    let rest = text[span.start..cut(marked_end + MARGIN + 1)]
        .split(is_line_end)
        .next()
        .unwrap_or_default();
    let (marked, after) = rest.split_at(rest.len().min(marked_end - span.start));

    let show = |part: &[u8]| Printable(&part.replace("\t", " ")).to_string();
    let ellipsis = |part: &[u8]| if part.len() > MARGIN { "..." } else { "" };
    let mut line = format!("{}{}", ellipsis(before), show(before));
    let start = line.len();
    line += &show(marked);
    let marked = start..line.len();
    (line + &show(after) + ellipsis(after), marked)
}
