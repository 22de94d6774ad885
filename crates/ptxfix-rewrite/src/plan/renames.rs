//! The one rename map: which declarations get a new name, and which name.

use ptxfix_lex::{InnerSet, Name, NameId, Outline, Workers, fetch_ahead};

use super::allocator::{Allocator, Candidate, NewName, Taken};
use crate::fault::{Check, Sharing, Target};
use crate::{Options, Reason, Rule, rules};

/// The new name of one module symbol, or of the inner declarations of one spelling.
pub(super) struct Entry {
    pub name: NameId,
    pub rule: Option<Rule>,
    /// The inner kinds that are renamed. If there are none, it is the symbol.
    pub kinds: InnerSet,
    sharing: Sharing,
    pub new: NewName,
    /// Why it cannot have that name.
    pub obstacle: Option<Box<Reason>>,
}

#[derive(Clone, Copy, Default)]
struct Slots {
    symbol: Option<u32>,
    inner: Option<u32>,
}

#[derive(Default)]
pub(super) struct Renames {
    pub entries: Vec<Entry>,
    /// By name, the indexes of its entries. It is no longer than the last renamed name needs.
    slots: Vec<Slots>,
}

impl Renames {
    /// What the rules and the user want renamed, in order of declaration, as yet without new names.
    pub(super) fn requested(outline: &Outline, options: &Options) -> Renames {
        let checks: Vec<(Rule, &dyn Check)> =
            options.rules.iter().map(|&rule| (rule, rules::check(rule))).collect();
        let mut renames = Renames::default();
        for (id, _) in outline.names.iter() {
            let [symbol, inner] = requests(outline, options, &checks, id);
            if symbol.is_some() || inner.is_some() {
                let slots = Slots {
                    symbol: symbol.map(|entry| renames.add(entry)),
                    inner: inner.map(|entry| renames.add(entry)),
                };
                renames.slots.resize(id.index(), Slots::default());
                renames.slots.push(slots);
            }
        }
        renames
    }

    fn add(&mut self, entry: Entry) -> u32 {
        self.entries.push(entry);
        self.entries.len() as u32 - 1
    }

    pub(super) fn names(&self) -> impl Iterator<Item = NameId> {
        self.entries.iter().map(|entry| entry.name)
    }

    /// The index of the entry that renames `target`.
    pub(super) fn index_of(&self, target: Target) -> Option<u32> {
        match target {
            Target::Symbol(name) => self.slots.get(name.index())?.symbol,
            Target::Inner(name, kinds) => {
                let index = self.slots.get(name.index())?.inner?;
                (!self.entries[index as usize].kinds.intersection(kinds).is_empty())
                    .then_some(index)
            }
            Target::Nothing => None,
        }
    }

    pub(super) fn new_name(&self, target: Target) -> Option<NewName> {
        self.index_of(target).map(|index| self.entries[index as usize].new)
    }

    /// Places the names that may not be numbered, and then the rest in order of declaration.
    pub(super) fn allocate<'p>(
        &mut self,
        outline: &Outline,
        options: &Options,
        taken: &'p Taken<'p>,
        workers: &impl Workers,
    ) -> Allocator<'p> {
        let wish = |entry: &Entry| {
            let name = &outline.names[entry.name];
            match chosen_name(outline, options, entry.name).filter(|_| entry.kinds.is_empty()) {
                Some(chosen) => (true, taken.candidate(chosen.to_owned())),
                None => {
                    let is_fixed = entry.kinds.is_empty()
                        && name.symbol.is_some_and(|symbol| symbol.is_linkable());
                    (is_fixed, taken.first_choice(&name.spelling))
                }
            }
        };
        let wishes = workers.map_shares(outline.text.len(), self.entries.len(), |share| {
            fetch_ahead(self.entries[share].iter(), |entry| &outline.names[entry.name].spelling)
                .map(wish)
                .collect::<Vec<(bool, Candidate)>>()
        });
        let mut allocator = Allocator::new(taken, self.entries.len());
        let mut free: Vec<(usize, Candidate)> = Vec::with_capacity(self.entries.len());
        for (index, (is_fixed, candidate)) in wishes.into_iter().flatten().enumerate() {
            if is_fixed {
                let entry = &mut self.entries[index];
                (entry.new, entry.obstacle) =
                    place_exactly(&outline.names[entry.name], candidate, taken, &mut allocator);
            } else {
                free.push((index, candidate));
            }
        }
        for (index, candidate) in free {
            let Entry { name: id, kinds, sharing, .. } = self.entries[index];
            let name = &outline.names[id];
            let follows_symbol = !kinds.is_empty()
                && sharing == Sharing::Same
                && chosen_name(outline, options, id).is_none();
            self.entries[index].new =
                match self.new_name(Target::Symbol(id)).filter(|_| follows_symbol) {
                    Some(shared) => shared,
                    None if sharing == Sharing::Same && only_loses_quotes(name, &candidate) => {
                        allocator.given.add(candidate.name)
                    }
                    None => allocator.claim_or_number(&name.spelling, candidate, name.range),
                };
        }
        allocator
    }
}

