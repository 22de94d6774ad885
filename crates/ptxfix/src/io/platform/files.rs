//! Permissions, links, descriptors and syncing.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, fchown, symlink};
use std::path::Path;

use foldhash::HashSet;
use rustix::fs::{Access, FallocateFlags, access, fallocate, statfs, syncfs};
use xattr::FileExt;

/// The extended attribute that holds a file's ACL.
const ACL: &str = "system.posix_acl_access";

/// What `statfs` calls tmpfs.
const TMPFS: u64 = 0x0102_1994;

/// Syncing a whole file system takes one trip to the disk, but also waits for other programs' data.
/// So up to this many files are synced one by one.
const MAX_SINGLE_SYNCS: usize = 16;

/// The permissions of a new file, before the umask.
#[derive(Clone, Copy)]
pub(crate) struct Permissions(u32);

impl Permissions {
    pub(crate) const DEFAULT: Permissions = Permissions(0o666);
    pub(crate) const PRIVATE: Permissions = Permissions(0o600);
    pub(crate) const PROGRAM: Permissions = Permissions(0o777);

    /// As private as `source`, and writable so that the next run can replace the copy.
    pub(crate) fn for_copy_of(source: &Metadata) -> Permissions {
        Permissions(source.mode() & 0o777 | 0o200)
    }
}

pub(crate) fn create_new(path: &Path, Permissions(mode): Permissions) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(mode).open(path)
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

/// Whether the system would let this user write to `path`.
pub(crate) fn may_write(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

/// What all names of one file have in common.
pub(crate) fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}

/// Whether it is a terminal, `/dev/null` or the like.
pub(crate) fn is_device(metadata: &Metadata) -> bool {
    metadata.file_type().is_char_device()
}

/// Makes `link` lead to the file or directory `target`.
pub(crate) fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    symlink(target, link)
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

/// Lets the writer of a pipe run `len` bytes ahead. It does nothing to other files.
pub(crate) fn widen_pipe(pipe: &File, len: usize) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, len);
}

/// Whether the files of `directory` are kept in memory.
pub(crate) fn is_in_memory(directory: &Path) -> bool {
    statfs(directory).is_ok_and(|system| system.f_type as u64 == TMPFS)
}

/// Finds room for `len` bytes, without changing the file's length.
pub(crate) fn preallocate(file: &File, len: usize) -> io::Result<()> {
    Ok(fallocate(file, FallocateFlags::KEEP_SIZE, 0, len as u64)?)
}

/// Waits until the contents of all `paths` are on the disk.
pub(crate) fn sync_files(paths: &[&Path]) -> io::Result<()> {
    if paths.len() <= MAX_SINGLE_SYNCS {
        return paths.iter().try_for_each(|path| File::open(path)?.sync_all());
    }
    let mut devices = HashSet::default();
    for path in paths {
        if devices.insert(fs::metadata(path)?.dev()) {
            syncfs(File::open(path)?)?;
        }
    }
    Ok(())
}
