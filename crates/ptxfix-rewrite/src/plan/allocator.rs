//! Hands out names that nothing else in the module has, in any scope.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;
use ptxfix_lex::spelling::{decimal, split_digits};
use ptxfix_lex::{Key, Names, Outline, is_routine};

use crate::fault::{Fault, Target, Uses};
use crate::{Options, Rule, builtins};

/// What the module has taken. It does not change, so threads can share it.
pub(super) struct Taken<'p> {
    names: &'p Names<'p>,
    options: &'p Options,
    has_ranges: bool,
    /// Undeclared names in debug data, which must not come to mean something.
    dangling: HashSet<&'p [u8]>,
}

/// A name that has been compared with those of the module, but not with other new ones.
pub(super) struct Candidate {
    pub name: Arc<str>,
    hash: u64,
    is_declared: bool,
    is_dangling: bool,
    is_routine: bool,
}

impl<'p> Taken<'p> {
    pub(super) fn new(
        outline: &'p Outline<'p>,
        options: &'p Options,
        uses: &Uses,
        faults: &[(Rule, Fault)],
    ) -> Taken<'p> {
        let undeclared =
            uses.iter().filter(|found| found.name.is_none() && found.role.is_debug_data());
        let mut dangling: HashSet<&[u8]> =
            undeclared.map(|found| outline.text_at(found.span)).collect();
        for (_, fault) in faults {
            if let Fault::Rebind { old, target: Target::Symbol(_) | Target::Inner(..), .. } = fault
            {
                dangling.remove(old.as_slice());
            }
        }
        Taken {
            names: &outline.names,
            options,
            has_ranges: outline.names.iter().any(|(_, name)| name.range.is_some()),
            dangling,
        }
    }

    /// The name that `old` gets unless that is taken. Only a faulty name is spelled anew.
    pub(super) fn first_choice(&self, old: &[u8]) -> Candidate {
        let is_sound = builtins::is_sound(old);
        self.candidate(if is_sound {
            String::from_utf8_lossy(old).into_owned()
        } else {
            self.options.scheme.spell(old)
        })
    }

    pub(super) fn candidate(&self, name: String) -> Candidate {
        let key = Key::plain(name.as_bytes());
        // A symbol that the user has renamed leaves its name free, so that two can be swapped.
        let is_vacated = || self.options.chosen_name(key.spelling).is_some_and(|new| *new != *name);
        Candidate {
            hash: key.hash(),
            is_declared: self
                .names
                .find_key(key)
                .is_some_and(|id| !self.names[id].inner.is_empty() || !is_vacated()),
            is_dangling: self.dangling.contains(key.spelling),
            is_routine: is_routine(key.spelling),
            name: name.as_str().into(),
        }
    }
}

/// The index of a name that the allocator has handed out.
pub(super) type NewName = u32;

pub(super) struct Allocator<'p> {
    taken: &'p Taken<'p>,
    pub given: Given,
    given_ranges: HashMap<Vec<u8>, u32>,
    /// Every plain name that ends in digits, less those. Only a new range needs this.
    stems: OnceCell<HashSet<Cow<'p, [u8]>>>,
    counter: u64,
    /// Whether only a full reading can tell if some name was free.
    pub has_tried_routine_name: bool,
}

/// The new names.
#[derive(Default)]
pub(super) struct Given {
    pub names: Vec<Arc<str>>,
    /// Those that no other declaration may get, with their hashes.
    claimed: HashTable<(u64, NewName)>,
}

impl Given {
    pub(super) fn contains(&self, spelling: &[u8], hash: u64) -> bool {
        let is_same = |&(other, index): &(u64, NewName)| {
            other == hash && self.names[index as usize].as_bytes() == spelling
        };
        self.claimed.find(hash, is_same).is_some()
    }

    /// Lists `name` and claims nothing.
    pub(super) fn add(&mut self, name: Arc<str>) -> NewName {
        self.names.push(name);
        self.names.len() as NewName - 1
    }
}

