//! Permissions, links and descriptors.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, fchown, symlink};
use std::path::Path;

use rustix::fs::{Access, access};
use xattr::FileExt;

use crate::io::platform::{FileInfo, FileKind, Stamp};

/// The extended attribute that holds a file's ACL.
const ACL: &str = "system.posix_acl_access";

/// The permissions of a new file, before the umask.
#[derive(Clone, Copy)]
pub(crate) struct Permissions(u32);

impl Permissions {
    pub(crate) const DEFAULT: Permissions = Permissions(0o666);
    pub(crate) const PRIVATE: Permissions = Permissions(0o600);
    pub(crate) const PROGRAM: Permissions = Permissions(0o777);

    /// As private as these, and writable so that the next run can replace the copy.
    pub(crate) fn for_copy(self) -> Permissions {
        Permissions(self.0 & 0o777 | 0o200)
    }
}

impl FileInfo {
    pub(crate) fn of(file: &File) -> io::Result<FileInfo> {
        file.metadata().map(FileInfo::from)
    }

    pub(crate) fn at(path: &Path) -> io::Result<FileInfo> {
        path.metadata().map(FileInfo::from)
    }
}

impl From<Metadata> for FileInfo {
    fn from(metadata: Metadata) -> FileInfo {
        let kind = match metadata.file_type() {
            kind if kind.is_file() => FileKind::Regular,
            kind if kind.is_char_device() => FileKind::Device,
            _ => FileKind::Other,
        };
        let identity = (metadata.dev(), metadata.ino());
        let stamp = Stamp { identity, len: metadata.len(), modified: metadata.modified().ok() };
        FileInfo { kind, stamp, permissions: Permissions(metadata.mode()) }
    }
}

pub(crate) fn create_new(path: &Path, Permissions(mode): Permissions) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(mode).open(path)
}

/// Opens a pipe, a device or a descriptor for writing. The last may have a file behind it.
pub(crate) fn open_stream(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Gives `new` the owner, ACL, extended attributes and mode of the file at `old`.
pub(crate) fn copy_attributes(old: &Path, new: &File) -> io::Result<()> {
    let metadata = fs::metadata(old)?;
    // Only root may give a file away. Anyone else comes to own it, as with any editor.
    let _ = fchown(new, None, Some(metadata.gid()));
    let _ = fchown(new, Some(metadata.uid()), None);
    // The directory may have passed on an ACL that the old file does not have.
    let _ = new.remove_xattr(ACL);
    let names = match xattr::list(old) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Vec::new(),
        names => names?.collect(),
    };
    // The system sets these itself, and may not let us.
    let is_security_label = |name: &OsStr| name.as_encoded_bytes().starts_with(b"security.");
    for name in names {
        let Some(value) = xattr::get(old, &name)? else { continue };
        new.set_xattr(&name, &value)
            .or_else(|error| if is_security_label(&name) { Ok(()) } else { Err(error) })?;
    }
    new.set_permissions(metadata.permissions())
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Whether the system would let this user write to `path`.
pub(crate) fn may_write(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

/// Makes `link` lead to the file or directory `target`, unless an earlier or a parallel run has.
pub(crate) fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    symlink(target, link)
        .or_else(|error| if is_link_to(target, link) { Ok(()) } else { Err(error) })
}

/// Whether `path` is what [`make_link`] makes for `target`.
pub(crate) fn is_link_to(target: &Path, path: &Path) -> bool {
    fs::read_link(path).is_ok_and(|found| found == target)
}

/// Removes what [`make_link`] made, and not its target.
pub(crate) fn remove_link(link: &Path) -> io::Result<()> {
    fs::remove_file(link)
}

/// A standard stream as a file, with the same position and no buffer.
pub(crate) fn as_file(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

pub(crate) fn names_stdout(path: &Path) -> bool {
    path == Path::new("/dev/stdout")
}

pub(crate) fn names_stderr(path: &Path) -> bool {
    path == Path::new("/dev/stderr")
}

/// Whether `path` is the system's name for a descriptor that is open already.
pub(crate) fn names_descriptor(path: &Path) -> bool {
    let names = ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    names.iter().any(|name| path.starts_with(name))
}
