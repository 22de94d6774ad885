//! What one scan is sure to record.
//!
//! Nearly every faulty name has a dot, and nearly no other operand has. So the first scan reads
//! only the instructions with a dot among their operands. A name without one is *watched*: the
//! scan also stops wherever the last bytes of its spelling, its *needle*, stand.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::patterns::{NEEDLE_LEN, Needle};
use crate::bytes::{find_any, is_word_byte};
use crate::index::{Key, Local, Name};
use crate::scan::Hints;
use crate::spelling::{is_generated_label, split_digits, strip_selector};

/// Each needle costs about a tenth of the vector pass.
const MAX_NEEDLES: usize = 8;

/// Which instructions are read, besides those with a needle. Each level is several times slower
/// than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Those with a dot in an operand, other than after a `%` word as in `%tid.x`.
    Dots,
    /// Those with an operand that is not [routine](is_routine).
    Names,
    Everything,
}

#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    pub(super) level: Level,
    pub(super) needles: Vec<Needle>,
    /// How one of the hinted opcodes starts. That is quicker to find than a needle.
    pub(super) opcode: [u8; 2],
    /// Whether a watched name could be taken for a decimal number.
    pub(crate) has_numbers: bool,
    pub(crate) has_locations: bool,
    watched: BTreeSet<Vec<u8>>,
    /// The hashes of the spellings whose local declarations all get an entry.
    entered: HashSet<u64>,
}

/// How a local declaration is recorded.
pub(crate) enum Entry {
    Full,
    /// By its hash alone, which is enough to show that no other name is spelled like it.
    Deferred(u64),
    /// Not at all. The vector pass steps over generated labels, so here they must not count either.
    Omitted,
}

impl Coverage {
    pub(crate) fn everything() -> Coverage {
        Coverage {
            level: Level::Everything,
            needles: Vec::new(),
            opcode: [0; 2],
            has_numbers: true,
            has_locations: false,
            watched: BTreeSet::new(),
            entered: HashSet::default(),
        }
    }

    /// The least that serves `hints`.
    pub(super) fn new(hints: &Hints) -> Coverage {
        let has_locations = hints.wants_locations;
        #[cfg(feature = "testing")]
        if crate::scan::testing::STRATEGY.get().skips_nothing {
            return Coverage { has_locations, ..Coverage::everything() };
        }
        let mut opcodes = hints.opcodes.iter().map(|opcode| opcode.as_bytes()).peekable();
        let opcode =
            opcodes.next_if(|first| first.len() >= 2).map_or([0; 2], |first| [first[0], first[1]]);
        let starts = opcodes.chain(has_locations.then_some(&b".loc"[..]));
        let coverage = Coverage {
            level: Level::Dots,
            needles: starts.map(Needle::new).collect(),
            opcode,
            has_numbers: false,
            has_locations,
            watched: BTreeSet::new(),
            entered: hints.reserved.iter().map(|spelling| Key::plain(spelling).hash).collect(),
        };
        let labels = hints.reserved.iter().filter(|spelling| is_generated_label(spelling));
        let undotted = hints
            .watched
            .iter()
            .filter(|spelling| !spelling.contains(&b'.') || spelling.contains(&b'%'));
        coverage.watching(labels.chain(undotted).copied())
    }

