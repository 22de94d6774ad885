//! The table of declared names: one entry for each spelling, however often it is declared.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::kinds::{Local, Locals, Symbol};
use crate::spelling;

/// Stands for one [`Name`] of a module. Ids follow the order of first declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(u32);

impl NameId {
    /// The id as a small number, for tables of the caller's own.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One spelling, and all that it is declared as.
#[derive(Clone, Debug)]
pub struct Name<'a> {
    /// The name without quotes. Of a range, the prefix.
    pub spelling: Cow<'a, [u8]>,
    /// The module symbol of this spelling.
    pub symbol: Option<Symbol>,
    /// What it is declared as inside functions and sections.
    pub locals: Locals,
    /// For `name<N>`, the largest `N`. A range and a plain name of one spelling are two entries.
    pub range: Option<u32>,
    /// Whether every declaration is within PTX's grammar.
    pub is_legal: bool,
    /// Whether it is among [`Hints::reserved`](crate::Hints::reserved).
    pub is_reserved: bool,
    /// How many bytes of it are punctuation, quotes included and dots aside. The count saturates.
    pub punctuation: u8,
    /// Whether it starts with a letter or `$`, or with `_` and more. No constant, keyword or special
    /// register does, though a reserved word can.
    pub is_word_like: bool,
    /// Whether it is a range that a module symbol is a member of, or a member of a module's range.
    pub(crate) overlaps_symbol: bool,
    /// Whether its spelling has a dot, and starts as neither a register nor a generated label does.
    /// This and the next are kept so that a pass over all names need not fetch their text.
    pub(crate) is_dotted: bool,
    pub(crate) has_sigil: bool,
    hash: u32,
}

impl<'a> Name<'a> {
    /// The name that `word` declares, as yet neither a symbol nor a local name.
    #[inline]
    pub(crate) fn new(word: &'a [u8], is_legal: bool, range: Option<u32>) -> Name<'a> {
        let punctuation = if is_legal { 0 } else { spelling::punctuation(word) };
        let spelling = if punctuation == 0 { Cow::Borrowed(word) } else { spelling::unquote(word) };
        let has_sigil = spelling.starts_with(b"%") || spelling::is_generated_label(&spelling);
        Name {
            symbol: None,
            locals: Locals::empty(),
            range,
            is_legal,
            is_reserved: false,
            punctuation: punctuation.try_into().unwrap_or(u8::MAX),
            is_word_like: matches!(*spelling, [b'A'..=b'Z' | b'a'..=b'z' | b'$', ..] | [b'_', _, ..]),
            overlaps_symbol: false,
            is_dotted: !is_legal && !has_sigil && memchr::memchr(b'.', &spelling).is_some(),
            has_sigil,
            hash: hash(&spelling) as u32,
            spelling,
        }
    }

    /// Whether its module symbol is a function or a kernel.
    pub fn is_function(&self) -> bool {
        self.symbol.is_some_and(Symbol::is_function)
    }

    /// Whether it is declared as a module symbol, or as a variable in a body.
    pub fn is_symbol_or_variable(&self) -> bool {
        self.symbol.is_some() || !self.locals.is_disjoint(Local::VARIABLES)
    }

    /// Whether [`Module::names`](crate::Module::names) lists it.
    pub(crate) fn is_listed(&self) -> bool {
        self.is_symbol_or_variable() || !self.is_legal || self.is_reserved || self.overlaps_symbol
    }

    fn absorb(&mut self, other: &Name) {
        self.symbol = match (self.symbol, other.symbol) {
            (Some(first), Some(later)) => Some(first.with(later)),
            (first, later) => first.or(later),
        };
        self.locals |= other.locals;
        self.range = self.range.max(other.range);
        self.is_legal &= other.is_legal;
        self.punctuation = self.punctuation.max(other.punctuation);
    }
}

/// Declared names, by id and by spelling.
#[derive(Debug, Default)]
pub(crate) struct Names<'a> {
    entries: Vec<Name<'a>>,
    by_spelling: HashTable<NameId>,
    pub has_ranges: bool,
    /// The most punctuation marks in any one name.
    pub punctuation: u8,
    /// Whether any name has a comma or a space outside quotes.
    pub has_separators: bool,
}

