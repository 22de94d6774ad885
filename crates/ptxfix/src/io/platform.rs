//! Everything that differs between systems. The rest of the crate uses what any system offers.
//!
//! Each pair of modules has the same interface: `unix` and `windows`, and Linux's `fast` paths and
//! the `plain` ones of the others.

#[cfg(target_os = "linux")]
mod fast;
#[cfg(not(target_os = "linux"))]
mod plain;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::Path;
use std::time::SystemTime;

#[cfg(target_os = "linux")]
pub(crate) use self::fast::*;
#[cfg(not(target_os = "linux"))]
pub(crate) use self::plain::*;
#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;

/// Whether file names that differ only in letter case are, as a rule, one name.
pub(crate) const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Whether `\` parts the folders of a path. It then escapes nothing in an options file or a variable.
pub(crate) const BACKSLASH_IS_SEPARATOR: bool = cfg!(windows);

/// Whether NVIDIA's tools print their messages on standard output, and not on standard error.
pub(crate) const TOOLS_REPORT_ON_STDOUT: bool = cfg!(windows);

/// Whether the name of a file can be removed, and used again, while others have the file open.
pub(crate) const CAN_REMOVE_OPEN_FILE: bool = cfg!(unix);

/// What the system says of a file or a stream.
#[derive(Clone, Copy)]
pub(crate) struct FileInfo {
    pub kind: FileKind,
    pub stamp: Stamp,
    pub permissions: Permissions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Regular,
    /// A terminal, `/dev/null` or the like.
    Device,
    Other,
}

/// What tells one state of a file from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    /// What all names of one file have in common.
    pub identity: (u64, u64),
    pub len: u64,
    modified: Option<SystemTime>,
}

impl FileInfo {
    pub(crate) fn is_file(&self) -> bool {
        self.kind == FileKind::Regular
    }
}

impl Stamp {
    /// Whether `path` names this file, in this state.
    pub(crate) fn holds_for(self, path: &Path) -> bool {
        FileInfo::at(path).is_ok_and(|now| now.stamp == self)
    }
}
