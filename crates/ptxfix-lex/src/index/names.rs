//! The table of declared names. Each chunk fills its own, and threads join them into one.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;

use super::key::Key;
use super::name::{Name, NameId};
use crate::{parallel, spelling};

/// Names are stored in pages, so that joining tables copies none.
const PAGE_LEN: usize = 512;

/// Into how many parts a joined table is split by hash, so that threads can fill them side by side.
const SHARDS: usize = 16;

/// Declared names, by id and by spelling.
#[derive(Debug)]
pub(crate) struct Names<'a> {
    /// The last page of each chunk is not full, so ids have gaps.
    pages: Vec<Vec<Name<'a>>>,
    shards: Vec<HashTable<NameId>>,
    pub extremes: Extremes,
}

/// What the search has to be ready for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extremes {
    pub has_ranges: bool,
    /// Whether any name has a comma or a space outside quotes.
    pub has_separators: bool,
    /// The most punctuation marks in any one name.
    pub punctuation: u8,
}

impl Extremes {
    fn max(self, other: Extremes) -> Extremes {
        Extremes {
            has_ranges: self.has_ranges || other.has_ranges,
            has_separators: self.has_separators || other.has_separators,
            punctuation: self.punctuation.max(other.punctuation),
        }
    }
}

/// Turns the ids of one chunk's table into those of the joined one.
pub(super) struct Renumbering {
    first: u32,
    /// The names that an earlier chunk has too, each with its id there.
    repeated: Vec<(NameId, NameId)>,
}

impl Renumbering {
    pub(super) fn into_fn(self) -> impl Fn(NameId) -> NameId {
        let repeated: foldhash::HashMap<NameId, NameId> = self.repeated.into_iter().collect();
        move |own| {
            let id = NameId(self.first + own.0);
            repeated.get(&id).copied().unwrap_or(id)
        }
    }
}

impl Default for Names<'_> {
    fn default() -> Self {
        Names { pages: Vec::new(), shards: vec![HashTable::new()], extremes: Extremes::default() }
    }
}

impl<'a> Names<'a> {
    /// Joins the tables of chunks that follow each other.
    pub(super) fn join(tables: Vec<Names<'a>>) -> (Names<'a>, Vec<Renumbering>) {
        let by_shard = parallel::map(&tables, |table| {
            let mut by_shard: [Vec<(u32, NameId)>; SHARDS] = Default::default();
            table
                .iter()
                .for_each(|(id, name)| by_shard[shard(name.hash, SHARDS)].push((name.hash, id)));
            by_shard
        });
        let (mut names, mut renumberings) = (Names::default(), Vec::new());
        for table in tables {
            renumberings.push(Renumbering { first: names.id_limit() as u32, repeated: Vec::new() });
            names.pages.extend(table.pages);
            names.extremes = names.extremes.max(table.extremes);
        }
        let shards = parallel::map(0..SHARDS, |shard| {
            let mut table =
                HashTable::with_capacity(by_shard.iter().map(|own| own[shard].len()).sum());
            let mut repeated = Vec::new();
            for (chunk, (own, Renumbering { first, .. })) in
                by_shard.iter().zip(&renumberings).enumerate()
            {
                for (hash, id) in
                    own[shard].iter().map(|&(hash, own)| (widen(hash), NameId(first + own.0)))
                {
                    match table
                        .find(hash, |&earlier: &NameId| names[earlier].is_spelled_as(&names[id]))
                    {
                        Some(&earlier) => repeated.push((chunk, id, earlier)),
                        None => drop(table.insert_unique(hash, id, |&id| widen(names[id].hash))),
                    }
                }
            }
            (table, repeated)
        });
        names.shards.clear();
        for (table, repeated) in shards {
            names.shards.push(table);
            for (chunk, id, earlier) in repeated {
                names[id].is_repeated = true;
                let later = names[id].clone();
                names[earlier].absorb(&later);
                renumberings[chunk].repeated.push((id, earlier));
            }
        }
        (names, renumberings)
    }

