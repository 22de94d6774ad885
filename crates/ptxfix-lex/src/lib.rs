//! Finds the names in PTX text, also those that PTX does not allow.
//!
//! [`Outline::scan`] collects declarations and directives. [`Outline::search`] then finds where
//! chosen names stand, each with its role and its scope. Neither can fail: text that fits no
//! statement is passed over, and the caller decides what is wrong.
//!
//! ```
//! use ptxfix_lex::{Outline, Reading, Role, Serial};
//!
//! let text = b".version 7.0
//!     .global .u32 a.b;
//!     .entry k() { st.global.u32 [a.b], 1; }";
//! let outline = Outline::scan(text, Reading::Quick, &Serial);
//! let name = outline.names.find(b"a.b").unwrap();
//! assert!(!outline.names[name].is_legal);
//!
//! let found = outline.search([name], &Serial).concat();
//! let roles: Vec<Role> = found.iter().map(|occurrence| occurrence.role).collect();
//! assert_eq!(roles, [Role::Declared, Role::Address]);
//! ```

mod chunk;
mod directive;
mod lines;
mod names;
mod occurrence;
mod outline;
mod prefetch;
mod reading;
mod scan;
mod search;
mod skip;
mod span;
pub mod spelling;
mod token;
mod vector;
mod workers;

pub use directive::{Directive, Version};
pub use lines::{Lines, Position};
pub use names::{Inner, InnerSet, Key, Kind, Linkage, Name, NameId, Names, Space, Symbol};
pub use occurrence::{Occurrence, Role, Width};
pub use outline::{Outline, first_token};
pub use prefetch::fetch_ahead;
pub use reading::{Reading, is_routine};
pub use scan::MAX_DEPTH;
pub use span::{MAX_TEXT_LEN, Span};
pub use workers::{Serial, Workers};

/// The UTF-8 byte order mark, which the lexer steps over at the start of the text.
pub const BOM: &[u8] = b"\xEF\xBB\xBF";