/// The entries for the module symbol and for the inner declarations of one name.
fn requests(
    outline: &Outline,
    options: &Options,
    checks: &[(Rule, &dyn Check)],
    id: NameId,
) -> [Option<Entry>; 2] {
    let name = &outline.names[id];
    let is_chosen = chosen_name(outline, options, id).is_some();
    let entry =
        |rule, kinds, sharing| Entry { name: id, rule, kinds, sharing, new: 0, obstacle: None };
    let (mut symbol, mut inner): (Option<Entry>, Option<Entry>) = (None, None);
    for &(rule, check) in checks {
        let Some(wanted) = check.in_name(name, &outline.names) else { continue };
        if wanted.symbol && name.symbol.is_some() {
            symbol.get_or_insert(entry(Some(rule), InnerSet::EMPTY, Sharing::Same));
        }
        // If the user moves the symbol away, there is nothing left to keep apart from.
        if !(wanted.inner.is_empty() || is_chosen && wanted.sharing == Sharing::Apart) {
            let inner = inner.get_or_insert(entry(Some(rule), wanted.inner, wanted.sharing));
            (inner.kinds, inner.sharing) =
                (inner.kinds | wanted.inner, inner.sharing.max(wanted.sharing));
        }
    }
    [symbol.or(is_chosen.then(|| entry(None, InnerSet::EMPTY, Sharing::Same))), inner]
}

/// Gives `name` this candidate or none: other modules, or the user, count on it.
fn place_exactly(
    name: &Name,
    candidate: Candidate,
    taken: &Taken,
    allocator: &mut Allocator,
) -> (NewName, Option<Box<Reason>>) {
    let old = &*name.spelling;
    if only_loses_quotes(name, &candidate) {
        return (allocator.given.add(candidate.name), None);
    }
    let is_unlinkable = name.range.is_some()
        && (candidate.name.ends_with(|last: char| last.is_ascii_digit())
            || *taken.first_choice(&[old, b"0"].concat()).name != format!("{}0", candidate.name));
    if is_unlinkable {
        return (
            allocator.given.add(candidate.name),
            Some(Box::new(Reason::UnlinkableRange(old.to_vec()))),
        );
    }
    match allocator.claim(candidate, name.range) {
        Ok(new) => (new, None),
        Err(new) => (
            allocator.given.add(new.clone()),
            Some(Box::new(Reason::Taken { old: old.to_vec(), new: new.to_string() })),
        ),
    }
}

fn only_loses_quotes(name: &Name, candidate: &Candidate) -> bool {
    name.punctuation > 0 && *candidate.name.as_bytes() == *name.spelling
}

/// The name that the user gave to the symbol of this spelling, if it is another.
fn chosen_name<'o>(outline: &Outline, options: &'o Options, id: NameId) -> Option<&'o str> {
    let name = &outline.names[id];
    name.symbol.filter(|_| name.range.is_none())?;
    options.chosen_name(&name.spelling).filter(|new| *new.as_bytes() != *name.spelling)
}
