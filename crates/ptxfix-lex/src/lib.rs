//! Finds the names in PTX text, also those that PTX does not allow.
//!
//! [`Module::scan`] collects declarations and directives. [`Module::uses_of`] then finds where
//! chosen names stand, each with its role and its scope. Neither can fail: text that fits no
//! statement is passed over, and the caller decides what is wrong.
//!
//! ```
//! use ptxfix_lex::{Hints, Module, Role};
//!
//! let text = b".version 7.0
//!     .global .u32 a.b;
//!     .entry k() { st.global.u32 [a.b], 1; }";
//! let module = Module::scan(text, &Hints::default());
//! let name = module.find(b"a.b").unwrap();
//! assert!(!module[name].is_legal);
//!
//! let roles: Vec<Role> = module.uses_of(&[name]).iter().map(|found| found.role).collect();
//! assert_eq!(roles, [Role::Declared, Role::Address]);
//! ```

mod bytes;
mod grammar;
mod index;
pub mod ir;
mod lines;
mod module;
pub mod parallel;
mod scan;
mod span;
mod uses;

pub use grammar::{spelling, syntax};
pub use index::{Declaration, Kind, Local, Locals, Name, NameId, Symbol};
pub use lines::{BOM, Lines, Position};
pub use module::{Module, first_token};
#[cfg(feature = "testing")]
pub use scan::testing;
pub use scan::{Hints, MAX_DEPTH};
pub use span::{MAX_TEXT_LEN, Span};
pub use uses::{Role, Use, Uses, Word};
