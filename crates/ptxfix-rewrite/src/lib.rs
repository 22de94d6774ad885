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
//! [`repair_ir`] does the same for LLVM IR, before llc.
//!
//! [`Plan`] is the step below: it has the findings even of a refused module, and gives the result
//! in pieces. The crate touches no file, starts no thread and prints nothing. With the feature
//! `rayon`, a call that is made inside a rayon pool shares a large module among its threads.

mod diagnostic;
mod ir;
mod map;
mod naming;
mod options;
mod patch;
mod plan;
mod proposal;
mod ptx;
mod repair;
mod requests;
mod rules;
mod symbols;

pub use diagnostic::{Finding, Kind, Printable, Refusal, RefusalKind, Rename, Warning};
pub use ir::repair_ir;
pub use map::{Map, MapEntry, MapError};
pub use naming::Scheme;
pub use options::{Architecture, OptionError, Options, Version};
pub use patch::Patch;
pub use plan::{Plan, is_module};
pub use ptxfix_lex::ir::may_start_module as may_start_ir;
pub use ptxfix_lex::syntax::Linkage;
pub use ptxfix_lex::{MAX_TEXT_LEN, Position};
pub use repair::{Error, Repaired, new_name, repair};
pub use rules::Rule;
pub use symbols::{Symbol, symbols};
