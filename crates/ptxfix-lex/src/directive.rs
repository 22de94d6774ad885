use std::fmt;

use crate::Span;

/// Something in a module, other than a name, that a caller may want to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directive {
    /// `.version 7.8`
    Version {
        /// The number's text.
        span: Span,
        /// The number.
        version: Version,
    },
    /// `, debug` in a `.target`.
    DebugTarget(Span),
    /// `.address_size 64`
    AddressSize(u32),
    /// `.file 1 "name"`, or the host assemblers' `.file 1 "directory" "name"`.
    File {
        /// The first of two strings, with its quotes.
        directory: Option<Span>,
        /// The last string, with its quotes.
        name: Span,
    },
    /// `.globl name`, which is not PTX.
    Globl(Span),
    /// `.section .name { ... }`
    Section {
        /// All of it.
        span: Span,
        /// Its name.
        name: Span,
        /// The first label in it.
        label: Option<Span>,
    },
    /// `name:` outside any function or section.
    ModuleLabel {
        /// The name and the colon.
        span: Span,
        /// The name.
        name: Span,
    },
    /// A comment or `#` line with a byte above 0x7F.
    NonAsciiComment(Span),
    /// The brace that nests deeper than [`MAX_DEPTH`](crate::MAX_DEPTH). The scan ends there.
    TooDeep(Span),
}

/// A version of the PTX language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// The number before the dot.
    pub major: u32,
    /// The number after it.
    pub minor: u32,
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
