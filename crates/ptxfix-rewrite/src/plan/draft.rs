//! Gathers the findings, the edits, the warnings and the refusals of one plan.

use foldhash::HashSet;
use ptxfix_lex::{Inner, InnerSet, Occurrence, Outline, Role, Span, Workers, spelling};

use super::Plan;
use super::allocator::Allocator;
use super::meaning::{Interpreter, Meaning};
use super::renames::Renames;
use crate::fault::{Fault, Target, Uses, line_ends};
use crate::patch::Edit;
use crate::{Change, Concern, Finding, Patch, Reason, Refusal, Rename, Rule, Subject, Warning};

/// The first findings and replacements are those of the rename map, in its order.
pub(super) struct Draft<'d, 'a> {
    outline: &'d Outline<'a>,
    renames: &'d Renames,
    findings: Vec<Finding>,
    replacements: Vec<Vec<u8>>,
    edits: Vec<Edit>,
    warnings: Vec<Warning>,
    refusals: Vec<Refusal>,
}

/// What one occurrence comes to.
enum Effect {
    /// It gets the name of this entry in the rename map.
    Renamed(u32),
    /// Its two meanings get different names.
    Unclear(&'static str),
}

impl<'d, 'a> Draft<'d, 'a> {
    pub(super) fn new(outline: &'d Outline<'a>, renames: &'d Renames) -> Draft<'d, 'a> {
        let findings = renames.entries.iter().map(|entry| {
            let old = outline.names[entry.name].spelling.to_vec();
            // The first declaration supplies the place and the subject.
            let rename =
                Rename { old, new: entry.new.clone(), subject: Subject::Reference, uses: 0 };
            Finding { rule: entry.rule, span: 0..0, change: Change::Rename(rename) }
        });
        Draft {
            outline,
            renames,
            findings: findings.collect(),
            replacements: renames
                .entries
                .iter()
                .map(|entry| entry.new.clone().into_bytes())
                .collect(),
            edits: Vec::new(),
            warnings: Vec::new(),
            refusals: Vec::new(),
        }
    }

    pub(super) fn add_fault(&mut self, rule: Rule, fault: Fault, allocator: &mut Allocator) {
        let (span, change, edits) = match fault {
            Fault::RenameSymbol(_) | Fault::RenameInner { .. } => return,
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
                (span, change, vec![(span, line_ends(self.outline.text_at(span)))])
            }
            Fault::Rebind { old, uses, target } => {
                let new = match (target, self.renames.new_name(target)) {
                    (_, Some(new)) => new.to_owned(),
                    (Target::Nothing, _) => allocator.fresh(&old),
                    (Target::Symbol(id) | Target::Inner(id, _), _) => {
                        match str::from_utf8(&self.outline.names[id].spelling) {
                            Ok(spelling) if self.outline.names[id].is_legal => spelling.to_owned(),
                            // Its own rule is off, and spreading an illegal name repairs nothing.
                            _ => return,
                        }
                    }
                };
                let edits = uses.iter().map(|&span| (span, new.clone().into_bytes())).collect();
                (
                    uses[0],
                    Change::Rename(Rename {
                        old,
                        new,
                        subject: Subject::Reference,
                        uses: uses.len(),
                    }),
                    edits,
                )
            }
        };
        for (old, new) in edits {
            self.add_edit(old, new, self.findings.len() as u32);
        }
        self.findings.push(Finding { rule: Some(rule), span: span.range(), change });
    }

    fn add_edit(&mut self, old: Span, new: Vec<u8>, finding: u32) {
        self.edits.push(Edit { old, new: self.replacements.len() as u32, finding });
        self.replacements.push(new);
    }

