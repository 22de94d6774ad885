//! The library, through its public calls.

mod example;
mod findings;
mod generated;
mod ir;
mod limits;
mod options;
mod positions;
mod schemes;
mod soup;

use example::{check, refusal_with};

/// [`check`], where each `@@` is `old` that becomes `new`, and each `~~` is `old` that stays.
fn check_name(old: &str, new: &str, marked: &str) {
    check(&format!("> each: {old}→{new}\n{marked}"));
}
