//! Hands out names that nothing else in the module has, in any scope.

use std::borrow::Cow;

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;
use ptxfix_lex::spelling::{decimal, split_digits};

use super::scheme::Scheme;
use crate::ptx::reserved;

/// The names that a module has before its repair.
pub(crate) trait Existing: Sync {
    /// Whether something that keeps its name is called `name`.
    fn declares(&self, name: &[u8]) -> bool;

    /// Whether debug data has `name` though nothing declares it. It must not come to mean something.
    fn dangles(&self, _name: &[u8]) -> bool {
        false
    }

    /// The `N` of `prefix<N>`.
    fn range_len(&self, _prefix: &[u8]) -> Option<u32> {
        None
    }

    /// Every declared spelling. Only a new range needs this.
    fn spellings(&self) -> Vec<&[u8]> {
        Vec::new()
    }
}

/// A name that has been compared with the existing ones, but not with other new ones. Threads can
/// make these side by side.
pub(crate) struct Candidate {
    pub name: Arc<str>,
    hash: u64,
    is_taken: bool,
    is_dangling: bool,
}

/// The index of a name in [`Allocator::names`].
pub(crate) type NewName = u32;

pub(crate) struct Allocator<'e> {
    existing: &'e dyn Existing,
    scheme: Scheme,
    hasher: RandomState,
    /// All that it has handed out.
    pub names: Vec<Arc<str>>,
    /// Those of them that nothing else may get, with their hashes.
    claimed: HashTable<(u32, NewName)>,
    claimed_ranges: HashMap<Vec<u8>, u32>,
    /// The prefixes of numbered names, old and new: `r12` gives `r`.
    prefixes: OnceLock<HashSet<Cow<'e, [u8]>>>,
    counter: u64,
}

impl<'e> Allocator<'e> {
    pub(crate) fn new(
        existing: &'e dyn Existing,
        scheme: Scheme,
        capacity: usize,
    ) -> Allocator<'e> {
        Allocator {
            existing,
            scheme,
            hasher: RandomState::default(),
            names: Vec::with_capacity(capacity),
            claimed: HashTable::with_capacity(capacity),
            claimed_ranges: HashMap::default(),
            prefixes: OnceLock::new(),
            counter: 0,
        }
    }

    /// The name that `old` gets unless that is taken.
    pub(crate) fn first_choice(&self, old: &[u8]) -> Candidate {
        self.candidate(&self.scheme.first_choice(old))
    }

    pub(crate) fn candidate(&self, name: &str) -> Candidate {
        let bytes = name.as_bytes();
        let in_range = || range_around(bytes, |prefix| self.existing.range_len(prefix)).is_some();
        Candidate {
            hash: self.hasher.hash_one(bytes),
            is_taken: self.existing.declares(bytes) || in_range(),
            is_dangling: self.existing.dangles(bytes),
            name: name.into(),
        }
    }

    /// Lists `name` and claims nothing.
    pub(crate) fn list(&mut self, name: Arc<str>) -> NewName {
        self.names.push(name);
        self.names.len() as NewName - 1
    }

    /// Takes exactly this name, or `name<count>`, or gives it back if it is not free.
    pub(crate) fn claim(
        &mut self,
        candidate: Candidate,
        range: Option<u32>,
    ) -> Result<NewName, Arc<str>> {
        let Candidate { name, hash, is_taken, .. } = candidate;
        if let Some(count) = range {
            return self.claim_range(name, count);
        }
        let (bytes, hash) = (name.as_bytes(), hash as u32);
        let is_same =
            |&(other, index): &(u32, NewName)| other == hash && self.names[index as usize] == name;
        let in_new_range =
            || range_around(bytes, |prefix| self.claimed_ranges.get(prefix).copied()).is_some();
        if is_taken
            || self.claimed.find(widen(hash), is_same).is_some()
            || !self.claimed_ranges.is_empty() && in_new_range()
        {
            return Err(name);
        }
        if let Some(prefixes) = self.prefixes.get_mut() {
            prefixes.extend(prefix(bytes).map(|prefix| Cow::Owned(prefix.to_vec())));
        }
        let index = self.list(name);
        self.claimed.insert_unique(widen(hash), (hash, index), |&(hash, _)| widen(hash));
        Ok(index)
    }

    fn claim_range(&mut self, name: Arc<str>, count: u32) -> Result<NewName, Arc<str>> {
        let bytes = name.as_bytes();
        let prefixes = self.prefixes.get_or_init(|| {
            let old = self.existing.spellings().into_iter().filter_map(prefix).map(Cow::Borrowed);
            let new = self.names.iter().filter_map(|name| prefix(name.as_bytes()));
            old.chain(new.map(|prefix| Cow::Owned(prefix.to_vec()))).collect()
        });
        // ptxas finds no member of a range whose prefix ends in a digit.
        if prefix(bytes).is_some() || self.range_len(bytes).is_some() || prefixes.contains(bytes) {
            return Err(name);
        }
        self.claimed_ranges.insert(bytes.to_vec(), count);
        Ok(self.list(name))
    }

    /// Takes `first`, the first choice for `old`, or else the first free numbered form of it.
    pub(crate) fn claim_or_number(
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
            let name = self.scheme.number(old, &spelled, self.counter) + range.map_or("", |_| "_");
            if reserved::is_reserved(name.as_bytes()) {
                continue;
            }
            if let Ok(new) = self.claim_unless_dangling(self.candidate(&name), range) {
                return new;
            }
            // Jump over a range, which can have billions of members.
            let len = range_around(name.as_bytes(), |prefix| self.range_len(prefix));
            self.counter = self.counter.max(len.map_or(0, |len| u64::from(len) - 1));
        }
    }

    /// A name like `old` that nothing has.
    pub(crate) fn fresh(&mut self, old: &[u8], range: Option<u32>) -> Arc<str> {
        let new = self.claim_or_number(old, self.first_choice(old), range);
        Arc::clone(&self.names[new as usize])
    }

    fn claim_unless_dangling(
        &mut self,
        candidate: Candidate,
        range: Option<u32>,
    ) -> Result<NewName, Arc<str>> {
        if candidate.is_dangling { Err(candidate.name) } else { self.claim(candidate, range) }
    }

    fn range_len(&self, prefix: &[u8]) -> Option<u32> {
        self.existing.range_len(prefix).or_else(|| self.claimed_ranges.get(prefix).copied())
    }
}

/// The length of the range that `name` is a member of.
fn range_around(name: &[u8], range_len: impl Fn(&[u8]) -> Option<u32>) -> Option<u32> {
    let (prefix, digits) = split_digits(name);
    let index = decimal(digits)?;
    range_len(prefix).filter(|&len| index < len)
}

/// `name` less the digits at its end, if it has any.
fn prefix(name: &[u8]) -> Option<&[u8]> {
    Some(split_digits(name).0).filter(|prefix| prefix.len() < name.len())
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
