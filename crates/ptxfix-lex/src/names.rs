//! The table of declared names: one entry for each spelling, however often it is declared.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::ops::{BitOr, Index};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::{Reading, spelling};

/// A name's place in its table. Ids follow the order of first declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(u32);

impl NameId {
    /// The id as an index, for tables that run beside [`Names`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One spelling and all that it is declared as.
#[derive(Clone, Debug)]
pub struct Name<'a> {
    /// The name without quotes. Of a range, the prefix.
    pub spelling: Cow<'a, [u8]>,
    /// The module symbol of this spelling.
    pub symbol: Option<Symbol>,
    /// What it is declared as inside functions and sections.
    pub inner: InnerSet,
    /// For `name<N>`, the largest `N`. A range and a plain name of one spelling are two entries.
    pub range: Option<u32>,
    /// Whether every declaration is within PTX's grammar.
    pub is_legal: bool,
    /// The level of reading that finds all its uses.
    pub reading: Reading,
    /// How many bytes of it are punctuation, dots aside. The count saturates.
    pub punctuation: u8,
    /// Its first byte, at hand so that a pass over all names need not fetch their text.
    pub initial: u8,
    hash: u32,
}

impl<'a> Name<'a> {
    /// The name that `word` declares, as yet neither a symbol nor an inner name.
    #[inline]
    pub(crate) fn new(word: &'a [u8], is_legal: bool, range: Option<u32>) -> Name<'a> {
        let punctuation = if is_legal { 0 } else { spelling::punctuation(word) };
        let spelling = if punctuation == 0 { Cow::Borrowed(word) } else { spelling::unquote(word) };
        // What a new range must not swallow, a quick reading has set aside.
        let floor = if range.is_some() { Reading::Careful } else { Reading::Quick };
        Name {
            symbol: None,
            inner: InnerSet::EMPTY,
            range,
            is_legal,
            reading: Reading::needed_for(&spelling, is_legal).max(floor),
            punctuation: punctuation.try_into().unwrap_or(u8::MAX),
            initial: spelling.first().copied().unwrap_or(0),
            hash: hash(&spelling),
            spelling,
        }
    }

    /// Whether its module symbol is a function or a kernel.
    pub fn is_function(&self) -> bool {
        matches!(self.symbol, Some(Symbol { kind: Kind::Kernel | Kind::Function, .. }))
    }

    /// Whether it is declared as a module symbol, or as a variable in a body.
    pub fn may_be_variable(&self) -> bool {
        self.symbol.is_some() || self.inner.contains(Inner::Variable)
    }

    fn absorb(&mut self, other: &Name) {
        // A definition says more about a symbol than `.extern` does.
        let is_definition = |symbol: &Symbol| symbol.linkage > Linkage::Extern;
        self.symbol = match self.symbol {
            Some(known) if is_definition(&known) => Some(known),
            known => other.symbol.filter(is_definition).or(known).or(other.symbol),
        };
        self.inner = self.inner | other.inner;
        self.range = self.range.max(other.range);
        self.is_legal &= other.is_legal;
        self.punctuation = self.punctuation.max(other.punctuation);
    }
}

/// A name that the whole module sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What it names.
    pub kind: Kind,
    /// Who else sees it.
    pub linkage: Linkage,
}

impl Symbol {
    /// Whether other modules can refer to it.
    pub fn is_linkable(self) -> bool {
        self.kind == Kind::Kernel || self.linkage != Linkage::Private
    }

    /// Whether host code can look it up by name.
    pub fn is_host_addressable(self) -> bool {
        matches!(
            self.kind,
            Kind::Kernel | Kind::Variable(Space::Global | Space::Const | Space::Tex)
        )
    }
}

/// What a module symbol names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `.entry`
    Kernel,
    /// `.func`
    Function,
    /// A variable, texture, sampler or surface.
    Variable(Space),
}

/// A state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// `.global`
    Global,
    /// `.const`
    Const,
    /// `.shared`
    Shared,
    /// `.local`
    Local,
    /// `.param`
    Param,
    /// `.reg`
    Reg,
    /// `.tex`
    Tex,
}

impl Space {
    pub(crate) fn from_keyword(keyword: &[u8]) -> Option<Space> {
        Some(match keyword {
            b".global" => Space::Global,
            b".const" => Space::Const,
            b".shared" => Space::Shared,
            b".local" => Space::Local,
            b".param" => Space::Param,
            b".reg" => Space::Reg,
            b".tex" => Space::Tex,
            _ => return None,
        })
    }
}

/// A linking directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Linkage {
    /// None is given.
    Private,
    /// `.extern`
    Extern,
    /// `.visible`
    Visible,
    /// `.weak`
    Weak,
    /// `.common`
    Common,
}

