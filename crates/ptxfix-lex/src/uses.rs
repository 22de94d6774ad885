//! Finds the uses of names. It reads only the sites that the scan has noted.
//!
//! This is written by hand, not in nom: where a name ends depends on what is declared, and its
//! role on all the brackets and operands before it.

mod instruction;
mod operands;
mod role;
mod scopes;
mod search;
mod term;

pub use self::role::Role;
pub(crate) use self::search::{uses_of, words};
use crate::index::{Declaration, Local, NameId};
use crate::span::Span;

/// One place where a name stands. Its declarations count too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The name's text, with any quotes. Of a range's member, the prefix alone.
    pub span: Span,
    /// What the position says about it.
    pub role: Role,
    /// The name, if it is one that [`Module::names`](crate::Module::names) lists.
    pub name: Option<NameId>,
    /// The local declaration in scope, which hides any module symbol. Debug data, which sees
    /// every scope at once, has none.
    pub local: Option<Local>,
}

/// Uses in the order of the text, in parts that threads can share out.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// The parts.
    pub parts: Vec<Vec<Use>>,
}

impl Uses {
    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Use> {
        self.parts.iter().flatten()
    }
}

/// One word of a function that is or could be a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// Its text. Of a range's member, the prefix alone.
    pub span: Span,
    /// What the position says about it.
    pub role: Role,
    /// The local declaration that ptxas binds it to.
    pub declaration: Option<Declaration>,
}
