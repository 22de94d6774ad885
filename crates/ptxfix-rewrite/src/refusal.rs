use std::ops::Range;

use crate::Printable;

/// A place in a module that keeps it from being repaired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The bytes of the input that it is about.
    pub span: Range<usize>,
    /// What is wrong there.
    pub reason: Reason,
}

/// Why a module is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The first token is not `.version`.
    #[error("not a PTX module: {what}")]
    NotPtx {
        /// What the input is instead, as far as that shows.
        what: &'static str,
        /// How to get PTX from it.
        help: &'static str,
    },
    /// A NUL byte has text after it.
    #[error("a NUL byte has text after it")]
    InteriorNul,
    /// A use could mean either of two things.
    #[error("`{}` here could be {}", Printable(name), meanings)]
    Ambiguous {
        /// The spelling.
        name: Vec<u8>,
        /// The two things.
        meanings: &'static str,
    },
    /// A name that may not be numbered belongs to something else in the module.
    #[error("`{}` cannot become `{new}`: that name is taken in this module", Printable(old))]
    Taken {
        /// The symbol's name.
        old: Vec<u8>,
        /// The name it was to get.
        new: String,
    },
    /// The members of a linkable `name<N>` would not get the names that other modules give them.
    #[error("the members of the range `{}<N>` would no longer link", Printable(.0))]
    UnlinkableRange(Vec<u8>),
    /// The module is beyond a limit.
    #[error("{what} is beyond the limit of {limit}")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
}

impl Reason {
    /// The way out.
    pub fn help(&self) -> String {
        match self {
            Reason::NotPtx { help, .. } => (*help).to_owned(),
            Reason::InteriorNul => {
                "ptxas would drop or reject the rest; remove the NUL, or split the file there"
                    .to_owned()
            }
            Reason::Ambiguous { name, .. } => {
                format!("the text does not say which; rename `{}` in the source", Printable(name))
            }
            Reason::Taken { old, .. } => {
                format!(
                    "choose a free name with --rename '{}=NEW', in every module that has the symbol",
                    Printable(old)
                )
            }
            Reason::UnlinkableRange(_) => {
                "declare them one by one, or rename the range in the source".to_owned()
            }
            Reason::Limit { .. } => {
                "no compiler is known to print this; check that the file is intact".to_owned()
            }
        }
    }
}
