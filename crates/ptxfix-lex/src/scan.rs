//! The scan: it takes a module through the grammar, in chunks, and records what it finds.
//!
//! Only [`fast`] knows what may be skipped. The rest asks it, and is right whatever it answers.

mod blocks;
mod chunks;
mod declare;
pub(crate) mod fast;
mod scanner;
mod sites;
mod stray_bytes;
#[cfg(feature = "testing")]
pub mod testing;

pub use self::blocks::MAX_DEPTH;
pub(crate) use self::chunks::{scan_all, scan_part};
use crate::syntax::Statement;

/// What the caller is going to ask of a module.
#[derive(Clone, Debug)]
pub struct Hints<'h> {
    /// Spellings that [`Module::names`](crate::Module::names) is to list, whatever they name.
    pub reserved: &'h [&'h [u8]],
    /// Picks the variables, functions and call prototypes for
    /// [`Module::statements`](crate::Module::statements). It is called on all, from any thread.
    pub select: fn(&Statement) -> bool,
    /// Picks the instructions for it, by how they start.
    pub opcodes: &'h [&'h str],
    /// Names that [`Module::uses_of`](crate::Module::uses_of) will be asked for. This saves time
    /// and changes no answer.
    pub watched: Vec<&'h [u8]>,
    /// Whether [`Module::locations`](crate::Module::locations) will be called. Likewise.
    pub wants_locations: bool,
}

impl Default for Hints<'_> {
    fn default() -> Self {
        Hints {
            reserved: &[],
            select: |_| false,
            opcodes: &[],
            watched: Vec::new(),
            wants_locations: false,
        }
    }
}
