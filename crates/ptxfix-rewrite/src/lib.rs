//! Repairs the names and stray text that make `ptxas` reject or miscompile a PTX module.
//!
//! [`repair`] goes from bytes to bytes, and [`new_name`] tells the host what to look up:
//!
//! ```
//! use ptxfix_rewrite::{Options, new_name, repair};
//!
//! let options = Options::default();
//! let repaired = repair(b".version 7.0 .entry kern.el() { ret; }", &options)?;
//!
//! assert_eq!(*repaired.text, *b".version 7.0 .entry kern_$_el() { ret; }");
//! assert_eq!(&*repaired.renames().next().unwrap().new, "kern_$_el");
//! assert_eq!(*new_name(b"kern.el", &options), *b"kern_$_el");
//! # Ok::<(), ptxfix_rewrite::Error>(())
//! ```
//!
//! [`Plan`] is the step below: it takes threads, lists every refusal, and gives the result in
//! pieces. The crate touches no file, starts no thread and prints nothing.

mod admit;
mod builtins;
mod fault;
mod finding;
mod made_up;
mod options;
mod patch;
mod plan;
mod printable;
mod refusal;
mod repair;
mod rule;
mod rules;
mod scheme;
mod sections;
mod warning;

pub use admit::is_module;
pub use finding::{Change, Finding, Rename, Subject};
pub use options::{OptionError, Options};
pub use patch::Patch;
pub use plan::Plan;
pub use printable::Printable;
pub use ptxfix_lex::{
    Inner, Kind, Lines, Linkage, MAX_TEXT_LEN, Position, Reading, Serial, Space, Symbol, Workers,
    fetch_ahead,
};
pub use refusal::{Reason, Refusal};
pub use repair::{Error, Repaired, new_name, repair};
pub use rule::Rule;
pub use scheme::Scheme;
pub use warning::{Concern, Warning};
