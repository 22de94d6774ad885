//! Writes a file so that it is wholly old or wholly new, whatever happens meanwhile.

use std::fs::{self, File, Metadata};
use std::io::{self, IoSlice, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use ptxfix_rewrite::Patch;
use rustix::fs::{FallocateFlags, fallocate, statfs};
use tempfile::NamedTempFile;

use crate::input::{Input, Stamp};
use crate::paths::{STANDARD, is_standard, is_stream, is_writable, resolve};

/// The permissions of a new file, before the umask.
pub(crate) const DEFAULT_MODE: u32 = 0o666;

/// What `statfs` calls tmpfs.
const TMPFS: u64 = 0x0102_1994;

/// Turns a write beyond `ulimit -f` into an error. Otherwise it kills, and leaves a temporary file.
pub(crate) fn survive_size_limit() {
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::<AtomicBool>::default());
}

/// Where bytes go. A file is not touched before [`Output::commit`].
pub(crate) enum Output {
    /// A pipe, a terminal or a device.
    Direct(File),
    Replacement {
        temporary: NamedTempFile,
        path: PathBuf,
    },
}

impl Output {
    /// Prepares to write `path`. If it is new, it gets `mode`.
    pub(crate) fn create(path: &Path, mode: u32) -> Result<Output> {
        // Opening these anew would give them a second position in a file.
        match path.to_str() {
            Some(STANDARD | "/dev/stdout") => {
                return Ok(Output::Direct(io::stdout().as_fd().try_clone_to_owned()?.into()));
            }
            Some("/dev/stderr") => {
                return Ok(Output::Direct(io::stderr().as_fd().try_clone_to_owned()?.into()));
            }
            _ if is_stream(path) => {
                return Ok(Output::Direct(File::options().append(true).open(path)?));
            }
            _ => {}
        }
        let existing = path.try_exists()?.then(|| fs::metadata(path)).transpose()?;
        ensure!(!path.as_os_str().as_encoded_bytes().ends_with(b"/"), "it names a directory");
        ensure!(existing.is_none() || is_writable(path), "it is read-only");
        let path = resolve(path);
        let mode = existing.as_ref().map_or(mode, Metadata::mode);
        // With `make_in`, an error does not show the temporary name.
        let temporary = tempfile::Builder::new()
            .prefix(".ptxfix-")
            .suffix(".tmp")
            .make_in(path.parent().unwrap_or(&path), |name| {
                File::options().write(true).create_new(true).mode(mode).open(name)
            })?;
        if let Some(existing) = existing {
            // Only root may give a file away. Anyone else comes to own it, as with any editor.
            let _ = fchown(temporary.as_file(), None, Some(existing.gid()));
            let _ = fchown(temporary.as_file(), Some(existing.uid()), None);
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Output::Replacement { temporary, path })
    }

    /// Prepares a file in memory for about `len` bytes. Finding pages for such a file is most of the
    /// cost of writing it, and this lets that happen while the bytes are still being worked out.
    pub(crate) fn reserve(path: &Path, len: usize) -> Option<Output> {
        if is_stream(path) || statfs(resolve(path).parent()?).ok()?.f_type as u64 != TMPFS {
            return None;
        }
        let output = Output::create(path, DEFAULT_MODE).ok()?;
        fallocate(output.file(), FallocateFlags::KEEP_SIZE, 0, len as u64).ok()?;
        Some(output)
    }

    pub(crate) fn file(&self) -> &File {
        match self {
            Output::Direct(file) => file,
            Output::Replacement { temporary, .. } => temporary.as_file(),
        }
    }

    pub(crate) fn commit(self) -> Result<()> {
        if let Output::Replacement { temporary, path } = self {
            temporary.persist(path).map_err(|failure| failure.error)?;
        }
        Ok(())
    }
}

/// Writes the repaired `input` to `path`, through the output that `create` gives for it.
/// A sound module is not written over itself.
pub(crate) fn write_module(
    input: &Input,
    patch: &Patch,
    path: &Path,
    create: impl FnOnce() -> Result<Output>,
) -> Result<()> {
    let is_input = |file: Metadata| Stamp::of(&file) == Stamp::of(&input.source.metadata);
    input.ensure_unchanged()?;
    if patch.is_empty() && !is_stream(path) && fs::metadata(path).is_ok_and(is_input) {
        return Ok(());
    }
    let context = || {
        if is_standard(path) {
            "cannot write the output".to_owned()
        } else {
            format!("cannot write {}", path.display())
        }
    };
    let output = create().with_context(context)?;
    let written = write_pieces(output.file(), patch.pieces());
    input.ensure_unchanged()?;
    written.with_context(context)?;
    output.commit().with_context(context)
}

/// The pieces go from the input straight to the system, with no copy in between.
pub(crate) fn write_pieces<'p>(
    mut file: &File,
    pieces: impl Iterator<Item = &'p [u8]>,
) -> io::Result<()> {
    const BATCH: usize = 1024;
    let mut pieces = pieces.filter(|piece| !piece.is_empty()).map(IoSlice::new).peekable();
    let mut batch: Vec<IoSlice> = Vec::new();
    while pieces.peek().is_some() {
        batch.clear();
        batch.extend(pieces.by_ref().take(BATCH));
        let mut rest = &mut batch[..];
        while !rest.is_empty() {
            match file.write_vectored(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(len) => IoSlice::advance_slices(&mut rest, len),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(())
}
