//! What the scan records of one chunk. No scope crosses the end of a chunk.

use super::kinds::Local;
use super::name::NameId;
use crate::span::Span;
use crate::syntax::{Statement, Width};

#[derive(Debug, Default)]
pub(crate) struct Chunk<'a> {
    /// In the order in which they become visible.
    pub declarations: Vec<Declaration>,
    pub sites: Vec<Site>,
    pub statements: Vec<Statement<'a>>,
    /// Each function that has a body, from its header to its last brace.
    pub functions: Vec<Span>,
    pub locations: Vec<Span>,
    /// The hashes of the local names that are declared here, but are not in the table.
    pub deferred: Vec<u64>,
    /// How many there are in each block of the text that ends in this chunk.
    pub line_feeds: Vec<u16>,
    pub first_nul: Option<usize>,
    pub too_deep: Option<Span>,
}

/// One declaration of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// The name's text. Of a range, the prefix.
    pub span: Span,
    /// Where code sees a local name.
    pub scope: Span,
    /// The `N` of `name<N>`.
    pub range: Option<u32>,
    /// What it declares, unless that is the module symbol.
    pub local: Option<Local>,
    /// Where its statement starts.
    pub(crate) statement: u32,
    /// In the chunk's own table at first, and in the module's once the chunks are joined.
    pub(crate) name: NameId,
}

/// Text that may use names. It can be read only once all declared spellings are known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub span: Span,
    pub kind: SiteKind,
    /// Whether it can hold a use that is reported even if no name is asked for.
    pub is_always_read: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    Instruction,
    Guard,
    Functions,
    Labels,
    Initializer(Width),
    Data(Width),
    FunctionName,
    Marker,
    /// The operands of a directive that is newer than the grammar.
    Unknown,
}