    /// Carries the rename map to every occurrence.
    pub(super) fn add_renames(&mut self, uses: Uses, workers: &impl Workers) {
        if self.renames.entries.is_empty() {
            return;
        }
        let (interpreter, renames) = (Interpreter::new(self.outline), self.renames);
        let chunks = workers.map(uses.chunks, |chunk| {
            let mut effects: Vec<(Occurrence, Effect)> = Vec::with_capacity(chunk.len());
            let mut ranges: Vec<Span> = Vec::new();
            for found in chunk {
                match (found.role, found.name) {
                    (Role::TargetRange, _) => ranges.push(found.span),
                    (Role::Parenthesized, _) | (_, None) => {}
                    (_, Some(id)) => {
                        let Meaning { target, doubt } = interpreter.meaning(&found, id);
                        let doubt = doubt.filter(|&(other, _)| {
                            renames.new_name(other) != renames.new_name(target)
                        });
                        effects
                            .extend(doubt.map(|(_, meanings)| (found, Effect::Unclear(meanings))));
                        effects.extend(
                            renames.index_of(target).map(|index| (found, Effect::Renamed(index))),
                        );
                    }
                }
            }
            (effects, ranges)
        });
        self.edits.reserve(chunks.iter().map(|(effects, _)| effects.len()).sum());
        let mut doubted = HashSet::default();
        for (effects, ranges) in chunks {
            for (found, effect) in effects {
                match effect {
                    Effect::Renamed(index) => self.add_occurrence(&found, index),
                    Effect::Unclear(meanings)
                        if doubted.insert((found.name, found.role.is_debug_data())) =>
                    {
                        self.add_doubt(&found, meanings)
                    }
                    Effect::Unclear(_) => {}
                }
            }
            ranges.into_iter().for_each(|span| self.add_target_range(span));
        }
    }

    fn add_occurrence(&mut self, found: &Occurrence, index: u32) {
        self.edits.push(Edit { old: found.span, new: index, finding: index });
        let Finding { span, change: Change::Rename(rename), .. } =
            &mut self.findings[index as usize]
        else {
            return;
        };
        match found.role {
            Role::Declared if rename.subject == Subject::Reference => {
                let entry = &self.renames.entries[index as usize];
                let symbol = self.outline.names[entry.name]
                    .symbol
                    .map_or(Subject::Reference, Subject::Symbol);
                (*span, rename.subject) =
                    (found.span.range(), found.inner.map_or(symbol, Subject::Inner));
                self.refusals.extend(
                    entry
                        .obstacle
                        .clone()
                        .map(|reason| Refusal { span: span.clone(), reason: *reason }),
                );
            }
            Role::Declared | Role::Marker => {}
            _ => rename.uses += 1,
        }
    }

    fn add_doubt(&mut self, found: &Occurrence, meanings: &'static str) {
        let (span, name) =
            (found.span.range(), spelling::unquote(self.outline.text_at(found.span)).into_owned());
        if found.role.is_debug_data() {
            self.warnings.push(Warning {
                rule: None,
                span,
                concern: Concern::AmbiguousReference { name, meanings },
            });
        } else {
            self.refusals.push(Refusal { span, reason: Reason::Ambiguous { name, meanings } });
        }
    }

    /// `.branchtargets L<2>` means `L0, L1`. If their new names form no range, they are listed.
    fn add_target_range(&mut self, span: Span) {
        let Some((word, count)) = spelling::split_range(self.outline.text_at(span)) else { return };
        let (prefix, names) = (spelling::unquote(word), &self.outline.names);
        let mut members: Vec<&[u8]> = Vec::new();
        let mut finding = None;
        for number in 0..count {
            let Some(id) = names.find(&[&prefix, number.to_string().as_bytes()].concat()) else {
                return;
            };
            let target = Target::Inner(id, InnerSet::of(&[Inner::Label]));
            finding = finding.or(self.renames.index_of(target));
            members.push(self.renames.new_name(target).map_or(&names[id].spelling, str::as_bytes));
        }
        let Some(finding) = finding else { return };
        let (stem, _) = spelling::split_digits(members[0]);
        let is_member = |(number, member): (usize, &&[u8])| {
            member.strip_prefix(stem) == Some(number.to_string().as_bytes())
        };
        if crate::builtins::is_sound(stem) && members.iter().enumerate().all(is_member) {
            self.add_edit(Span::of(word, self.outline.text), stem.to_vec(), finding);
        } else {
            self.add_edit(
                span,
                [members.join(&b", "[..]), line_ends(self.outline.text_at(span))].concat(),
                finding,
            );
        }
    }

    pub(super) fn finish(mut self) -> Plan<'a> {
        let patch = Patch::new(self.outline.text, self.edits, self.replacements);
        // A finding whose edits all fell within other edits has nothing left to say.
        let mut has_edit = vec![false; self.findings.len()];
        patch.edits.iter().for_each(|edit| has_edit[edit.finding as usize] = true);
        let mut has_edit = has_edit.into_iter();
        self.findings.retain(|_| has_edit.next() == Some(true));

        self.findings.sort_by_key(|finding| finding.span.start);
        self.warnings.sort_by_key(|warning| warning.span.start);
        self.refusals.sort_by_key(|refusal| refusal.span.start);
        let outcome = if self.refusals.is_empty() { Ok(patch) } else { Err(self.refusals) };
        Plan { findings: self.findings, warnings: self.warnings, outcome }
    }
}
