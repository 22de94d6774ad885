//! Hands out names that nothing else in the module has, in any scope.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use ptxfix_lex::spelling::{decimal, split_digits};
use ptxfix_lex::{Names, Outline, is_routine};

use crate::fault::Uses;
use crate::{Options, builtins};

pub(super) struct Allocator<'p> {
    names: &'p Names<'p>,
    options: &'p Options,
    /// Undeclared names in debug data, which must not come to mean something.
    dangling: HashSet<&'p [u8]>,
    given: HashSet<Box<[u8]>>,
    given_ranges: HashMap<Vec<u8>, u32>,
    /// Every plain name that ends in digits, less those. Only a new range needs this.
    stems: OnceCell<HashSet<Cow<'p, [u8]>>>,
    counter: u64,
    has_tried_routine_name: bool,
}

impl<'p> Allocator<'p> {
    pub(super) fn new(
        outline: &'p Outline<'p>,
        options: &'p Options,
        uses: &Uses,
    ) -> Allocator<'p> {
        let dangling =
            uses.iter().filter(|found| found.name.is_none() && found.role.is_debug_data());
        Allocator {
            names: &outline.names,
            options,
            dangling: dangling.map(|found| outline.text_at(found.span)).collect(),
            given: HashSet::default(),
            given_ranges: HashMap::default(),
            stems: OnceCell::new(),
            counter: 0,
            has_tried_routine_name: false,
        }
    }

    /// Whether a skim of the module cannot have told if some name was free.
    pub(super) fn has_tried_routine_name(&self) -> bool {
        self.has_tried_routine_name
    }

    /// Takes exactly `name`, or `name<count>`, and says whether it was free.
    pub(super) fn claim(&mut self, name: &str, range: Option<u32>) -> bool {
        let name = name.as_bytes();
        self.has_tried_routine_name |= is_routine(name);
        let (stem, digits) = split_digits(name);
        if let Some(count) = range {
            // ptxas finds no member of a range whose prefix ends in a digit.
            let is_free = digits.is_empty()
                && self.range_count(name).is_none()
                && !self.stems().contains(name);
            return is_free && self.given_ranges.insert(name.to_vec(), count).is_none();
        }
        let is_free = !self.is_declared(name)
            && self.range_around(name).is_none()
            && self.given.insert(name.into());
        if let Some(stems) = self.stems.get_mut().filter(|_| is_free && !digits.is_empty()) {
            stems.insert(Cow::Owned(stem.to_vec()));
        }
        is_free
    }

    /// Takes `spelled`, the first choice for `old`, or else the first free numbered form of it.
    pub(super) fn claim_or_number(
        &mut self,
        old: &[u8],
        spelled: String,
        range: Option<u32>,
    ) -> String {
        // The closing `_` keeps a range's prefix from ending in a digit.
        let suffix = if range.is_some() { "_" } else { "" };
        let mut name = match range {
            Some(_) if spelled.ends_with(|last: char| last.is_ascii_digit()) => {
                format!("{spelled}{suffix}")
            }
            _ => spelled.clone(),
        };
        while self.dangling.contains(name.as_bytes())
            || !builtins::is_sound(name.as_bytes())
            || !self.claim(&name, range)
        {
            // Jump over a range, which can have billions of members.
            let members =
                self.range_around(name.as_bytes()).filter(|_| name != spelled).unwrap_or(0);
            self.counter = u64::from(members).max(self.counter + 1);
            name = self.options.scheme.number(old, &spelled, self.counter) + suffix;
        }
        name
    }

    /// A name for an undeclared reference, which binds it to nothing.
    pub(super) fn fresh(&mut self, old: &[u8]) -> String {
        self.claim_or_number(old, first_choice(self.options, old), None)
    }

    /// A symbol that the user has renamed leaves its name free, so that two can be swapped.
    fn is_declared(&self, name: &[u8]) -> bool {
        self.names.find(name).is_some_and(|id| {
            !self.names[id].inner.is_empty()
                || self.options.chosen_name(name).is_none_or(|new| new.as_bytes() == name)
        })
    }

    /// The count of the range that `name` is a member of.
    fn range_around(&self, name: &[u8]) -> Option<u32> {
        let (stem, digits) = split_digits(name);
        let index = decimal(digits)?;
        self.range_count(stem).filter(|&count| index < count)
    }

    fn range_count(&self, prefix: &[u8]) -> Option<u32> {
        let declared = self.names.find_range(prefix).and_then(|id| self.names[id].range);
        declared.or_else(|| self.given_ranges.get(prefix).copied())
    }

    fn stems(&self) -> &HashSet<Cow<'p, [u8]>> {
        fn stem(name: &[u8]) -> Option<&[u8]> {
            Some(split_digits(name).0).filter(|stem| stem.len() < name.len())
        }
        self.stems.get_or_init(|| {
            let declared =
                self.names.iter().filter_map(|(_, name)| stem(&name.spelling)).map(Cow::Borrowed);
            declared
                .chain(
                    self.given
                        .iter()
                        .filter_map(|name| stem(name))
                        .map(|stem| stem.to_vec().into()),
                )
                .collect()
        })
    }
}

/// The name that `old` gets unless that is taken. Only a faulty name is spelled anew.
pub(super) fn first_choice(options: &Options, old: &[u8]) -> String {
    if builtins::is_sound(old) {
        String::from_utf8_lossy(old).into_owned()
    } else {
        options.scheme.spell(old)
    }
}
