//! A `.version` below what the target or the sections need.

use ptxfix_lex::{Module, Uses};

use crate::proposal::{Check, Proposal, Removed};
use crate::requests::SetVersion;

pub(super) struct VersionTooLow;

impl Check for VersionTooLow {
    /// Options can bound the version too, so one piece of code weighs all that bears on it.
    fn in_uses(&self, module: &Module, uses: &Uses, removed: &Removed) -> Vec<Proposal> {
        SetVersion { repairs: true, ..SetVersion::default() }.in_uses(module, uses, removed)
    }
}
