//! Carries the rename map to every occurrence.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashSet;
use ptxfix_lex::{Inner, InnerSet, Occurrence, Outline, Role, Span, Workers, spelling};

use super::meaning::{Interpreter, Meaning};
use super::renames::{Entry, Renames};
use crate::fault::{Target, Uses, line_ends, set_apart};
use crate::patch::Edit;
use crate::{Change, Concern, Finding, Reason, Refusal, Rename, Subject, Warning, builtins};

#[derive(Default)]
pub(super) struct Spread<'a> {
    /// One for each entry of the rename map.
    pub findings: Vec<Finding<'a>>,
    /// Those that put in a new name.
    pub edits: Vec<Edit>,
    /// Those that may put in more than a name, each with its finding.
    pub rewrites: Vec<(Span, Vec<u8>, u32)>,
    pub warnings: Vec<Warning>,
    pub refusals: Vec<Refusal>,
}

/// What the occurrences of one chunk come to.
#[derive(Default)]
struct Effects {
    /// Each with the index of the entry whose name it gets.
    renamed: Vec<(Occurrence, u32)>,
    /// Each with its two meanings, which get different names.
    unclear: Vec<(Occurrence, &'static str)>,
    target_ranges: Vec<Span>,
}

/// What is known of one entry's places.
#[derive(Clone, Copy, Default)]
struct Places {
    declaration: Option<(Span, Option<Inner>)>,
    uses: u32,
}

pub(super) fn renames<'a>(
    outline: &Outline<'a>,
    renames: &Renames,
    new_names: &[Arc<str>],
    uses: Uses,
    workers: &impl Workers,
) -> Spread<'a> {
    let mut spread = Spread::default();
    if renames.entries.is_empty() {
        return spread;
    }
    let interpreter = Interpreter::new(outline);
    let chunks = workers.map(uses.chunks, |chunk| effects(&chunk, &interpreter, renames));

    let mut places = vec![Places::default(); renames.entries.len()];
    let mut doubted = HashSet::default();
    let label_stems = LazyCell::new(|| renamed_label_stems(outline, renames));
    spread.edits.reserve(chunks.iter().map(|effects| effects.renamed.len()).sum());
    for Effects { renamed, unclear, target_ranges } in chunks {
        for (found, index) in renamed {
            let Entry { name, new, .. } = renames.entries[index as usize];
            if outline.names[name].punctuation > 0 || outline.names[name].initial == b'%' {
                spread.rewrites.push((
                    found.span,
                    set_apart(outline.text, found.span, new_names[new as usize].as_bytes()),
                    index,
                ));
            } else {
                spread.edits.push(Edit { old: found.span, new, finding: index });
            }
            let places = &mut places[index as usize];
            match found.role {
                Role::Declared => {
                    places.declaration = places.declaration.or(Some((found.span, found.inner)))
                }
                Role::Marker => {}
                _ => places.uses += 1,
            }
        }
        for (found, meanings) in unclear {
            if doubted.insert((found.name, found.role.is_debug_data())) {
                spread.add_doubt(outline, &found, meanings);
            }
        }
        spread.rewrites.extend(
            target_ranges
                .into_iter()
                .filter_map(|span| target_range(outline, renames, new_names, &label_stems, span)),
        );
    }

    spread.findings.reserve(places.len());
    for (entry, places) in renames.entries.iter().zip(places) {
        let name = &outline.names[entry.name];
        let (span, inner) = places.declaration.unwrap_or_default();
        let subject = inner
            .map(Subject::Inner)
            .or(name.symbol.map(Subject::Symbol))
            .unwrap_or(Subject::Reference);
        let (old, new) = (name.spelling.clone(), Arc::clone(&new_names[entry.new as usize]));
        let change = Change::Rename(Rename { old, new, subject, uses: places.uses as usize });
        spread.findings.push(Finding { rule: entry.rule, span: span.range(), change });
        spread.refusals.extend(
            entry.obstacle.clone().map(|reason| Refusal { span: span.range(), reason: *reason }),
        );
    }
    spread
}

fn effects(chunk: &[Occurrence], interpreter: &Interpreter, renames: &Renames) -> Effects {
    let mut effects = Effects { renamed: Vec::with_capacity(chunk.len()), ..Effects::default() };
    for &found in chunk {
        match (found.role, found.name) {
            (Role::TargetRange, _) => effects.target_ranges.push(found.span),
            (Role::Parenthesized, _) | (_, None) => {}
            (_, Some(id)) => {
                let Meaning { target, doubt } = interpreter.meaning(&found, id);
                let doubt =
                    doubt.filter(|&(other, _)| renames.new_name(other) != renames.new_name(target));
                effects.unclear.extend(doubt.map(|(_, meanings)| (found, meanings)));
                effects.renamed.extend(renames.index_of(target).map(|index| (found, index)));
            }
        }
    }
    effects
}

impl Spread<'_> {
    /// A doubt in code is a refusal. In debug data it is only a warning.
    fn add_doubt(&mut self, outline: &Outline, found: &Occurrence, meanings: &'static str) {
        let (span, name) =
            (found.span.range(), spelling::unquote(outline.text_at(found.span)).into_owned());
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
}

/// The renamed labels, less the digits at their ends.
fn renamed_label_stems<'o>(outline: &'o Outline, renames: &Renames) -> HashSet<&'o [u8]> {
    let labels = renames.entries.iter().filter(|entry| entry.kinds.contains(Inner::Label));
    labels.map(|entry| spelling::split_digits(&outline.names[entry.name].spelling).0).collect()
}

/// `.branchtargets L<2>` means `L0, L1`. If their new names form no range, they are listed.
fn target_range(
    outline: &Outline,
    renames: &Renames,
    new_names: &[Arc<str>],
    renamed_stems: &HashSet<&[u8]>,
    span: Span,
) -> Option<(Span, Vec<u8>, u32)> {
    let (word, count) = spelling::split_range(outline.text_at(span))?;
    let prefix = spelling::unquote(word);
    renamed_stems.get(spelling::split_digits(&prefix).0)?;
    let mut members: Vec<&[u8]> = Vec::new();
    let mut finding = None;
    for number in 0..count {
        let id = outline.names.find(&[&prefix, number.to_string().as_bytes()].concat())?;
        let target = Target::Inner(id, InnerSet::of(&[Inner::Label]));
        finding = finding.or(renames.index_of(target));
        members.push(
            renames
                .new_name(target)
                .map_or(&outline.names[id].spelling, |new| new_names[new as usize].as_bytes()),
        );
    }
    let finding = finding?;
    let (stem, _) = spelling::split_digits(members[0]);
    let is_member = |(number, member): (usize, &&[u8])| {
        member.strip_prefix(stem) == Some(number.to_string().as_bytes())
    };
    if builtins::is_sound(stem) && members.iter().enumerate().all(is_member) {
        return Some((Span::of(word, outline.text), stem.to_vec(), finding));
    }
    Some((span, [members.join(&b", "[..]), line_ends(outline.text_at(span))].concat(), finding))
}
