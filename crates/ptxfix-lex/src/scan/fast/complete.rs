//! Makes the answers of a partial scan complete, by scanning again for what a question needs.

use std::sync::OnceLock;

use foldhash::{HashSet, HashSetExt};

use super::coverage::{Coverage, Level};
use crate::index::{Index, Key, Name, NameId, Names};
use crate::parallel;
use crate::scan::{Hints, scan_all, scan_part};
use crate::span::Span;
use crate::spelling::is_generated_label;

const MIN_SAMPLED_LEN: usize = 1 << 20;
const SAMPLED_PART: usize = 128;

/// An index that has every declaration of each listed name, and the means to get the rest.
#[derive(Debug)]
pub(crate) struct Scanned<'a> {
    pub index: Index<'a>,
    coverage: Coverage,
    deferred: OnceLock<HashSet<u64>>,
    all_names: OnceLock<Names<'static>>,
}

impl<'a> Scanned<'a> {
    pub(crate) fn new(text: &'a [u8], hints: &Hints) -> Scanned<'a> {
        let scan = |text: &'a [u8], coverage: &Coverage| {
            let mut index = scan_all(text, hints, coverage);
            index.names.mark_listed(hints.reserved);
            index
        };
        let mut coverage = Coverage::new(hints);
        // Compilers declare symbols at the top, so a look at that mostly spares the second scan.
        if text.len() >= MIN_SAMPLED_LEN {
            let top = &text[..text.len() / SAMPLED_PART];
            let top = &top[..memchr::memrchr(b';', top).map_or(0, |last| last + 1)];
            coverage = wider(&scan(top, &coverage), &coverage).unwrap_or(coverage);
        }
        loop {
            let index = scan(text, &coverage);
            match wider(&index, &coverage) {
                Some(wider) => coverage = wider,
                None => {
                    return Scanned {
                        index,
                        coverage,
                        deferred: OnceLock::new(),
                        all_names: OnceLock::new(),
                    };
                }
            }
        }
    }

    /// Another index, unless this one has a site for every use of `names`.
    pub(crate) fn rescanned_for(&self, names: &[NameId]) -> Option<Index<'a>> {
        let names = names.iter().map(|&id| &self.index.names[id]);
        let coverage = watching(&self.coverage, names)?;
        let mut index = scan_all(self.index.text, &Hints::default(), &coverage);
        let reserved = self.index.names.iter().filter(|(_, name)| name.is_reserved);
        index.names.mark_listed(&reserved.map(|(_, name)| &*name.spelling).collect::<Vec<_>>());
        Some(index)
    }

    pub(crate) fn locations(&self) -> Vec<Span> {
        let hints = Hints { wants_locations: true, ..Hints::default() };
        let rescanned = (!self.coverage.has_locations)
            .then(|| scan_all(self.index.text, &hints, &Coverage::new(&hints)));
        rescanned
            .as_ref()
            .unwrap_or(&self.index)
            .chunks
            .iter()
            .flat_map(|chunk| &chunk.locations)
            .copied()
            .collect()
    }

    /// The name or the range that `key` spells, listed or not.
    pub(crate) fn find(&self, key: Key) -> Option<&Name<'a>> {
        let own = self.index.names.find(key).map(|id| &self.index.names[id]);
        // A range may be longer where it was left out.
        if own.is_some() && !key.is_range {
            return own;
        }
        let deferred = self.deferred.get_or_init(|| {
            let chunks = self.index.chunks.iter();
            let mut all =
                HashSet::with_capacity(chunks.clone().map(|chunk| chunk.deferred.len()).sum());
            chunks.for_each(|chunk| all.extend(&chunk.deferred));
            all
        });
        let may_be_left_out = deferred.contains(&key.hash) || is_generated_label(key.spelling);
        if may_be_left_out {
            self.all_names().find(key).map(|id| &self.all_names()[id])
        } else {
            own
        }
    }

    /// Whether any range with this prefix is declared, as far as that shows without a look-up.
    pub(crate) fn may_have_range(&self, prefix: &[u8]) -> bool {
        self.index.names.extremes.has_ranges || prefix.starts_with(b"%")
    }

    /// A table of all declared names. Making it takes the slowest kind of scan.
    pub(crate) fn all_names(&self) -> &Names<'a> {
        if self.coverage.level == Level::Everything {
            return &self.index.names;
        }
        // On this thread alone: while it waited for others, it could be given a job that asks again.
        let whole = Span::new(0, self.index.text.len());
        self.all_names.get_or_init(|| scan_part(self.index.text, whole).names.into_owned())
    }
}

