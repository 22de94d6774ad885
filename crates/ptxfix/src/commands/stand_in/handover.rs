//! How each repaired input gets to the real tool: in its own place, as a copy, or on standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ptxfix_rewrite::Patch;
use tempfile::TempDir;

use super::intermediates::is_intermediate;
use crate::io::input::Input;
use crate::io::output::{Output, write_module, write_pieces};
use crate::io::paths::{display_name, is_standard, is_stream, is_writable};
use crate::io::platform::{Permissions, os_string};
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;

/// Which faulty inputs are replaced. For the others, the real tool gets a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Replace {
    /// In a toolkit, fatbinary repairs its own copy.
    Nothing,
    /// clang and nvcc embed the same file after ptxas has run.
    Intermediates,
    Everything,
}

#[derive(Default)]
pub(super) struct Handover {
    /// What the tool reads in place of the standard input that has been used up.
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
        replace: Replace,
        settings: &Settings,
    ) -> Result<()> {
        let path = Path::new(argument);
        let is_stream = is_stream(path);
        let patch = patch.filter(|patch| !patch.is_empty());
        let may_replace = match replace {
            Replace::Nothing => false,
            Replace::Intermediates => is_intermediate(path) && is_writable(path),
            Replace::Everything => true,
        };
        match patch {
            None if !is_stream => return Ok(()),
            Some(patch) if !is_stream && may_replace => {
                let create = || Output::create(path, Permissions::DEFAULT);
                match write_module(input, patch, path, create) {
                    // A parallel run on the same file came first. A copy serves this one.
                    Err(_) if input.is_outdated() => {}
                    result => return result,
                }
            }
            _ => {}
        }

        let write = |file: &File| {
            let written = match patch {
                Some(patch) => write_pieces(file, patch.pieces()),
                None => write_pieces(file, [&**input].into_iter()),
            };
            input.ensure_intact().and(written.context("cannot write a temporary copy"))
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
        if !is_stream && !may_replace && replace == Replace::Intermediates {
            let message = "ptxas gets a repaired copy, and this file stays faulty, as will any fatbin that embeds it; \
                           build with `ptxfix toolkit`, or add --in-place to PTXFIX_FLAGS";
            let warning = vec![Diagnostic::about_file(Level::Warning, message)];
            settings.reporter.on_stderr(&mut io::stderr(), Module::named(name), warning);
        }
        self.copies.push(Copied { _folder: folder, path: copy.clone(), name: name.to_vec() });
        *argument = copy.into();
        Ok(())
    }
}

/// Repairs the value of `--input-as-string`.
pub(super) fn string(argument: &mut OsString, patch: Option<&Patch>) {
    if let Some(patch) = patch {
        *argument = os_string(patch.apply());
    }
}
