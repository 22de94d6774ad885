//! What a path stands for.

use std::fs;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};

use bstr::ByteSlice;

use super::platform::{self, FileInfo};

/// The path of standard input or output.
pub(crate) const STANDARD: &str = "-";

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new(STANDARD)
}

/// Whether `path` stands for a descriptor that is open already, whatever file is behind that.
pub(crate) fn is_descriptor(path: &Path) -> bool {
    is_standard(path) || platform::names_descriptor(path)
}

/// Whether `path` is no file that could be read twice or replaced: a pipe, a device or a descriptor.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_descriptor(path) || FileInfo::at(path).is_ok_and(|file| !file.is_file())
}

/// Whether the file at `path` may be changed. A rename ignores its permissions, and so does root.
pub(crate) fn is_writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.permissions().readonly()) && platform::may_write(path)
}

/// The name of an input in messages.
pub(crate) fn display_name(path: &Path) -> &[u8] {
    if is_standard(path) { b"<stdin>" } else { path.as_os_str().as_encoded_bytes() }
}

/// `path` as GitHub, `patch` and `git apply` take it: with no `.` parts, and `/` between the others.
pub(crate) fn as_in_git(path: &Path) -> Vec<u8> {
    let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    display_name(&path).replace(MAIN_SEPARATOR_STR, "/")
}

/// What two [resolved](resolve) paths have in common if they would name one file.
pub(crate) fn comparable(real: PathBuf) -> PathBuf {
    if platform::IGNORES_CASE { real.to_string_lossy().to_lowercase().into() } else { real }
}

/// The absolute path with no links in it, also if its last parts do not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for _ in 0..MAX_LINKS {
        let Some(existing) = path.ancestors().find(|part| part.symlink_metadata().is_ok()) else {
            break;
        };
        let missing = path.strip_prefix(existing).unwrap_or(&path).components();
        match (dunce::canonicalize(existing), existing.read_link()) {
            (Ok(real), _) => return missing.fold(real, step),
            (_, Ok(target)) => path = missing.fold(existing.with_file_name(target), step),
            _ => break,
        }
    }
    path
}

fn step(mut path: PathBuf, component: Component) -> PathBuf {
    if component == Component::ParentDir {
        path.pop();
    } else {
        path.push(component);
    }
    path
}
