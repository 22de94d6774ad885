use std::fmt;
use std::ops::Range;

use ptxfix_lex::{Lines, MAX_TEXT_LEN, Position, Span};

use super::printable::Printable;
use crate::ptx::reserved;

/// A place in a module that keeps it from being repaired.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// Why, for programs.
    pub kind: RefusalKind,
    /// The bytes of the input that it is about.
    pub span: Range<usize>,
    /// Where they start.
    pub position: Position,
    /// Why, for people.
    pub message: String,
    /// The way out.
    pub help: String,
}

/// Why a module is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalKind {
    /// The input is no module at all.
    NotPtx,
    /// A NUL or a lone CR would hide part of the module from ptxas.
    HiddenText,
    /// The text could mean either of two things.
    Ambiguous,
    /// A symbol cannot have the one name that other modules or the user count on.
    NameTaken,
    /// The module asks for two things, or for one and an option for another, and cannot have both.
    Conflict,
    /// The module is beyond a limit.
    Limit,
}

impl Refusal {
    /// A refusal whose position is yet to be [found](Refusal::locate).
    pub(crate) fn new(
        kind: RefusalKind,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Refusal {
        let position = Position { line: 1, column: 1 };
        Refusal { kind, span: span.range(), position, message: message.into(), help: help.into() }
    }

    /// `name` at `span` could be either of two `meanings`: "this or that".
    pub(crate) fn ambiguous(span: Span, name: &[u8], meanings: &str) -> Refusal {
        let (is_allowed, name) = (reserved::is_allowed(name), Printable(name));
        let choice = if is_allowed { format!(" --rename '{name}=NEW'") } else { String::new() };
        let help = format!(
            "the text does not say which; rename `{name}` in the source, or before llc with `ptxfix ir{choice}`"
        );
        Refusal::new(
            RefusalKind::Ambiguous,
            span,
            format!("`{name}` here could be {meanings}"),
            help,
        )
    }

    /// The symbol `old` has to become `new`, and something else is called that.
    pub(crate) fn taken(span: Span, old: &[u8], new: &str) -> Refusal {
        let old = Printable(old);
        let message = format!("`{old}` cannot become `{new}`: that name is taken in this module");
        let help = format!(
            "choose a free name with --rename '{old}=NEW', in every module that has the symbol"
        );
        Refusal::new(RefusalKind::NameTaken, span, message, help)
    }

    pub(crate) fn beyond_limit(span: Span, what: &str, limit: usize) -> Refusal {
        let help = "no compiler is known to print this; check that the file is intact";
        Refusal::new(
            RefusalKind::Limit,
            span,
            format!("{what} is beyond the limit of {limit}"),
            help,
        )
    }

    pub(crate) fn too_large() -> Refusal {
        Refusal::beyond_limit(Span::default(), "the module's size in bytes", MAX_TEXT_LEN)
    }

    pub(crate) fn locate(self, lines: &Lines) -> Refusal {
        Refusal { position: lines.position(self.span.start), ..self }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}; {}", self.position, self.message, self.help)
    }
}
