use crate::diagnostic::Printable;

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
    /// The text is no version of PTX.
    #[error("`{}` is no version of PTX; expected one such as 7.8", Printable(.0.as_bytes()))]
    NoVersion(String),
    /// The text is no architecture.
    #[error("`{}` is no architecture; expected one such as sm_80 or sm_90a", Printable(.0.as_bytes()))]
    NoArchitecture(String),
    /// The minimum version, or the target, needs more than the maximum version.
    #[error("{0}")]
    Contradiction(String),
}
