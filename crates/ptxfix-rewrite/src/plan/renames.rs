//! The one rename map: which declarations get a new name, and which name.

use ptxfix_lex::{Locals, Module, Name, NameId, Span};

use super::Named;
use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::naming::{Allocator, Candidate, Existing, NewName};
use crate::options::Options;
use crate::proposal::{Check, Renaming, Sharing, Target};

/// The new name of one module symbol, or of the local declarations of one spelling.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub name: NameId,
    /// The index in [`Renames::causes`] of the first that asked for it.
    pub cause: u8,
    /// The local kinds that are renamed. If there are none, it is the symbol.
    pub locals: Locals,
    sharing: Sharing,
    is_chosen: bool,
    pub new: NewName,
}

/// The indexes of one name's entries.
#[derive(Clone, Copy, Default)]
struct Slots {
    symbol: Option<u32>,
    local: Option<u32>,
}

pub(super) struct Renames {
    /// In order of declaration.
    pub entries: Vec<Entry>,
    /// Who asks for renames, and what they say is wrong with a name.
    pub causes: Vec<Named<&'static str>>,
    /// For entries that cannot have the name that they need. The spans are yet to be set.
    pub refusals: Vec<(u32, Refusal)>,
    /// By name. It is no longer than the last renamed name needs.
    slots: Vec<Slots>,
}

impl Renames {
    /// What the rules and the user want renamed, as yet without new names.
    pub(super) fn requested(
        module: &Module,
        options: &Options,
        checks: &[Named<&dyn Check>],
    ) -> Renames {
        let mut causes: Vec<_> =
            checks.iter().map(|(name, check)| (*name, check.fault_of_name())).collect();
        let by_user = causes.len() as u8;
        causes.push(("rename", "is to be renamed"));
        let chosen = options
            .renames()
            .filter(|(old, new)| *old != new.as_bytes())
            .filter_map(|(old, _)| module.find(old));
        let chosen = chosen.map(|name| Renaming {
            name,
            symbol: true,
            locals: Locals::empty(),
            sharing: Sharing::Same,
        });

        let by_rules = checks.iter().zip(0..).flat_map(|((_, check), cause)| {
            check.renamings(module).into_iter().map(move |wish| (cause, wish))
        });
        let mut wishes: Vec<(u8, Renaming)> =
            by_rules.chain(chosen.map(|wish| (by_user, wish))).collect();
        wishes.sort_by_key(|(_, wish)| wish.name);
        let mut renames = Renames {
            entries: Vec::with_capacity(wishes.len()),
            causes,
            refusals: Vec::new(),
            slots: Vec::new(),
        };
        for wishes in wishes.chunk_by(|(_, one), (_, other)| one.name == other.name) {
            let has_symbol = module[wishes[0].1.name].symbol.is_some();
            let is_chosen = has_symbol && wishes.iter().any(|&(cause, _)| cause == by_user);
            renames.add(wishes, has_symbol, is_chosen);
        }
        renames
    }

    /// Joins all the `wishes` for one name into an entry for its symbol and one for its locals.
    fn add(&mut self, wishes: &[(u8, Renaming)], has_symbol: bool, is_chosen: bool) {
        let entry = |&(cause, Renaming { name, locals, sharing, .. }): &(u8, Renaming)| Entry {
            name,
            cause,
            locals,
            sharing,
            is_chosen,
            new: 0,
        };
        let symbol = wishes
            .iter()
            .find(|(_, wish)| wish.symbol && has_symbol)
            .map(|wish| Entry { locals: Locals::empty(), ..entry(wish) });
        // If the user moves the symbol away, there is nothing left to keep apart from.
        let locals = wishes.iter().filter(|(_, wish)| {
            !(wish.locals.is_empty() || is_chosen && wish.sharing == Sharing::Apart)
        });
        let local = locals.map(entry).reduce(|first, later| Entry {
            locals: first.locals | later.locals,
            sharing: first.sharing.max(later.sharing),
            ..first
        });
        let [symbol, local] = [symbol, local].map(|entry| {
            self.entries.push(entry?);
            Some(self.entries.len() as u32 - 1)
        });
        self.slots.resize(wishes[0].1.name.index(), Slots::default());
        self.slots.push(Slots { symbol, local });
    }

