//! Carries the rename map to every use.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;
use ptxfix_lex::{Local, Module, Role, Span, Use, Uses, parallel, spelling};

use super::edits::Draft;
use super::renames::{Entry, Renames};
use super::resolve::{Meaning, Resolver};
use crate::diagnostic::{Change, Finding, Printable, Refusal, Rename};
use crate::patch::{Replacement, in_place_of, line_ends};
use crate::proposal::{Edit, Target};
use crate::ptx::reserved;

/// What one part of the uses comes to. Indexes are those of entries.
#[derive(Default)]
struct Effects {
    /// Where a new name alone is put in.
    replacements: Vec<Replacement>,
    /// Where more than that may be.
    edits: Vec<(u32, Edit)>,
    declarations: Vec<(u32, Span, Option<Local>)>,
    /// Each with its two meanings, which get different names.
    unclear: Vec<(Use, &'static str)>,
    label_ranges: Vec<Span>,
}

/// Adds a finding for each entry of `renames` to `draft`, with its edits.
pub(super) fn apply(
    module: &Module,
    renames: &Renames,
    new_names: &[Arc<str>],
    uses: Uses,
    draft: &mut Draft,
) {
    if renames.entries.is_empty() {
        return;
    }
    let applier = Applier {
        module,
        renames,
        new_names,
        resolver: Resolver::new(module),
        counts: renames.entries.iter().map(|_| AtomicU32::new(0)).collect(),
        first_finding: draft.findings.len(),
        first_text: draft.texts.len(),
    };
    let parts = parallel::map(uses.parts, |part| applier.effects(&part));
    draft.texts.extend(new_names.iter().map(|name| Arc::clone(name).into()));
    draft.replacements.reserve(parts.iter().map(|effects| effects.replacements.len()).sum());

    let mut first_declarations = vec![None; renames.entries.len()];
    let mut doubted = HashSet::default();
    let label_prefixes = LazyCell::new(|| applier.renamed_label_prefixes());
    for Effects { replacements, edits, declarations, unclear, label_ranges } in parts {
        draft.replacements.extend(replacements);
        let ranges =
            label_ranges.into_iter().filter_map(|span| applier.label_range(&label_prefixes, span));
        for (index, edit) in edits.into_iter().chain(ranges) {
            draft.add_edits(vec![edit], applier.first_finding + index as usize);
        }
        for (index, span, local) in declarations {
            first_declarations[index as usize].get_or_insert((span, local));
        }
        for (found, meanings) in unclear {
            if doubted.insert((found.name, found.role.is_debug_data())) {
                add_doubt(module, &found, meanings, draft);
            }
        }
    }

    let declaration = |index: usize| first_declarations[index].unwrap_or_default();
    let findings = parallel::map_indexes(renames.entries.len(), |index| {
        applier.finding(index, declaration(index))
    });
    // Nearly always there are none before these, and so nothing is moved.
    let earlier = std::mem::replace(&mut draft.findings, findings);
    draft.findings.splice(..0, earlier);
    for (index, refusal) in &renames.refusals {
        draft
            .refusals
            .push(Refusal { span: declaration(*index as usize).0.range(), ..refusal.clone() });
    }
}

/// A doubt in code is a refusal. In debug data it is only a warning.
fn add_doubt(module: &Module, found: &Use, meanings: &str, draft: &mut Draft) {
    let name = spelling::unquote(module.text_at(found.span));
    if found.role.is_debug_data() {
        let concern = format!(
            "`{}` in debug data could be {meanings}; it is taken as the first",
            Printable(&name)
        );
        draft.warn(None, found.span, concern, None);
    } else {
        draft.refusals.push(Refusal::ambiguous(found.span, &name, meanings));
    }
}

struct Applier<'p> {
    module: &'p Module<'p>,
    renames: &'p Renames,
    new_names: &'p [Arc<str>],
    resolver: Resolver<'p>,
    /// How many uses each entry has.
    counts: Vec<AtomicU32>,
    /// Where the draft will have the finding of the first entry, and the first new name.
    first_finding: usize,
    first_text: usize,
}

