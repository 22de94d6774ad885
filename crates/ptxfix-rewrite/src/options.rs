mod error;
mod values;

use std::borrow::Cow;
use std::collections::BTreeSet;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use ptxfix_lex::{Module, Name, NameId, spelling};

pub use self::error::OptionError;
pub use self::values::{Architecture, Version};
use crate::diagnostic::Printable;
use crate::naming::Scheme;
use crate::ptx::{reserved, versions};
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
    pub(crate) min_version: Option<Version>,
    pub(crate) max_version: Option<Version>,
    pub(crate) target: Option<Architecture>,
    pub(crate) strips_debug: bool,
    stubs: HashSet<Vec<u8>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            scheme: Scheme::default(),
            rules: Rule::ALL.iter().copied().filter(|rule| rule.is_on_by_default()).collect(),
            chosen: HashMap::default(),
            chosen_targets: HashSet::default(),
            min_version: None,
            max_version: None,
            target: None,
            strips_debug: false,
            stubs: HashSet::default(),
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

    /// Raises a lower `.version` to `version`.
    ///
    /// # Errors
    ///
    /// If that is above the maximum.
    pub fn min_version(self, version: Version) -> Result<Options, OptionError> {
        Options { min_version: Some(version), ..self }.unless_contradictory()
    }

    /// Lowers a higher `.version` to `version`. A module whose target or debug data need more is refused.
    ///
    /// ```
    /// use ptxfix_rewrite::{Options, repair};
    ///
    /// let options = Options::default().max_version("7.8".parse()?)?.target("sm_80".parse()?)?;
    /// let repaired = repair(b".version 9.0 .target sm_110", &options)?;
    /// assert_eq!(*repaired.text, *b".version 7.8 .target sm_80");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the minimum or the chosen target needs more.
    pub fn max_version(self, version: Version) -> Result<Options, OptionError> {
        Options { max_version: Some(version), ..self }.unless_contradictory()
    }

    /// Sets the architecture in `.target`, and raises `.version` if that needs it.
    ///
    /// # Errors
    ///
    /// If it needs more than the maximum version.
    pub fn target(self, architecture: Architecture) -> Result<Options, OptionError> {
        Options { target: Some(architecture), ..self }.unless_contradictory()
    }

    /// Removes `.loc`, `.file`, debug and source sections, `@@DWARF` lines and `, debug`.
    #[must_use]
    pub fn strip_debug(self) -> Options {
        Options { strips_debug: true, ..self }
    }

    /// Gives the function `name` a weak body that traps, in a module that only declares it. `name`
    /// may be its old name or its new one.
    #[must_use]
    pub fn stub(mut self, name: impl AsRef<[u8]>) -> Options {
        self.stubs.insert(spelling::unquote(name.as_ref()).into_owned());
        self
    }

    fn unless_contradictory(self) -> Result<Options, OptionError> {
        let Some(Version(max)) = self.max_version else { return Ok(self) };
        let for_target =
            self.target.as_ref().and_then(|target| versions::for_target(target.0.as_bytes()));
        let contradiction = match (self.min_version, for_target) {
            (Some(Version(min)), _) if min > max => format!("the minimum version is {min}"),
            (_, Some((needed, target))) if needed > max => {
                format!("{target}, which needs version {needed}")
            }
            _ => return Ok(self),
        };
        Err(OptionError::Contradiction(format!(
            "{contradiction}, but the maximum version is {max}"
        )))
    }

    /// The functions of `module` that get a stub.
    pub(crate) fn stubs_in(&self, module: &Module) -> Vec<NameId> {
        let is_undefined = |name: &Name| {
            name.symbol.is_some_and(|symbol| symbol.is_function() && !symbol.is_defined)
        };
        let is_named = |old: &[u8]| {
            self.stubs.contains(old) || self.stubs.contains(&*self.new_name(old.into()))
        };
        let names = module.names().take_while(|_| !self.stubs.is_empty());
        names
            .filter(|(_, name)| is_undefined(name) && is_named(&name.spelling))
            .map(|(id, _)| id)
            .collect()
    }

    /// See [`new_name`](crate::new_name). `name` has no quotes.
    pub(crate) fn new_name<'a>(&self, name: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        if let Some(chosen) = self.chosen_name(&name) {
            return Cow::Owned(chosen.into());
        }
        let rule =
            if reserved::is_reserved(&name) { Rule::ReservedName } else { Rule::IllegalName };
        if reserved::is_allowed(&name) || !self.is_enabled(rule) {
            return name;
        }
        Cow::Owned(self.scheme.spell(&name).into_bytes())
    }

    /// The pairs given to [`Options::rename`], in no order.
    pub fn renames(&self) -> impl Iterator<Item = (&[u8], &str)> {
        self.chosen.iter().map(|(old, new)| (old.as_slice(), new.as_str()))
    }

    /// A warning for each pair whose old name no repair has matched, sorted by that name.
    pub fn unmatched_renames(&self, is_matched: impl Fn(&[u8]) -> bool) -> Vec<String> {
        let pairs = self.renames().filter(|&(old, new)| old != new.as_bytes() && !is_matched(old));
        let names: BTreeSet<&[u8]> = pairs.map(|(old, _)| old).collect();
        let warn = |old| format!("no module symbol is named `{old}`, so its rename did nothing");
        names.into_iter().map(Printable).map(warn).collect()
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