    /// The index of the entry that renames `target`.
    pub(super) fn index_of(&self, target: Target) -> Option<u32> {
        match target {
            Target::Symbol(name) => self.slots.get(name.index())?.symbol,
            Target::Local(name, locals) => self
                .slots
                .get(name.index())?
                .local
                .filter(|&index| !self.entries[index as usize].locals.is_disjoint(locals)),
            Target::Declared(_) | Target::Nothing => None,
        }
    }

    pub(super) fn new_name(&self, target: Target) -> Option<NewName> {
        self.index_of(target).map(|index| self.entries[index as usize].new)
    }

    /// Places the names that may not be numbered, and then the rest in order of declaration.
    pub(super) fn allocate<'e>(
        &mut self,
        module: &Module,
        options: &Options,
        existing: &'e dyn Existing,
    ) -> Allocator<'e> {
        let mut allocator = Allocator::new(existing, options.scheme, self.entries.len());
        let candidate = |entry: &Entry, name: &Name| {
            let is_symbol = entry.locals.is_empty();
            let chosen = (entry.is_chosen && is_symbol)
                .then(|| options.chosen_name(&name.spelling))
                .flatten();
            let is_fixed = chosen.is_some()
                || is_symbol && name.symbol.is_some_and(|symbol| symbol.is_linkable());
            (
                is_fixed,
                chosen.map_or_else(
                    || allocator.first_choice(&name.spelling),
                    |new| allocator.candidate(new),
                ),
            )
        };
        let candidates = module.map_names(&self.entries, |entry| entry.name, candidate);

        let mut free: Vec<(usize, Candidate)> = Vec::new();
        for (index, (is_fixed, candidate)) in candidates.into_iter().flatten().enumerate() {
            if is_fixed {
                let (new, refusal) =
                    place_exactly(&module[self.entries[index].name], candidate, &mut allocator);
                self.entries[index].new = new;
                self.refusals.extend(refusal.map(|refusal| (index as u32, refusal)));
            } else {
                free.push((index, candidate));
            }
        }
        for (index, candidate) in free {
            let Entry { name: id, locals, sharing, is_chosen, .. } = self.entries[index];
            let name = &module[id];
            let follows_symbol = !locals.is_empty() && sharing == Sharing::Same && !is_chosen;
            self.entries[index].new =
                match self.new_name(Target::Symbol(id)).filter(|_| follows_symbol) {
                    Some(shared) => shared,
                    None if sharing == Sharing::Same && only_loses_quotes(name, &candidate) => {
                        allocator.list(candidate.name)
                    }
                    None => allocator.claim_or_number(&name.spelling, candidate, name.range),
                };
        }
        allocator
    }
}

/// Gives `name` this candidate or none: other modules, or the user, count on it.
fn place_exactly(
    name: &Name,
    candidate: Candidate,
    allocator: &mut Allocator,
) -> (NewName, Option<Refusal>) {
    if only_loses_quotes(name, &candidate) {
        return (allocator.list(candidate.name), None);
    }
    let old = Printable(&name.spelling);
    // Another module may declare the members one by one, and they have to get the same names there.
    let is_unlinkable = name.range.is_some()
        && (candidate.name.ends_with(|last: char| last.is_ascii_digit())
            || *allocator.first_choice(&[old.0, b"0"].concat()).name
                != format!("{}0", candidate.name));
    if is_unlinkable {
        let message = format!("the members of the range `{old}<N>` would no longer link");
        let help = "declare them one by one, or rename the range in the source";
        return (
            allocator.list(candidate.name),
            Some(Refusal::new(RefusalKind::NameTaken, Span::default(), message, help)),
        );
    }
    match allocator.claim(candidate, name.range) {
        Ok(new) => (new, None),
        Err(new) => {
            (allocator.list(new.clone()), Some(Refusal::taken(Span::default(), old.0, &new)))
        }
    }
}

fn only_loses_quotes(name: &Name, candidate: &Candidate) -> bool {
    name.punctuation > 0 && *candidate.name.as_bytes() == *name.spelling
}
