//! What the scan of one chunk leaves for the search. No scope crosses the end of a chunk.

use crate::{Directive, Inner, NameId, Span, Width};

#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub start: u32,
    /// In the order in which they become visible.
    pub declarations: Vec<Declaration>,
    /// The parameters that a quick reading has not entered as names, with their hashes.
    pub set_aside: Vec<(Span, u32)>,
    pub sites: Vec<Site>,
    pub directives: Vec<Directive>,
    /// How many there are in each block of the text that ends in this chunk.
    pub line_feeds: Vec<u16>,
    pub first_nul: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration {
    pub span: Span,
    /// Where code sees an inner name.
    pub visible: Span,
    /// In the scanner's table at first, and in the module's once the chunks are joined.
    pub name: NameId,
    /// The `N` of `name<N>`.
    pub count: u32,
    pub inner: Option<Inner>,
}

/// Text that may use names. It can be read only once all declared spellings are known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub span: Span,
    pub kind: SiteKind,
    /// Whether it can hold something to report even if no name is watched.
    pub is_notable: bool,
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
    /// The operands of a directive that is newer than this lexer.
    Unknown,
}