    /// The same, and sure of all declarations and uses of these spellings too.
    pub(super) fn watching<'w>(mut self, spellings: impl Iterator<Item = &'w [u8]>) -> Coverage {
        let (mut needles, mut routine_needles) = (BTreeSet::new(), BTreeSet::new());
        for spelling in spellings {
            // Whether `%v1.x` is a name depends on the registers in scope: `%v1`, or `%v<2>`.
            let base = strip_selector(spelling).unwrap_or(spelling);
            self.entered
                .extend([spelling, base, split_digits(base).0].map(|part| Key::plain(part).hash));
            self.has_numbers |=
                spelling.iter().all(|byte| byte.is_ascii_digit() || b", ".contains(byte));
            self.watched.insert(spelling.to_vec());
            let needle = &spelling[spelling.len().saturating_sub(NEEDLE_LEN)..];
            if is_routine(spelling) { &mut routine_needles } else { &mut needles }.insert(needle);
        }
        if self.needles.len() + routine_needles.len() + needles.len() > MAX_NEEDLES {
            self.level = self.level.max(Level::Names);
        }
        if self.level == Level::Dots {
            routine_needles.append(&mut needles);
        }
        self.needles.extend(routine_needles.into_iter().map(Needle::new));
        if self.needles.len() > MAX_NEEDLES {
            return self.without_shortcuts();
        }
        self
    }

    pub(super) fn without_shortcuts(self) -> Coverage {
        Coverage { has_locations: self.has_locations, ..Coverage::everything() }
    }

    /// Whether all declarations of `name` have an entry, and all its uses are in a site.
    pub(super) fn covers(&self, name: &Name) -> bool {
        self.level == Level::Everything || name.is_dotted || self.watched.contains(&*name.spelling)
    }

    /// Whether these operands could use a name whose uses this scan has to find.
    #[inline]
    pub(crate) fn may_need(&self, operands: &[u8]) -> bool {
        self.level > Level::Dots
            || !self.watched.is_empty()
            || find_any(operands, *b".") < operands.len()
    }

    /// Most local names are parameters, `%` registers and generated labels, and none of those
    /// matters unless another name is spelled like it.
    #[inline]
    pub(crate) fn entry(&self, word: &[u8], is_legal: bool, is_range: bool, local: Local) -> Entry {
        if !is_legal || self.level == Level::Everything || Local::VARIABLES.contains(local) {
            return Entry::Full;
        }
        let is_label = Local::LABELS.contains(local);
        let is_omitted = is_label && is_generated_label(word);
        let is_parameter = !is_label && !local.is_register() && !is_range;
        if !(is_omitted || is_parameter || !is_label && word[0] == b'%') {
            return Entry::Full;
        }
        match Key::plain(word).hash {
            hash if self.entered.contains(&hash) => Entry::Full,
            _ if is_omitted => Entry::Omitted,
            hash => Entry::Deferred(hash),
        }
    }
}

/// Whether `word` looks like a `%` register, a number or a generated label, with no dot or further
/// `$`. Such words make up most of a compiler's output.
#[inline]
fn is_routine(word: &[u8]) -> bool {
    if matches!(word, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]) {
        return false;
    }
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let start = word.iter().position(|&byte| is_word_byte(byte) || byte == b'%');
    let end = match &word[start.unwrap_or(word.len())..] {
        [b'$', b'L', b'C', ..] => return false,
        [b'%', tail @ ..] | [b'$', b'L', tail @ ..] => tail.iter().find(|byte| !is_plain(byte)),
        [b'0', next, tail @ ..] if !next.is_ascii_digit() && is_plain(&next) => {
            tail.iter().find(|byte| !is_plain(byte))
        }
        word => word.iter().find(|byte| !byte.is_ascii_digit()),
    };
    end.is_none_or(|&byte| !is_word_byte(byte))
}

/// Spares the search a look-up for most operands, which cannot be any name that is asked for.
pub(crate) struct WordFilter<'n> {
    are_all_dotted: bool,
    /// The first one or two bytes of each name that could start a routine word.
    routine_starts: HashSet<&'n [u8]>,
}

impl<'n> WordFilter<'n> {
    pub(crate) fn new(wanted: impl Iterator<Item = &'n Name<'n>>) -> WordFilter<'n> {
        let mut undotted = wanted.filter(|name| !name.is_dotted).peekable();
        let are_all_dotted = undotted.peek().is_none();
        let routine = undotted.map(|name| &*name.spelling).filter(|spelling| is_routine(spelling));
        WordFilter {
            are_all_dotted,
            routine_starts: routine.map(|spelling| &spelling[..spelling.len().min(2)]).collect(),
        }
    }

    /// Whether `word` is surely none of the wanted names.
    #[inline]
    pub(crate) fn rules_out(&self, word: &[u8]) -> bool {
        if self.are_all_dotted {
            return word.starts_with(b"%") || find_any(word, *b".") == word.len();
        }
        let is_wanted =
            |len: usize| word.get(..len).is_some_and(|start| self.routine_starts.contains(start));
        is_routine(word) && (self.routine_starts.is_empty() || !is_wanted(1) && !is_wanted(2))
    }
}