impl Applier<'_> {
    fn effects(&self, uses: &[Use]) -> Effects {
        let mut effects =
            Effects { replacements: Vec::with_capacity(uses.len()), ..Effects::default() };
        for found in uses {
            let Some(id) = found.name else {
                effects
                    .label_ranges
                    .extend((found.role == Role::TargetRange).then_some(found.span));
                continue;
            };
            let Meaning { target, doubt } = self.resolver.meaning(found, id);
            let doubt = doubt.filter(|&(other, _)| {
                self.renames.new_name(other) != self.renames.new_name(target)
            });
            effects.unclear.extend(doubt.map(|(_, meanings)| (*found, meanings)));
            if let Some(index) = self.renames.index_of(target) {
                self.rename(found, index, &mut effects);
            }
        }
        effects
    }

    fn rename(&self, found: &Use, index: u32, effects: &mut Effects) {
        let Entry { name, new, .. } = self.renames.entries[index as usize];
        match found.role {
            Role::Declared => effects.declarations.push((index, found.span, found.local)),
            Role::Marker => {}
            _ => drop(self.counts[index as usize].fetch_add(1, Relaxed)),
        }
        // Only a name with punctuation or a `%` can touch the word before it, or span lines.
        let name_is_word =
            self.module[name].is_word_like || !self.module[name].spelling.starts_with(b"%");
        if self.module[name].punctuation > 0 || !name_is_word {
            let new = self.new_names[new as usize].as_bytes();
            effects
                .edits
                .push((index, (found.span, in_place_of(self.module.text(), found.span, new))));
        } else {
            let (text, finding) = (self.first_text as u32 + new, self.first_finding as u32 + index);
            effects.replacements.push(Replacement { old: found.span, text, finding });
        }
    }

    fn finding(&self, index: usize, (span, local): (Span, Option<Local>)) -> Finding {
        let entry = &self.renames.entries[index];
        let (name, new) =
            (&self.module[entry.name], Arc::clone(&self.new_names[entry.new as usize]));
        let uses = self.counts[index].load(Relaxed) as usize;
        let rename = match name.symbol {
            Some(symbol) if local.is_none() => Rename::of_symbol(&name.spelling, new, symbol, uses),
            _ => Rename::of_local(&name.spelling, new, local, uses),
        };
        let (rule, fault) = self.renames.causes[usize::from(entry.cause)];
        Finding { rule, span: span.range(), change: Change::Rename(rename, fault) }
    }

    /// The renamed labels, less the digits at their ends.
    fn renamed_label_prefixes(&self) -> HashSet<&[u8]> {
        let labels =
            self.renames.entries.iter().filter(|entry| entry.locals.contains(Local::Label));
        labels.map(|entry| spelling::split_digits(&self.module[entry.name].spelling).0).collect()
    }

    /// `.branchtargets L<2>` means `L0, L1`. If their new names form no range, they are listed.
    fn label_range(&self, renamed_prefixes: &HashSet<&[u8]>, span: Span) -> Option<(u32, Edit)> {
        let (word, count) = spelling::split_range(self.module.text_at(span))?;
        let prefix = spelling::unquote(word);
        renamed_prefixes.get(spelling::split_digits(&prefix).0)?;
        let mut members: Vec<Vec<u8>> = Vec::new();
        let mut first_entry = None;
        for number in 0..count {
            let old = [&prefix, number.to_string().as_bytes()].concat();
            self.module.declares(&old).then_some(())?;
            let entry = self
                .module
                .find(&old)
                .and_then(|id| self.renames.index_of(Target::Local(id, Local::Label.into())));
            first_entry = first_entry.or(entry);
            let new = entry
                .map(|index| &self.new_names[self.renames.entries[index as usize].new as usize]);
            members.push(new.map_or(old, |new| new.as_bytes().to_vec()));
        }
        let (index, (prefix, _)) = (first_entry?, spelling::split_digits(&members[0]));
        let is_member = |(number, member): (usize, &Vec<u8>)| {
            member.strip_prefix(prefix) == Some(number.to_string().as_bytes())
        };
        if reserved::is_allowed(prefix) && members.iter().enumerate().all(is_member) {
            let word = self.module.span(word);
            return Some((index, (word, in_place_of(self.module.text(), word, prefix))));
        }
        Some((
            index,
            (span, [members.join(&b", "[..]), line_ends(self.module.text_at(span))].concat()),
        ))
    }
}