    /// Adds a declaration to the table of a chunk.
    pub(crate) fn insert(&mut self, name: Name<'a>) -> NameId {
        if name.punctuation > 0 || name.range.is_some() {
            let has_separators = matches!(name.spelling, Cow::Borrowed(word) if word.iter().copied().any(spelling::is_separator));
            self.extremes = self.extremes.max(Extremes {
                has_ranges: name.range.is_some(),
                has_separators,
                punctuation: name.punctuation,
            });
        }
        let hash = widen(name.hash);
        if let Some(&id) = self.shards[0].find(hash, |&id| self[id].is_spelled_as(&name)) {
            self[id].absorb(&name);
            return id;
        }
        if self.pages.last().is_none_or(|page| page.len() == PAGE_LEN) {
            self.pages.push(Vec::with_capacity(if self.pages.is_empty() { 0 } else { PAGE_LEN }));
        }
        let last = self.pages.len() - 1;
        let id = NameId((last * PAGE_LEN + self.pages[last].len()) as u32);
        self.pages[last].push(name);
        let hash_of =
            |id: &NameId| widen(self.pages[id.index() / PAGE_LEN][id.index() % PAGE_LEN].hash);
        self.shards[0].insert_unique(hash, id, hash_of);
        id
    }

    pub(crate) fn into_owned(self) -> Names<'static> {
        let owned = |name: Name| Name { spelling: name.spelling.into_owned().into(), ..name };
        let pages = self.pages.into_iter().map(|page| page.into_iter().map(owned).collect());
        Names { pages: pages.collect(), shards: self.shards, extremes: self.extremes }
    }

    /// A number above every id.
    pub(crate) fn id_limit(&self) -> usize {
        self.pages.len() * PAGE_LEN
    }

    /// The names in the order of their first declaration.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        self.in_pages(0..self.pages.len())
    }

    fn in_pages(&self, pages: std::ops::Range<usize>) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        let in_page = |page: usize| ((page * PAGE_LEN) as u32..).map(NameId).zip(&self.pages[page]);
        pages.flat_map(in_page).filter(|(_, name)| !name.is_repeated)
    }

    pub(crate) fn listed(&self) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        self.iter().filter(|(_, name)| name.is_listed())
    }

    /// What `pick` makes of the listed names, in their order. Threads share the work.
    pub(crate) fn pick<R: Send>(
        &self,
        pick: impl Fn(NameId, &Name<'a>) -> Option<R> + Sync,
    ) -> Vec<R> {
        let shares = parallel::map_shares(self.id_limit(), |ids| {
            let mut picked = Vec::new();
            let names = self.in_pages(ids.start.div_ceil(PAGE_LEN)..ids.end.div_ceil(PAGE_LEN));
            names
                .filter(|(_, name)| name.is_listed())
                .for_each(|(id, name)| picked.extend(pick(id, name)));
            picked
        });
        shares.into_iter().flatten().collect()
    }

    #[inline]
    pub(crate) fn find(&self, key: Key) -> Option<NameId> {
        let hash = key.hash as u32;
        let is_match = |&id: &NameId| {
            let name = &self[id];
            name.hash == hash
                && name.range.is_some() == key.is_range
                && *name.spelling == *key.spelling
        };
        self.shards[shard(hash, self.shards.len())].find(widen(hash), is_match).copied()
    }

    /// The names whose spelling has this [`Key::hash`].
    pub(crate) fn with_hash(&self, full_hash: u64) -> impl Iterator<Item = NameId> {
        let hash = full_hash as u32;
        let candidates =
            self.shards[shard(hash, self.shards.len())].iter_hash(widen(hash)).copied();
        candidates.filter(move |&id| {
            self[id].hash == hash && Key::plain(&self[id].spelling).hash == full_hash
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
        let plain = self
            .iter()
            .take_while(|_| self.extremes.has_ranges)
            .filter(|(_, name)| name.range.is_none());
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
}

impl<'a> Index<NameId> for Names<'a> {
    type Output = Name<'a>;

    fn index(&self, id: NameId) -> &Name<'a> {
        &self.pages[id.index() / PAGE_LEN][id.index() % PAGE_LEN]
    }
}

impl<'a> IndexMut<NameId> for Names<'a> {
    fn index_mut(&mut self, id: NameId) -> &mut Name<'a> {
        &mut self.pages[id.index() / PAGE_LEN][id.index() % PAGE_LEN]
    }
}

/// One of `count` shards, a power of two. A table uses the bits above and below these.
fn shard(hash: u32, count: usize) -> usize {
    (hash >> 21) as usize & (count - 1)
}

/// A table reads both ends of a 64-bit hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
