//! Finds the global names in textual LLVM IR, and the strings that can spell them.
//!
//! Every name in IR is marked, so this reads tokens and the few words beside them. It knows no
//! instruction and no type, and so no version of LLVM.
//!
//! ```
//! use ptxfix_lex::ir::{Module, Role};
//!
//! let module = Module::scan(br#"@"a\2Db" = global ptr @a-b ; @a-b"#);
//! assert_eq!(*module.globals[0].name, *b"a-b");
//!
//! let roles: Vec<Role> = module.uses.iter().map(|found| found.role).collect();
//! assert_eq!(roles, [Role::Declared, Role::Reference]);
//! ```

mod declaration;
mod scanner;
mod token;

use std::borrow::Cow;

pub use self::token::{is_module, is_name_byte, may_start_module, name_in, printed};
use crate::{Span, Symbol};

/// A variable, function, alias or ifunc that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global<'a> {
    /// With no `@`, quotes or escapes. See [`printed`] for what it is called in PTX.
    pub name: Cow<'a, [u8]>,
    /// The name in its declaration.
    pub span: Span,
    /// What llc makes of it.
    pub symbol: Symbol,
}

/// One place where a name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The name, with its quotes but not its `@` or `$`. [`name_in`] reads it.
    pub span: Span,
    /// What the place says about it.
    pub role: Role,
}

/// How a name is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `@name = ...`, `define void @name()`
    Declared,
    /// Any other `@name`.
    Reference,
    /// `$name`
    Comdat,
    /// `linkageName: "name"` in debug data.
    LinkageName,
    /// `gv: (name: "name")` in a ThinLTO summary.
    Summary,
}

/// What a scan has found. Each list is in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module<'a> {
    /// The declarations.
    pub globals: Vec<Global<'a>>,
    /// How many globals have a number in place of a name.
    pub unnamed: usize,
    /// All places of names, declared or not.
    pub uses: Vec<Use>,
    /// The strings of `module asm` and of inline assembly, with their quotes.
    pub assembly: Vec<Span>,
    /// The opening quote of a string that never ends.
    pub open_quote: Option<Span>,
}

impl<'a> Module<'a> {
    /// Scans a text of at most [`MAX_TEXT_LEN`](crate::MAX_TEXT_LEN) bytes. It cannot fail.
    pub fn scan(text: &'a [u8]) -> Module<'a> {
        scanner::scan(text)
    }
}