impl<'p> Allocator<'p> {
    pub(super) fn new(taken: &'p Taken<'p>, capacity: usize) -> Allocator<'p> {
        Allocator {
            taken,
            given: Given {
                names: Vec::with_capacity(capacity),
                claimed: HashTable::with_capacity(capacity),
            },
            given_ranges: HashMap::default(),
            stems: OnceCell::new(),
            counter: 0,
            has_tried_routine_name: false,
        }
    }

    /// Takes exactly this name, or `name<count>`, or gives it back if it is not free.
    pub(super) fn claim(
        &mut self,
        candidate: Candidate,
        range: Option<u32>,
    ) -> Result<NewName, Arc<str>> {
        let Candidate { name, hash, is_declared, is_routine, .. } = candidate;
        let bytes = name.as_bytes();
        self.has_tried_routine_name |= is_routine;
        if let Some(count) = range {
            // ptxas finds no member of a range whose prefix ends in a digit.
            if !split_digits(bytes).1.is_empty()
                || self.range_count(bytes).is_some()
                || self.stems().contains(bytes)
            {
                return Err(name);
            }
            self.given_ranges.insert(bytes.to_vec(), count);
            return Ok(self.given.add(name));
        }
        if is_declared || self.given.contains(bytes, hash) || self.range_around(bytes).is_some() {
            return Err(name);
        }
        if let Some(stems) = self.stems.get_mut() {
            stems.extend(stem(bytes).map(|stem| Cow::Owned(stem.to_vec())));
        }
        let index = self.given.add(name);
        self.given.claimed.insert_unique(hash, (hash, index), |&(hash, _)| hash);
        Ok(index)
    }

    /// Takes the first choice for `old`, or else the first free numbered form of it.
    pub(super) fn claim_or_number(
        &mut self,
        old: &[u8],
        first: Candidate,
        range: Option<u32>,
    ) -> NewName {
        let spelled = match self.claim_unless_dangling(first, range) {
            Ok(new) => return new,
            Err(spelled) => spelled,
        };
        loop {
            self.counter += 1;
            // The closing `_` keeps a range's prefix from ending in a digit.
            let name = self.taken.options.scheme.number(old, &spelled, self.counter)
                + range.map_or("", |_| "_");
            if builtins::is_reserved(name.as_bytes()) {
                continue;
            }
            match self.claim_unless_dangling(self.taken.candidate(name), range) {
                Ok(new) => return new,
                // Jump over a range, which can have billions of members.
                Err(name) => {
                    self.counter = self.counter.max(
                        self.range_around(name.as_bytes()).map_or(0, |count| u64::from(count) - 1),
                    )
                }
            }
        }
    }

    /// A name for an undeclared reference, which binds it to nothing.
    pub(super) fn fresh(&mut self, old: &[u8]) -> NewName {
        self.claim_or_number(old, self.taken.first_choice(old), None)
    }

    fn claim_unless_dangling(
        &mut self,
        candidate: Candidate,
        range: Option<u32>,
    ) -> Result<NewName, Arc<str>> {
        if candidate.is_dangling { Err(candidate.name) } else { self.claim(candidate, range) }
    }

    /// The count of the range that `name` is a member of.
    fn range_around(&self, name: &[u8]) -> Option<u32> {
        if !self.taken.has_ranges {
            return None;
        }
        let (stem, digits) = split_digits(name);
        let index = decimal(digits)?;
        self.range_count(stem).filter(|&count| index < count)
    }

    fn range_count(&self, prefix: &[u8]) -> Option<u32> {
        let names = self.taken.names;
        names
            .find_range(prefix)
            .and_then(|id| names[id].range)
            .or_else(|| self.given_ranges.get(prefix).copied())
    }

    fn stems(&self) -> &HashSet<Cow<'p, [u8]>> {
        self.stems.get_or_init(|| {
            let declared = self
                .taken
                .names
                .iter()
                .filter_map(|(_, name)| stem(&name.spelling))
                .map(Cow::Borrowed);
            let given = self.given.names.iter().filter_map(|name| stem(name.as_bytes()));
            declared.chain(given.map(|stem| Cow::Owned(stem.to_vec()))).collect()
        })
    }
}

/// `name` less the digits at its end, if it has any.
fn stem(name: &[u8]) -> Option<&[u8]> {
    Some(split_digits(name).0).filter(|stem| stem.len() < name.len())
}
