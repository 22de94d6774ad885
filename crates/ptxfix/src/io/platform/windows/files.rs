//! Files, devices and standard streams.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::{self, Component, Path, Prefix};
use std::thread;
use std::time::Duration;

use winapi_util::file;

use crate::io::platform::{FileInfo, FileKind, Stamp};

/// Lets a directory be opened.
const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;

const ERROR_SHARING_VIOLATION: i32 = 32;

/// A new file has the permissions that its folder passes on.
#[derive(Clone, Copy)]
pub(crate) struct Permissions;

impl Permissions {
    pub(crate) const DEFAULT: Permissions = Permissions;
    pub(crate) const PRIVATE: Permissions = Permissions;
    pub(crate) const PROGRAM: Permissions = Permissions;

    pub(crate) fn for_copy(self) -> Permissions {
        self
    }
}

impl FileInfo {
    /// `Metadata` alone would take a pipe for a file, and fails on a console and on some inherited handles.
    pub(crate) fn of(file: &File) -> io::Result<FileInfo> {
        let kind = file::typ(file)?;
        let on_disk = kind.is_disk().then(|| FileInfo::on_disk(file).ok()).flatten();
        let kind = if kind.is_char() { FileKind::Device } else { FileKind::Other };
        Ok(on_disk.unwrap_or(FileInfo { kind, stamp: Stamp::default(), permissions: Permissions }))
    }

    fn on_disk(file: &File) -> io::Result<FileInfo> {
        let (metadata, index) = (file.metadata()?, file::information(file)?);
        let identity = (index.volume_serial_number(), index.file_index());
        let stamp = Stamp { identity, len: metadata.len(), modified: metadata.modified().ok() };
        let kind = if metadata.is_file() { FileKind::Regular } else { FileKind::Other };
        Ok(FileInfo { kind, stamp, permissions: Permissions })
    }

    pub(crate) fn at(path: &Path) -> io::Result<FileInfo> {
        // Opening a named pipe would use up its one connection.
        if names_descriptor(path) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let mut options = File::options();
        FileInfo::on_disk(
            &options.access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?,
        )
    }
}

pub(crate) fn create_new(path: &Path, _permissions: Permissions) -> io::Result<File> {
    File::create_new(path)
}

pub(crate) fn open_stream(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// See [`Permissions`].
pub(crate) fn copy_attributes(_old: &Path, _new: &File) -> io::Result<()> {
    Ok(())
}

/// A rename can fail while a virus scanner or a parallel run has either file open, so this tries
/// again for two seconds.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_busy = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
    };
    for _ in 0..200 {
        match fs::rename(from, to) {
            Err(error) if is_busy(&error) => thread::sleep(Duration::from_millis(10)),
            result => return result,
        }
    }
    fs::rename(from, to)
}

pub(crate) fn may_write(path: &Path) -> bool {
    !File::options()
        .write(true)
        .open(path)
        .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

pub(crate) fn as_file(stream: impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

pub(crate) fn names_stdout(_path: &Path) -> bool {
    false
}

pub(crate) fn names_stderr(_path: &Path) -> bool {
    false
}

/// Whether `path` is `NUL`, `CON`, a named pipe or the like. `\\.\C:\` leads to files, though.
pub(crate) fn names_descriptor(path: &Path) -> bool {
    let absolute = path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    let Prefix::DeviceNS(device) = prefix.kind() else { return false };
    device.eq_ignore_ascii_case("pipe") || absolute.file_name().is_none()
}
