//! Files and streams: how they are read, replaced and locked.

pub(crate) mod input;
pub(crate) mod manifest;
pub(crate) mod map_file;
pub(crate) mod output;
pub(crate) mod paths;
pub(crate) mod platform;
pub mod rename_file;

/// How the name of a file starts until it is complete.
pub(crate) const TEMPORARY_PREFIX: &str = ".ptxfix-";
