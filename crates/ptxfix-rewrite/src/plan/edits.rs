//! Gathers the findings, the edits, the warnings and the refusals of one plan.

use std::sync::Arc;

use ptxfix_lex::{Lines, Module, Span, spelling};

use super::renames::Renames;
use super::{Named, Plan};
use crate::diagnostic::{Change, Finding, Refusal, Rename, Warning};
use crate::naming::Allocator;
use crate::patch::{Patch, Replacement, in_place_of};
use crate::proposal::{Check, Edit, Proposal, Repair, Target, blank};

/// A plan whose parts are not yet sorted.
pub(crate) struct Draft<'a> {
    lines: Lines<'a>,
    pub findings: Vec<Finding>,
    /// Where two replace the same text, the first one counts.
    pub replacements: Vec<Replacement>,
    /// What the replacements put in.
    pub texts: Vec<Arc<[u8]>>,
    /// Each with the index of the finding that it belongs to, if any.
    warnings: Vec<(Option<usize>, Warning)>,
    pub refusals: Vec<Refusal>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(lines: Lines<'a>) -> Draft<'a> {
        let (findings, replacements, texts) = Default::default();
        Draft { lines, findings, replacements, texts, warnings: Vec::new(), refusals: Vec::new() }
    }

    pub(super) fn add_proposal(
        &mut self,
        module: &Module,
        renames: &Renames,
        allocator: &mut Allocator,
        (mut rule, check): Named<&dyn Check>,
        proposal: Proposal,
    ) {
        let renamed = |rename: Rename, places: Vec<Span>| {
            let edit =
                |&span: &Span| (span, in_place_of(module.text(), span, rename.new.as_bytes()));
            (
                places[0],
                places.iter().map(edit).collect(),
                Change::Rename(rename, check.fault_of_name()),
            )
        };
        let (span, edits, change) = match proposal {
            Proposal::Warn(span, concern) => return self.warn(Some(rule), span, concern, None),
            Proposal::Refuse(refusal) => return self.refusals.push(refusal),
            Proposal::Repair(repair) | Proposal::Override(repair) => {
                let Repair { span, problem, repair, edits, warning, option } = repair;
                rule = option.unwrap_or(rule);
                if let Some(concern) = warning {
                    self.warn(Some(rule), span, concern, Some(self.findings.len()));
                }
                (span, edits, Change::Text { problem, repair })
            }
            Proposal::Remove(span, problem) => (
                span,
                vec![blank(module, span)],
                Change::Text { problem, repair: "it is removed".into() },
            ),
            Proposal::Rebind { old, uses, target } => {
                let Some(new) = spell(module, renames, allocator, target, &old) else { return };
                renamed(Rename::of_local(&old, new, None, uses.len()), uses)
            }
            Proposal::Separate { declarations, uses } => {
                let old = spelling::unquote(module.text_at(declarations[0].span));
                let new = allocator
                    .fresh(&old, declarations.iter().filter_map(|found| found.range).max());
                let rename = Rename::of_local(&old, new, declarations[0].local, uses.len());
                renamed(rename, declarations.iter().map(|found| found.span).chain(uses).collect())
            }
        };
        self.add_edits(edits, self.findings.len());
        self.findings.push(Finding { rule, span: span.range(), change });
    }

    pub(crate) fn add_edits(&mut self, edits: Vec<Edit>, finding: usize) {
        for (old, new) in edits {
            // Millions of edits can put in the same text, such as none. `==` would be slow on that,
            // as glibc's `memcmp` touches the dangling pointer of an empty `Vec`.
            if self.texts.last().is_none_or(|last| !last.iter().eq(&new)) {
                self.texts.push(new.into());
            }
            self.replacements.push(Replacement {
                old,
                text: self.texts.len() as u32 - 1,
                finding: finding as u32,
            });
        }
    }

    pub(super) fn warn(
        &mut self,
        rule: Option<&'static str>,
        span: Span,
        concern: String,
        finding: Option<usize>,
    ) {
        let position = self.lines.position(span.start as usize);
        self.warnings.push((finding, Warning { rule, span: span.range(), position, concern }));
    }

    pub(crate) fn finish(self) -> Plan<'a> {
        let Draft { lines, mut findings, replacements, texts, warnings, mut refusals } = self;
        let patch = Patch::new(lines.text(), replacements, texts);

        // A finding whose edits all fell within other edits has nothing left to say.
        let mut has_edit = vec![false; findings.len()];
        patch.replacements.iter().for_each(|kept| has_edit[kept.finding as usize] = true);
        let warnings =
            warnings.into_iter().filter(|(finding, _)| finding.is_none_or(|index| has_edit[index]));
        let mut warnings: Vec<Warning> = warnings.map(|(_, warning)| warning).collect();
        let mut has_edit = has_edit.into_iter();
        findings.retain(|_| has_edit.next() == Some(true));

        if !findings.is_sorted_by_key(|finding| finding.span.start) {
            findings.sort_by_cached_key(|finding| finding.span.start as u32);
        }
        warnings.sort_by_key(|warning| warning.span.start);
        refusals.sort_by_key(|refusal| refusal.span.start);
        let refusals: Vec<Refusal> =
            refusals.into_iter().map(|refusal| refusal.locate(&lines)).collect();
        Plan {
            findings,
            warnings,
            outcome: if refusals.is_empty() { Ok(patch) } else { Err(refusals) },
            lines,
        }
    }
}

/// How a use of `target` is spelled in the output. It has no spelling if it is illegal and its
/// own rule is off, since spreading an illegal name repairs nothing.
fn spell(
    module: &Module,
    renames: &Renames,
    allocator: &mut Allocator,
    target: Target,
    old: &[u8],
) -> Option<Arc<str>> {
    let kept = match (target, renames.new_name(target)) {
        (_, Some(new)) => return Some(Arc::clone(&allocator.names[new as usize])),
        (Target::Nothing, _) => return Some(allocator.fresh(old, None)),
        (Target::Declared(span), _) => module.text_at(span),
        (Target::Symbol(id) | Target::Local(id, _), _) => {
            module[id].is_legal.then_some(&*module[id].spelling)?
        }
    };
    Some(String::from_utf8_lossy(kept).into())
}
