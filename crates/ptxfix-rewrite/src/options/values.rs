//! The values of options, and how they are read from text.

use std::fmt;
use std::str::FromStr;

use ptxfix_lex::spelling::decimal;
use ptxfix_lex::syntax;

use super::error::OptionError;
use crate::naming::Scheme;
use crate::ptx::versions;
use crate::rules::Rule;

/// A version of the PTX language, such as `7.8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub(crate) syntax::Version);

/// A GPU architecture, such as `sm_80` or `sm_90a`. It may be newer than this crate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Architecture(pub(crate) String);

impl FromStr for Version {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Version, OptionError> {
        let (major, minor) = text.split_once('.').unwrap_or_default();
        let numbers = decimal(major.as_bytes()).zip(decimal(minor.as_bytes()));
        let version = numbers.map(|(major, minor)| syntax::Version { major, minor });
        let version =
            version.filter(|version| versions::may_exist(*version) && version.to_string() == text);
        version.map(Version).ok_or_else(|| OptionError::NoVersion(text.to_owned()))
    }
}

impl FromStr for Architecture {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Architecture, OptionError> {
        let is_plausible = versions::generation(text.as_bytes())
            .is_some_and(|number| (10..1000).contains(&number));
        if !is_plausible || !text.starts_with("sm_") || text.starts_with("sm_0") {
            return Err(OptionError::NoArchitecture(text.to_owned()));
        }
        Ok(Architecture(text.to_owned()))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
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
