//! How each repaired input gets to ptxas: in its own place, as a copy, or on standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ptxfix_rewrite::Patch;
use tempfile::TempDir;

use crate::input::Input;
use crate::output::{DEFAULT_MODE, Output, write_module, write_pieces};
use crate::paths::{display_name, is_standard, is_stream, is_writable};
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;

#[derive(Default)]
pub(super) struct Handover {
    /// What ptxas reads in place of the standard input that has been used up.
    pub stdin: Option<File>,
    pub copies: Vec<Copied>,
}

pub(super) struct Copied {
    /// Dropping it removes the copy.
    _folder: TempDir,
    pub path: PathBuf,
    /// What messages are to show for `path`.
    pub name: Vec<u8>,
}

impl Handover {
    /// Makes `argument`, which names `input`, lead to the repaired text. With no `patch` it is not PTX.
    pub(super) fn file(
        &mut self,
        argument: &mut OsString,
        input: &Input,
        patch: Option<&Patch>,
        in_place: bool,
        settings: &Settings,
    ) -> Result<()> {
        let path = Path::new(argument);
        let is_stream = is_stream(path);
        let patch = patch.filter(|patch| !patch.is_empty());
        match patch {
            None if !is_stream => return Ok(()),
            Some(patch) if !is_stream && (in_place || is_compilers_own(path)) => {
                return write_module(input, patch, path, || Output::create(path, DEFAULT_MODE));
            }
            _ => {}
        }

        let write = |file: &File| {
            let written = match patch {
                Some(patch) => write_pieces(file, patch.pieces()),
                None => write_pieces(file, [&**input].into_iter()),
            };
            input.ensure_unchanged().and(written.context("cannot write a temporary copy"))
        };
        if is_standard(path) {
            let stdin =
                self.stdin.insert(tempfile::tempfile().context("cannot create a temporary copy")?);
            write(stdin)?;
            return Ok(stdin.rewind()?);
        }
        // `ptxas -g` puts the file's name into the cubin, so the copy keeps it.
        let folder = TempDir::with_prefix("ptxfix-").context("cannot create a temporary copy")?;
        let copy = folder.path().join(path.file_name().unwrap_or(path.as_os_str()));
        write(&File::create(&copy)?)?;
        let name = display_name(path);
        if !is_stream {
            let message = "ptxas gets a repaired copy, and this file stays faulty, as will any fatbin that embeds it; \
                           to replace it, add --in-place to PTXFIX_FLAGS";
            let warning = vec![Diagnostic::about_file(Level::Warning, message)];
            settings.reporter.on_stderr(
                &mut io::stderr(),
                Module::named(name),
                warning,
                &settings.threads,
            );
        }
        self.copies.push(Copied { _folder: folder, path: copy.clone(), name: name.to_vec() });
        *argument = copy.into();
        Ok(())
    }
}

/// Repairs the value of `--input-as-string`.
pub(super) fn string(argument: &mut OsString, patch: Option<&Patch>) {
    if let Some(patch) = patch {
        *argument = OsString::from_vec(patch.apply().into_owned());
    }
}

/// clang and nvcc put their PTX under the temporary directory, and embed that same file afterwards.
fn is_compilers_own(path: &Path) -> bool {
    let (Ok(path), Ok(temporary)) = (path.canonicalize(), std::env::temp_dir().canonicalize())
    else {
        return false;
    };
    path.starts_with(temporary) && is_writable(&path)
}
