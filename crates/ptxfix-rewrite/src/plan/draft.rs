//! Gathers the findings, the edits, the warnings and the refusals of one plan.

use std::sync::Arc;

use ptxfix_lex::{Lines, Outline, Span};

use super::Plan;
use super::allocator::Allocator;
use super::renames::Renames;
use super::spread::Spread;
use crate::fault::{Fault, Target, TextEdit, line_ends, set_apart};
use crate::patch::Edit;
use crate::{Change, Finding, Patch, Refusal, Rename, Rule, Subject, Warning};

/// What the rules have to say beyond the rename map.
#[derive(Default)]
pub(super) struct Draft {
    /// Each with its edits.
    findings: Vec<(Finding<'static>, Vec<TextEdit>)>,
    warnings: Vec<Warning>,
    refusals: Vec<Refusal>,
}

impl Draft {
    pub(super) fn add_fault(
        &mut self,
        outline: &Outline,
        renames: &Renames,
        allocator: &mut Allocator,
        rule: Rule,
        fault: Fault,
    ) {
        let (span, change, edits) = match fault {
            Fault::Warn(span, concern) => {
                return self.warnings.push(Warning {
                    rule: Some(rule),
                    span: span.range(),
                    concern,
                });
            }
            Fault::Refuse(span, reason) => {
                return self.refusals.push(Refusal { span: span.range(), reason });
            }
            Fault::Replace { span, problem, repair, edits } => {
                (span, Change::Text { problem, repair }, edits)
            }
            Fault::Blank { span, problem } => {
                let change = Change::Text {
                    problem: problem.to_owned(),
                    repair: "it is removed".to_owned(),
                };
                (span, change, vec![(span, line_ends(outline.text_at(span)))])
            }
            Fault::Rebind { old, uses, target } => {
                let Some(new) = spell(outline, renames, allocator, target, &old) else { return };
                let edits = uses
                    .iter()
                    .map(|&span| (span, set_apart(outline.text, span, new.as_bytes())))
                    .collect();
                (
                    uses[0],
                    Change::Rename(Rename {
                        old: old.into(),
                        new,
                        subject: Subject::Reference,
                        uses: uses.len(),
                    }),
                    edits,
                )
            }
        };
        self.findings.push((Finding { rule: Some(rule), span: span.range(), change }, edits));
    }

    /// The spellings that rules took to be undeclared.
    pub(super) fn rebound_names(&self) -> impl Iterator<Item = &[u8]> {
        self.findings.iter().filter_map(|(finding, _)| match &finding.change {
            Change::Rename(rename) => Some(&*rename.old),
            Change::Text { .. } => None,
        })
    }

    pub(super) fn finish<'a>(
        mut self,
        lines: Lines<'a>,
        spread: Spread<'a>,
        new_names: Vec<Arc<str>>,
    ) -> Plan<'a> {
        let Spread { mut findings, mut edits, rewrites, warnings, refusals } = spread;
        self.warnings.extend(warnings);
        self.refusals.extend(refusals);

        let mut replacements: Vec<Arc<[u8]>> = new_names.into_iter().map(Arc::from).collect();
        let mut add_edit = |old: Span, new: Vec<u8>, finding: u32| {
            edits.push(Edit { old, new: replacements.len() as u32, finding });
            replacements.push(new.into());
        };
        rewrites.into_iter().for_each(|(old, new, finding)| add_edit(old, new, finding));
        for (finding, edits) in self.findings {
            edits.into_iter().for_each(|(old, new)| add_edit(old, new, findings.len() as u32));
            findings.push(finding);
        }
        let patch = Patch::new(lines.text(), edits, replacements);

        // A finding whose edits all fell within other edits has nothing left to say.
        let mut has_edit = vec![false; findings.len()];
        patch.edits.iter().for_each(|edit| has_edit[edit.finding as usize] = true);
        let mut has_edit = has_edit.into_iter();
        findings.retain(|_| has_edit.next() == Some(true));

        findings.sort_by_cached_key(|finding| finding.span.start as u32);
        self.warnings.sort_by_key(|warning| warning.span.start);
        self.refusals.sort_by_key(|refusal| refusal.span.start);
        let outcome = if self.refusals.is_empty() { Ok(patch) } else { Err(self.refusals) };
        Plan { findings, warnings: self.warnings, outcome, lines }
    }
}

/// How a use of `target` is spelled in the output. It has no spelling if it is illegal and its
/// own rule is off, since spreading an illegal name repairs nothing.
fn spell(
    outline: &Outline,
    renames: &Renames,
    allocator: &mut Allocator,
    target: Target,
    old: &[u8],
) -> Option<Arc<str>> {
    let new = match (target, renames.new_name(target)) {
        (_, Some(new)) => new,
        (Target::Nothing, _) => allocator.fresh(old),
        (Target::Symbol(id) | Target::Inner(id, _), _) => {
            let name = &outline.names[id];
            return name.is_legal.then(|| String::from_utf8_lossy(&name.spelling).into());
        }
    };
    Some(allocator.given.names[new as usize].clone())
}
