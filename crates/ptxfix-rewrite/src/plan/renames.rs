//! The one rename map: which declarations get a new name, and which name.

use ptxfix_lex::{InnerSet, NameId, Outline, Workers};

use super::allocator::{Allocator, first_choice};
use crate::fault::{Fault, Sharing, Target};
use crate::{Options, Reason, Rule};

/// The new name of one module symbol, or of the inner declarations of one spelling.
pub(super) struct Entry {
    pub name: NameId,
    pub rule: Option<Rule>,
    /// The inner kinds that are renamed. If there are none, it is the symbol.
    pub kinds: InnerSet,
    sharing: Sharing,
    pub new: String,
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
    /// What the rules and the user want renamed, as yet without new names.
    pub(super) fn requested(
        outline: &Outline,
        options: &Options,
        faults: &[(Rule, Fault)],
    ) -> Renames {
        let mut renames = Renames::default();
        let is_chosen = |name: NameId| chosen_name(outline, options, name).is_some();
        for (rule, fault) in faults {
            match *fault {
                Fault::RenameSymbol(name) => {
                    renames.request(name, Some(*rule), InnerSet::EMPTY, Sharing::Same)
                }
                // The symbol moves away, so there is nothing left to hide.
                Fault::RenameInner { name, sharing: Sharing::Apart, .. } if is_chosen(name) => {}
                Fault::RenameInner { name, kinds, sharing } => {
                    renames.request(name, Some(*rule), kinds, sharing)
                }
                _ => {}
            }
        }
        for name in options
            .renames()
            .filter_map(|(old, _)| outline.names.find(old))
            .filter(|&name| is_chosen(name))
        {
            renames.request(name, None, InnerSet::EMPTY, Sharing::Same);
        }
        renames
    }

    fn request(&mut self, name: NameId, rule: Option<Rule>, kinds: InnerSet, sharing: Sharing) {
        self.slots.resize(self.slots.len().max(name.index() + 1), Slots::default());
        let slots = &mut self.slots[name.index()];
        let slot = if kinds.is_empty() { &mut slots.symbol } else { &mut slots.inner };
        if let Some(index) = *slot {
            let entry = &mut self.entries[index as usize];
            (entry.kinds, entry.sharing) = (entry.kinds | kinds, entry.sharing.max(sharing));
        } else {
            *slot = Some(self.entries.len() as u32);
            self.entries.push(Entry {
                name,
                rule,
                kinds,
                sharing,
                new: String::new(),
                obstacle: None,
            });
        }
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

    pub(super) fn new_name(&self, target: Target) -> Option<&str> {
        self.index_of(target).map(|index| self.entries[index as usize].new.as_str())
    }

    /// Places the names that may not be numbered, and then the rest in order of declaration.
    pub(super) fn allocate(
        &mut self,
        outline: &Outline,
        options: &Options,
        allocator: &mut Allocator,
        workers: &impl Workers,
    ) {
        let batch =
            self.entries.len().div_ceil(workers.chunk_count(outline.text.len()).max(1)).max(1);
        workers.map(self.entries.chunks_mut(batch).collect(), |entries| {
            for entry in entries {
                let chosen =
                    chosen_name(outline, options, entry.name).filter(|_| entry.kinds.is_empty());
                entry.new = chosen.map_or_else(
                    || first_choice(options, &outline.names[entry.name].spelling),
                    str::to_owned,
                );
            }
        });

        let order: Vec<usize> = self
            .slots
            .iter()
            .flat_map(|slots| [slots.symbol, slots.inner])
            .flatten()
            .map(|index| index as usize)
            .collect();
        let (fixed, free): (Vec<usize>, Vec<usize>) = order.into_iter().partition(|&index| {
            let Entry { name, kinds, .. } = self.entries[index];
            let is_linkable = outline.names[name].symbol.is_some_and(|symbol| symbol.is_linkable());
            kinds.is_empty() && (is_linkable || chosen_name(outline, options, name).is_some())
        });
        for index in fixed {
            let entry = &mut self.entries[index];
            let name = &outline.names[entry.name];
            let old = &*name.spelling;
            let is_unlinkable = |_: &u32| {
                entry.new.ends_with(|last: char| last.is_ascii_digit())
                    || first_choice(options, &[old, b"0"].concat()) != format!("{}0", entry.new)
            };
            if name.range.as_ref().is_some_and(is_unlinkable) {
                entry.obstacle = Some(Box::new(Reason::UnlinkableRange(old.to_vec())));
            } else if entry.new.as_bytes() != old && !allocator.claim(&entry.new, name.range) {
                entry.obstacle =
                    Some(Box::new(Reason::Taken { old: old.to_vec(), new: entry.new.clone() }));
            }
        }
        for index in free {
            let Entry { name: id, kinds, sharing, .. } = self.entries[index];
            let name = &outline.names[id];
            let follows_symbol = !kinds.is_empty()
                && sharing == Sharing::Same
                && chosen_name(outline, options, id).is_none();
            let shared =
                self.new_name(Target::Symbol(id)).filter(|_| follows_symbol).map(str::to_owned);
            let spelled = std::mem::take(&mut self.entries[index].new);
            self.entries[index].new = match shared {
                Some(shared) => shared,
                // Only the quotes were at fault.
                None if sharing == Sharing::Same && *spelled.as_bytes() == *name.spelling => {
                    spelled
                }
                None => allocator.claim_or_number(&name.spelling, spelled, name.range),
            };
        }
    }
}

/// The name that the user gave to the symbol of this spelling, if it is another.
fn chosen_name<'o>(outline: &Outline, options: &'o Options, id: NameId) -> Option<&'o str> {
    let name = &outline.names[id];
    name.symbol.filter(|_| name.range.is_none())?;
    options.chosen_name(&name.spelling).filter(|new| *new.as_bytes() != *name.spelling)
}
