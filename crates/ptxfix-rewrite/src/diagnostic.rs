//! What ptxfix has to say of a module: findings, warnings and refusals.

mod finding;
mod printable;
mod refusal;
mod warning;

pub(crate) use self::finding::{Change, plural};
pub use self::finding::{Finding, Kind, Rename};
pub use self::printable::Printable;
pub use self::refusal::{Refusal, RefusalKind};
pub use self::warning::Warning;
