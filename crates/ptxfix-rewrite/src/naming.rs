//! New names: how they are spelled, and which are free.

mod allocator;
mod itanium;
mod scheme;
mod substitute;

pub(crate) use self::allocator::{Allocator, Candidate, Existing, NewName};
pub use self::scheme::Scheme;
pub(crate) use self::scheme::llvm_spelling;