/// What another scan has to cover, if `index` may lack a declaration of a listed name. Illegal and
/// reserved names count too: their uses are sure to be asked for, and that saves a third scan.
fn wider(index: &Index, coverage: &Coverage) -> Option<Coverage> {
    let names = &index.names;
    if coverage.level == Level::Everything {
        return None;
    }
    // Any local name could be spelled like a member of a module's range.
    if names.extremes.has_ranges
        && names.iter().any(|(_, name)| name.range.is_some() && name.symbol.is_some())
    {
        return Some(coverage.clone().without_shortcuts());
    }
    let also_deferred = parallel::map(&index.chunks, |chunk| {
        let same = chunk.deferred.iter().flat_map(|&hash| names.with_hash(hash));
        same.filter(|&id| names[id].is_listed()).collect::<HashSet<NameId>>()
    });
    let also_deferred: HashSet<NameId> = also_deferred.into_iter().flatten().collect();
    let is_doubtful = |name: &Name| {
        let may_be_left_out = || name.symbol.is_some() || !name.spelling.starts_with(b"%");
        !name.is_legal || name.is_reserved || name.has_sigil && may_be_left_out()
    };
    let doubtful = names.pick(|id, name| (!name.is_dotted && is_doubtful(name)).then_some(id));
    watching(coverage, doubtful.into_iter().chain(also_deferred).map(|id| &names[id]))
}

/// `coverage` with `names` added, unless it has them all.
fn watching<'n>(
    coverage: &Coverage,
    names: impl Iterator<Item = &'n Name<'n>>,
) -> Option<Coverage> {
    let mut missing = names.filter(|name| !coverage.covers(name)).peekable();
    missing.peek()?;
    Some(coverage.clone().watching(missing.map(|name| &*name.spelling)))
}

/// The shortcuts are really taken. Tests elsewhere show that they change no answer, which would
/// mean nothing if they never applied.
#[cfg(test)]
mod tests {
    use super::*;

    fn entered(scanned: &Scanned) -> String {
        let names =
            scanned.index.names.iter().map(|(_, name)| name.spelling.escape_ascii().to_string());
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ordinary_local_names_get_an_entry_only_if_another_name_is_spelled_alike() {
        let function = ".func f(.param .b32 p, .param .b32 p.0) { .reg .b32 %r<2>, v; .local .b32 l; $L__BB0_1: L: }";
        assert_eq!(entered(&Scanned::new(function.as_bytes(), &Hints::default())), "f p.0 v l L");
        let beside_symbols = format!("{function} .global .u32 p, %r1;");
        assert_eq!(
            entered(&Scanned::new(beside_symbols.as_bytes(), &Hints::default())),
            "f p p.0 %r v l L %r1"
        );
    }

    #[test]
    fn a_declaration_that_comes_again_is_not_read_again() {
        let text = format!(
            ".func f() {{ {} }} // and room for a vector at the end of the text",
            "{ .param .b32 param0; .param .b32 param1; }".repeat(50)
        );
        assert_eq!(
            Scanned::new(text.as_bytes(), &Hints::default()).index.chunks[0].deferred.len(),
            2
        );
    }

    #[test]
    fn a_few_odd_names_do_not_raise_the_level() {
        let numbered = |pattern: &str| {
            (0..20).map(|n| pattern.replace('#', &n.to_string())).collect::<Vec<_>>().join(",")
        };
        for (level, names) in [
            (Level::Dots, numbered("a.#") + ", 9lives, %g, 64"),
            (Level::Names, numbered("a-#") + ", %g"),
            (Level::Everything, numbered("%g#")),
        ] {
            let text = format!(".global .u32 {names};");
            assert_eq!(
                Scanned::new(text.as_bytes(), &Hints::default()).coverage.level,
                level,
                "{names}"
            );
        }
    }

    #[cfg(feature = "testing")]
    #[test]
    fn the_text_is_cut_between_module_statements_only() {
        let text = b".version 7.0 .func f() { ret; .global .u32 a; }  .global .u32 b;  /* ; .func */ .func g() { }  .entry k() {}";
        let strategy = crate::testing::Strategy { chunk_len: Some(6), skips_nothing: false };
        let chunks = strategy.run(|| Scanned::new(text, &Hints::default())).index.chunks;
        assert_eq!(
            chunks.iter().map(|chunk| chunk.declarations.len()).collect::<Vec<_>>(),
            [2, 1, 1, 1]
        );
    }
}
