//! How each repaired input gets to ptxas: in its own place, as a copy, or on standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use anyhow::{Context, Result};
use ptxfix_rewrite::Patch;
use tempfile::TempPath;

use crate::input::{Input, STDIN, display_name};
use crate::output::{DEFAULT_MODE, Output, write_module, write_pieces};
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;

#[derive(Default)]
pub(super) struct Handover {
    /// What ptxas reads in place of the standard input that has been used up.
    pub stdin: Option<File>,
    /// Each copy, and the name that messages are to show for it.
    pub copies: Vec<(TempPath, Vec<u8>)>,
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
        let is_stream = path == Path::new(STDIN) || !input.source.metadata.is_file();
        let patch = patch.filter(|patch| !patch.is_empty());
        match patch {
            None if !is_stream => return Ok(()),
            Some(patch) if !is_stream && (in_place || is_compilers_own(path, input)) => {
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
        if path == Path::new(STDIN) {
            let stdin =
                self.stdin.insert(tempfile::tempfile().context("cannot create a temporary copy")?);
            write(stdin)?;
            return Ok(stdin.rewind()?);
        }
        let copy = tempfile::Builder::new()
            .prefix("ptxfix-")
            .suffix(".ptx")
            .tempfile()
            .context("cannot create a temporary copy")?;
        write(copy.as_file())?;
        let name = display_name(path);
        if !is_stream {
            let message = "ptxas gets a repaired copy, and this file stays faulty, as will any fatbin that embeds it; \
                           to replace it, add --in-place to PTXFIX_FLAGS";
            let warning = vec![Diagnostic::about_file(Level::Warning, message)];
            settings.reporter.on_stderr(
                &mut io::stderr(),
                Module { name, text: input },
                warning,
                &settings.threads,
            );
        }
        let (copy, name) = (copy.into_temp_path(), name.to_vec());
        *argument = copy.as_os_str().to_owned();
        self.copies.push((copy, name));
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
fn is_compilers_own(path: &Path, input: &Input) -> bool {
    let (Ok(path), Ok(temporary)) = (path.canonicalize(), std::env::temp_dir().canonicalize())
    else {
        return false;
    };
    path.starts_with(temporary) && !input.source.metadata.permissions().readonly()
}
