//! Every shortcut of the scan. None changes an answer: what a scan has left out is known, and is
//! fetched by another scan when a question needs it.
//!
//! | Module | Its shortcut |
//! |---|---|
//! | [`coverage`] | says which statements and local names one scan may leave out |
//! | [`skip`], [`patterns`], [`bits`] | step over those statements, 512 bytes at a time |
//! | [`repeats`] | passes over a declaration that has been read before |
//! | [`complete`] | scans again, until the answer to a question is complete |

mod bits;
mod complete;
mod coverage;
mod patterns;
mod repeats;
mod skip;

pub(crate) use self::complete::Scanned;
pub(crate) use self::coverage::WordFilter;
pub(super) use self::coverage::{Coverage, Entry};
pub(super) use self::repeats::Repeats;
pub(super) use self::skip::{Content, Skipper, fetch_ahead};
