use std::fmt;
use std::ops::Range;

use crate::{Printable, Rule};

/// Something that a person should know about a repair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The rule that warns, if it is one rule's doing.
    pub rule: Option<Rule>,
    /// The bytes of the input that it is about.
    pub span: Range<usize>,
    /// What to know.
    pub concern: Concern,
}

/// What a [`Warning`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concern {
    /// An `.extern` is named `llvm.*`.
    UnknownIntrinsic(Vec<u8>),
    /// A reference in debug data fits no declaration, or several. It is left bound to nothing.
    UnboundReference {
        /// The reference.
        name: Vec<u8>,
        /// How many declarations it fits.
        fits: usize,
    },
    /// A reference in debug data could mean either of two things.
    AmbiguousReference {
        /// The reference.
        name: Vec<u8>,
        /// The two things, with the one that was taken first.
        meanings: &'static str,
    },
    /// A file name has escapes now, which ptxas does not decode.
    EscapedPath,
    /// `.version` was raised to this.
    RaisedVersion(String),
}

impl fmt::Display for Concern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Concern::UnknownIntrinsic(name) => write!(
                formatter,
                "`{}` is an intrinsic that llc did not know; it is renamed, but nothing is likely to define it",
                Printable(name)
            ),
            Concern::UnboundReference { name, fits } => write!(
                formatter,
                "`{}` in debug data fits {}; it gets a name of its own, and debuggers will not find that variable",
                Printable(name),
                if *fits == 0 { "no declaration" } else { "more than one declaration" }
            ),
            Concern::AmbiguousReference { name, meanings } => {
                write!(formatter, "`{}` in debug data could be {meanings}; it is taken as the first", Printable(name))
            }
            Concern::EscapedPath => {
                formatter.write_str("ptxas does not decode the escapes in this path, so debuggers may not find the file")
            }
            Concern::RaisedVersion(version) => {
                write!(formatter, "`.version` is raised to {version}, so the module needs a driver that knows PTX {version}")
            }
        }
    }
}
