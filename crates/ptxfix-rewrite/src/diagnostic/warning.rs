use std::fmt;
use std::ops::Range;

use ptxfix_lex::Position;

/// Something that a person should know about a repair.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The name of the rule or the option that warns, if it is one's doing.
    pub rule: Option<&'static str>,
    /// The bytes of the input that it is about.
    pub span: Range<usize>,
    /// Where they start.
    pub position: Position,
    /// What to know.
    pub concern: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.position, self.concern)
    }
}