/// What a name inside a function or a section names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inner {
    /// `L:` in a body.
    Label,
    /// `L:` in a section.
    SectionLabel,
    /// `.reg`, in a body or as a parameter.
    Register,
    /// `.reg .b128` in a body, which can hold no address.
    WideRegister,
    /// `.local`, `.shared`, `.global` or `.const` in a body.
    Variable,
    /// `.param` in the header of an `.entry`.
    KernelParameter,
    /// The same of a texture, a sampler or a surface, which is used without `ld.param`.
    ImageParameter,
    /// `.param` in the body of an `.entry`: a call's argument or result.
    KernelSlot,
    /// `.param` in the header of a `.func`.
    FunctionParameter,
    /// `.param` in the body of a `.func`.
    FunctionSlot,
    /// A parameter of a `.callprototype`.
    PrototypeParameter,
}

impl Inner {
    /// Whether it is declared with `.reg`.
    pub fn is_register(self) -> bool {
        matches!(self, Inner::Register | Inner::WideRegister)
    }
}

/// A set of [`Inner`] kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InnerSet(u16);

impl InnerSet {
    /// No kind.
    pub const EMPTY: InnerSet = InnerSet(0);

    /// The set of `kinds`.
    pub const fn of(kinds: &[Inner]) -> InnerSet {
        match kinds {
            [] => InnerSet::EMPTY,
            [first, rest @ ..] => InnerSet(1 << *first as u16 | InnerSet::of(rest).0),
        }
    }

    /// Whether `kind` is in the set.
    pub fn contains(self, kind: Inner) -> bool {
        self.0 >> kind as u16 & 1 == 1
    }

    /// Whether the set has no kind.
    pub fn is_empty(self) -> bool {
        self == InnerSet::EMPTY
    }

    /// The kinds that are in both sets.
    pub fn intersection(self, other: InnerSet) -> InnerSet {
        InnerSet(self.0 & other.0)
    }
}

impl BitOr for InnerSet {
    type Output = InnerSet;

    fn bitor(self, other: InnerSet) -> InnerSet {
        InnerSet(self.0 | other.0)
    }
}

/// Declared names, by id and by spelling.
#[derive(Clone, Debug, Default)]
pub struct Names<'a> {
    entries: Vec<Name<'a>>,
    by_spelling: HashTable<NameId>,
}

impl<'a> Names<'a> {
    pub(crate) fn with_capacity(capacity: usize) -> Names<'a> {
        Names {
            entries: Vec::with_capacity(capacity),
            by_spelling: HashTable::with_capacity(capacity),
        }
    }

    /// How many names there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The names in the order of their first declaration.
    pub fn iter(&self) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        (0..).map(NameId).zip(&self.entries)
    }

    /// The plain name of this spelling.
    pub fn find(&self, spelling: &[u8]) -> Option<NameId> {
        self.find_key(Key::plain(spelling))
    }

    /// The range `prefix<N>`.
    pub fn find_range(&self, prefix: &[u8]) -> Option<NameId> {
        self.find_key(Key::range(prefix))
    }

    /// The name that `key` spells.
    #[inline]
    pub fn find_key(&self, key: Key) -> Option<NameId> {
        let is_match = |&id: &NameId| {
            let name = &self[id];
            name.hash == key.hash
                && name.range.is_some() == key.is_range
                && *name.spelling == *key.spelling
        };
        self.by_spelling.find(widen(key.hash), is_match).copied()
    }

    /// Takes in the names of `other`, and gives the id here for each id there.
    pub(crate) fn merge(&mut self, other: Names<'a>) -> Vec<NameId> {
        other.entries.into_iter().map(|name| self.insert(name)).collect()
    }

    pub(crate) fn insert(&mut self, name: Name<'a>) -> NameId {
        let key = Key { spelling: &name.spelling, hash: name.hash, is_range: name.range.is_some() };
        if let Some(id) = self.find_key(key) {
            self.entries[id.index()].absorb(&name);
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

/// A spelling to look up, hashed once for several tables.
#[derive(Clone, Copy, Debug)]
pub struct Key<'k> {
    /// The spelling.
    pub spelling: &'k [u8],
    pub(crate) hash: u32,
    pub(crate) is_range: bool,
}

impl<'k> Key<'k> {
    /// The key of a name that is no range.
    pub fn plain(spelling: &'k [u8]) -> Key<'k> {
        Key { spelling, hash: hash(spelling), is_range: false }
    }

    pub(crate) fn range(prefix: &'k [u8]) -> Key<'k> {
        Key { is_range: true, ..Key::plain(prefix) }
    }

    /// The hash, for a table of the caller's own.
    pub fn hash(self) -> u64 {
        widen(self.hash)
    }
}

#[inline]
fn hash(spelling: &[u8]) -> u32 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(spelling);
    let hash = hasher.finish();
    (hash >> 32 ^ hash) as u32
}

/// The table reads both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
