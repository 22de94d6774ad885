//! `--strip-debug`

use bstr::ByteSlice;
use ptxfix_lex::syntax::{Form, SOURCE_SECTION, Statement};
use ptxfix_lex::{Module, Span, first_token, parallel};

use crate::diagnostic::plural;
use crate::proposal::{Check, Edit, Proposal, Repair, blank};
use crate::ptx::header;

pub(crate) struct StripDebug;

impl Check for StripDebug {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let statements = module.statements().iter().filter(|statement| is_debug_data(statement));
        let mut spans = module.locations();
        spans.extend(
            statements
                .map(|statement| module.span(statement.text))
                .chain(header::debug_targets(module)),
        );
        spans.sort();
        let Some(&first) = spans.first() else { return Vec::new() };
        let repair = format!("it is removed, in {}", plural(spans.len(), "place"));

        let last_lines = take_last_lines(module, &mut spans);
        let mut edits = parallel::map_indexes(spans.len(), |index| blank(module, spans[index]));
        edits.extend(last_lines);
        vec![Proposal::Override(Repair::new(first, "the module has debug data", repair, edits))]
    }
}

fn is_debug_data(statement: &Statement) -> bool {
    match statement.form {
        Form::Section { name, .. } => {
            name.starts_with(b".debug_") || name.starts_with(b".nv_debug_")
        }
        Form::Unknown { keyword, .. } => keyword == SOURCE_SECTION,
        // Only debug data refers to a label at module level.
        Form::File { .. } | Form::Dwarf(_) | Form::Label(_) => true,
        _ => false,
    }
}

/// Takes from `spans` those that no statement follows. No line number depends on them, so they go
/// with their lines, and with the empty lines before them.
fn take_last_lines(module: &Module, spans: &mut Vec<Span>) -> Vec<Edit> {
    let text = module.text();
    let (mut edits, mut end): (Vec<Edit>, usize) = (Vec::new(), text.len());
    while let Some(span) =
        spans.pop_if(|span| first_token(&text[span.end as usize..end]).is_empty())
    {
        let before = &text[..span.start as usize];
        let kept_len = before.trim_ascii_end().len();
        // The text before it keeps its own line end, or else takes that of the removed text.
        let own_line_end = before[kept_len..].find_byte(b'\n').map(|at| kept_len + at + 1);
        let after = &text[span.end as usize..end];
        let blank_len = after.len() - after.trim_ascii_start().len();
        let lines_len = after[..blank_len].rfind_byte(b'\n').map_or(0, |at| at + 1);
        let (start, stop) = match own_line_end {
            Some(start) => (start, span.end as usize + lines_len),
            None => (kept_len, span.end as usize),
        };
        edits.push((Span::new(start, stop), Vec::new()));
        end = start;
    }
    edits
}
