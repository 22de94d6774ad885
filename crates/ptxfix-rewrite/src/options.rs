use std::collections::BTreeSet;
use std::str::FromStr;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use ptxfix_lex::spelling;

use crate::diagnostic::Printable;
use crate::naming::Scheme;
use crate::ptx::reserved;
use crate::rules::Rule;

/// What to repair, and how to spell new names. The default is the command line's.
///
/// ```
/// use ptxfix_rewrite::{Options, Rule, Scheme, repair};
///
/// let options = Options::default()
///     .scheme(Scheme::Julia)
///     .enable(Rule::TrailingNul)
///     .rename("main", "saxpy")?;
/// let repaired = repair(b".version 7.0 .global .u32 a.b; .entry main() {}\0", &options)?;
/// assert_eq!(*repaired.text, *b".version 7.0 .global .u32 a_b; .entry saxpy() {}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) scheme: Scheme,
    rules: BTreeSet<Rule>,
    chosen: HashMap<Vec<u8>, String>,
    chosen_targets: HashSet<String>,
}

/// Why a value is no option.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// The new name is illegal or reserved.
    #[error("the new name `{}` is illegal or reserved in PTX", Printable(.0))]
    IllegalName(Vec<u8>),
    /// The old name has another new name already.
    #[error("`{}` is given two new names", Printable(.0))]
    RenamedTwice(Vec<u8>),
    /// Another old name has this new name already.
    #[error("two symbols are given the new name `{0}`")]
    SharedName(String),
    /// There is no rule or scheme of this name.
    #[error("there is no {what} `{}`; choose from {}", Printable(name.as_bytes()), choices.join(", "))]
    Unknown {
        /// `rule` or `scheme`.
        what: &'static str,
        /// The name that was given.
        name: String,
        /// The names that there are.
        choices: Vec<&'static str>,
    },
}

impl FromStr for Rule {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Rule, OptionError> {
        by_name("rule", Rule::ALL, Rule::name, name)
    }
}

impl FromStr for Scheme {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Scheme, OptionError> {
        by_name("scheme", Scheme::ALL, Scheme::name, name)
    }
}

fn by_name<T: Copy>(
    what: &'static str,
    all: &[T],
    name_of: fn(T) -> &'static str,
    name: &str,
) -> Result<T, OptionError> {
    let unknown = || OptionError::Unknown {
        what,
        name: name.to_owned(),
        choices: all.iter().copied().map(name_of).collect(),
    };
    all.iter().copied().find(|&value| name_of(value) == name).ok_or_else(unknown)
}

impl Default for Options {
    fn default() -> Options {
        Options {
            scheme: Scheme::default(),
            rules: Rule::ALL.iter().copied().filter(|rule| rule.is_on_by_default()).collect(),
            chosen: HashMap::default(),
            chosen_targets: HashSet::default(),
        }
    }
}

impl Options {
    /// Spells new names by `scheme`.
    #[must_use]
    pub fn scheme(mut self, scheme: Scheme) -> Options {
        self.scheme = scheme;
        self
    }

    /// Switches `rule` on.
    #[must_use]
    pub fn enable(mut self, rule: Rule) -> Options {
        self.rules.insert(rule);
        self
    }

    /// Switches `rule` off.
    #[must_use]
    pub fn disable(mut self, rule: Rule) -> Options {
        self.rules.remove(&rule);
        self
    }

    /// Calls the module symbol `old`, faulty or not, `new`. Inner names of that spelling stay.
    ///
    /// # Errors
    ///
    /// If ptxas would not accept `new`, or if the pair contradicts an earlier one.
    pub fn rename(
        mut self,
        old: impl AsRef<[u8]>,
        new: impl AsRef<[u8]>,
    ) -> Result<Options, OptionError> {
        self.add_rename(old, new).map(|()| self)
    }

    /// [`Options::rename`] for a caller who goes on after an error.
    ///
    /// # Errors
    ///
    /// The same. The options are then as they were.
    pub fn add_rename(
        &mut self,
        old: impl AsRef<[u8]>,
        new: impl AsRef<[u8]>,
    ) -> Result<(), OptionError> {
        let old = spelling::unquote(old.as_ref()).into_owned();
        if !reserved::is_allowed(new.as_ref()) {
            return Err(OptionError::IllegalName(new.as_ref().to_vec()));
        }
        let new = new.as_ref().to_str_lossy().into_owned();
        match self.chosen.get(&old) {
            Some(earlier) if *earlier == new => {}
            Some(_) => return Err(OptionError::RenamedTwice(old)),
            None if !self.chosen_targets.insert(new.clone()) => {
                return Err(OptionError::SharedName(new));
            }
            None => drop(self.chosen.insert(old, new)),
        }
        Ok(())
    }

    /// The pairs given to [`Options::rename`], in no order.
    pub fn renames(&self) -> impl Iterator<Item = (&[u8], &str)> {
        self.chosen.iter().map(|(old, new)| (old.as_slice(), new.as_str()))
    }

    /// The name that [`Options::rename`] gave to `old`.
    pub fn chosen_name(&self, old: &[u8]) -> Option<&str> {
        self.chosen.get(old).map(String::as_str)
    }

    /// The rules that are on, in the order in which they run.
    pub(crate) fn rules(&self) -> impl Iterator<Item = Rule> {
        self.rules.iter().copied()
    }

    /// Whether `rule` is on.
    pub fn is_enabled(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    /// Whether linkable symbols of different modules can never be given the same name.
    pub fn keeps_names_apart(&self) -> bool {
        self.scheme.keeps_names_apart() && self.chosen.is_empty()
    }
}
