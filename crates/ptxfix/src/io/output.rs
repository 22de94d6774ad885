//! Writes a file so that it is wholly old or wholly new, whatever happens meanwhile.

use std::fs::File;
use std::io::{self, IoSlice, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ptxfix_rewrite::Patch;
use tempfile::{NamedTempFile, TempPath};

use super::TEMPORARY_PREFIX;
use super::input::{CHANGED, Input};
use super::paths::{is_standard, is_stream, is_writable, resolve};
use super::platform::{self, Permissions, Stamp};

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
    /// Prepares to write `path`. If it is new, it gets `permissions`.
    pub(crate) fn create(path: &Path, permissions: Permissions) -> Result<Output> {
        // Opening a standard stream anew would give it a second position in its file.
        if is_standard(path) || platform::names_stdout(path) {
            return Ok(Output::Direct(platform::as_file(io::stdout())?));
        } else if platform::names_stderr(path) {
            return Ok(Output::Direct(platform::as_file(io::stderr())?));
        } else if is_stream(path) {
            return Ok(Output::Direct(platform::open_stream(path)?));
        }
        let exists = path.try_exists()?;
        ensure!(!path.to_string_lossy().ends_with(path::is_separator), "it names a directory");
        ensure!(!exists || is_writable(path), "it is read-only");
        let path = resolve(path);
        let permissions = if exists { Permissions::PRIVATE } else { permissions };
        // With `make_in`, an error does not show the temporary name.
        let temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .suffix(".tmp")
            .make_in(path.parent().unwrap_or(&path), |name| {
                platform::create_new(name, permissions)
            })?;
        if exists {
            platform::copy_attributes(&path, temporary.as_file())
                .context("cannot keep its permissions and attributes")?;
        }
        Ok(Output::Replacement { temporary, path })
    }

    /// Prepares a file in memory for about `len` bytes. Finding pages for such a file is most of the
    /// cost of writing it, and this lets that happen while the bytes are still being worked out.
    pub(crate) fn reserve(path: &Path, len: usize) -> Option<Output> {
        if is_stream(path) || !platform::is_in_memory(resolve(path).parent()?) {
            return None;
        }
        let output = Output::create(path, Permissions::DEFAULT).ok()?;
        platform::preallocate(output.file(), len).ok()?;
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
            rename(temporary.into_temp_path(), &path)?;
        }
        Ok(())
    }
}

/// A repaired module that is to replace its own input. That is the user's only copy, so the new
/// file has to reach the disk first. Many can be synced at once.
#[must_use]
pub(crate) struct Staged {
    temporary: TempPath,
    path: PathBuf,
    input: Stamp,
    is_synced: bool,
}

impl Staged {
    /// Syncs `files` together. If that fails, each tries again as it is committed, and reports it.
    pub(crate) fn sync_all(files: Vec<&mut Staged>) {
        let paths: Vec<&Path> = files.iter().map(|file| &*file.temporary).collect();
        let is_synced = platform::sync_files(&paths).is_ok();
        files.into_iter().for_each(|file| file.is_synced = is_synced);
    }

    pub(crate) fn commit(self) -> Result<()> {
        let context = || cannot_write(&self.path);
        if !self.is_synced {
            platform::sync_files(&[&self.temporary]).with_context(context)?;
        }
        ensure!(self.input.holds_for(&self.path), CHANGED);
        rename(self.temporary, &self.path).with_context(context)
    }
}

/// Writes the repaired `input` to `path`, through the output that `create` gives for it.
/// A module that needs no repair is not written over itself.
pub(crate) fn write_module(
    input: &Input,
    patch: &Patch,
    path: &Path,
    create: impl FnOnce() -> Result<Output>,
) -> Result<()> {
    stage_module(input, patch, path, create)?.map_or(Ok(()), Staged::commit)
}

/// As [`write_module`], but if `path` is the input, the last step is left to the caller.
pub(crate) fn stage_module(
    input: &Input,
    patch: &Patch,
    path: &Path,
    create: impl FnOnce() -> Result<Output>,
) -> Result<Option<Staged>> {
    let is_input = !is_stream(path) && input.info.stamp.holds_for(path);
    input.ensure_unchanged()?;
    if is_input && patch.is_empty() {
        return Ok(None);
    }
    let context = || cannot_write(path);
    let output = create().with_context(context)?;
    let written = write_pieces(output.file(), patch.pieces());
    input.ensure_unchanged()?;
    written.with_context(context)?;
    match output {
        Output::Replacement { temporary, path } if is_input => {
            let temporary = temporary.into_temp_path();
            Ok(Some(Staged { temporary, path, input: input.info.stamp, is_synced: false }))
        }
        output => output.commit().with_context(context).map(|()| None),
    }
}

fn rename(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    platform::rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    if is_standard(path) {
        "cannot write the output".to_owned()
    } else {
        format!("cannot write {}", path.display())
    }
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