impl<'a> Names<'a> {
    pub(crate) fn with_capacity(capacity: usize) -> Names<'a> {
        let (entries, by_spelling) =
            (Vec::with_capacity(capacity), HashTable::with_capacity(capacity));
        Names { entries, by_spelling, ..Names::default() }
    }

    pub(crate) fn into_owned(self) -> Names<'static> {
        let owned = |name: Name| Name { spelling: name.spelling.into_owned().into(), ..name };
        let Names { entries, by_spelling, has_ranges, punctuation, has_separators } = self;
        Names {
            entries: entries.into_iter().map(owned).collect(),
            by_spelling,
            has_ranges,
            punctuation,
            has_separators,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.entries.len()
    }

    /// The names in the order of their first declaration.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        (0..).map(NameId).zip(&self.entries)
    }

    pub(crate) fn listed(&self) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        self.iter().filter(|(_, name)| name.is_listed())
    }

    #[inline]
    pub(crate) fn find(&self, key: Key) -> Option<NameId> {
        self.find_hashed(key.hash as u32, key.spelling, key.is_range)
    }

    #[inline]
    fn find_hashed(&self, hash: u32, spelling: &[u8], is_range: bool) -> Option<NameId> {
        let is_match = |&id: &NameId| {
            let name = &self[id];
            name.hash == hash && name.range.is_some() == is_range && *name.spelling == *spelling
        };
        self.by_spelling.find(widen(hash), is_match).copied()
    }

    /// The names whose spelling has this [`Key::hash`].
    pub(crate) fn with_hash(&self, full_hash: u64) -> impl Iterator<Item = NameId> {
        self.by_spelling.iter_hash(widen(full_hash as u32)).copied().filter(move |&id| {
            self[id].hash == full_hash as u32 && hash(&self[id].spelling) == full_hash
        })
    }

    /// The range that `spelling` is a member of.
    pub(crate) fn range_around(&self, spelling: &[u8]) -> Option<NameId> {
        let (prefix, digits) = spelling::split_digits(spelling);
        let (index, id) = (spelling::decimal(digits)?, self.find(Key::range(prefix))?);
        (Some(index) < self[id].range).then_some(id)
    }

    /// Each local name that overlaps a module symbol without having its spelling, and that symbol.
    pub(crate) fn overlaps(&self) -> impl Iterator<Item = (NameId, NameId)> {
        let plain =
            self.iter().take_while(|_| self.has_ranges).filter(|(_, name)| name.range.is_none());
        let members = plain.filter_map(|(id, name)| Some((id, self.range_around(&name.spelling)?)));
        members.flat_map(|(member, range)| [(member, range), (range, member)]).filter(
            |&(local, symbol)| !self[local].locals.is_empty() && self[symbol].symbol.is_some(),
        )
    }

    /// Marks the names that are listed for a reason that their own declarations do not show.
    pub(crate) fn mark_listed(&mut self, reserved: &[&[u8]]) {
        for key in reserved.iter().flat_map(|spelling| [Key::plain(spelling), Key::range(spelling)])
        {
            if let Some(id) = self.find(key) {
                self[id].is_reserved = true;
            }
        }
        for (local, _) in self.overlaps().collect::<Vec<_>>() {
            self[local].overlaps_symbol = true;
        }
    }

    /// Takes in the names of `other`, and gives the id here for each id there.
    pub(crate) fn merge(&mut self, other: Names<'a>) -> Vec<NameId> {
        other.entries.into_iter().map(|name| self.insert(name)).collect()
    }

    pub(crate) fn insert(&mut self, name: Name<'a>) -> NameId {
        self.has_ranges |= name.range.is_some();
        if name.punctuation > 0 {
            self.punctuation = self.punctuation.max(name.punctuation);
            self.has_separators |= matches!(name.spelling, Cow::Borrowed(word) if word.iter().copied().any(spelling::is_separator));
        }
        if let Some(id) = self.find_hashed(name.hash, &name.spelling, name.range.is_some()) {
            self[id].absorb(&name);
            return id;
        }
        let id = NameId(self.entries.len() as u32);
        self.by_spelling
            .insert_unique(widen(name.hash), id, |id| widen(self.entries[id.index()].hash));
        self.entries.push(name);
        id
    }
}

impl<'a> Index<NameId> for Names<'a> {
    type Output = Name<'a>;

    fn index(&self, id: NameId) -> &Name<'a> {
        &self.entries[id.index()]
    }
}

impl<'a> IndexMut<NameId> for Names<'a> {
    fn index_mut(&mut self, id: NameId) -> &mut Name<'a> {
        &mut self.entries[id.index()]
    }
}

/// A spelling to look up, hashed once for several tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<'k> {
    spelling: &'k [u8],
    pub hash: u64,
    is_range: bool,
}

impl<'k> Key<'k> {
    #[inline]
    pub(crate) fn plain(spelling: &'k [u8]) -> Key<'k> {
        Key { spelling, hash: hash(spelling), is_range: false }
    }

    pub(crate) fn range(prefix: &'k [u8]) -> Key<'k> {
        Key { is_range: true, ..Key::plain(prefix) }
    }
}

/// The seed is random, so that no input can be made to collide.
#[inline]
fn hash(spelling: &[u8]) -> u64 {
    static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    let mut hasher = SEED.build_hasher();
    hasher.write(spelling);
    let hash = hasher.finish();
    hash ^ hash >> 32
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
