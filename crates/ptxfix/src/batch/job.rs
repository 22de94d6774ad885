//! What happens to one file of a batch.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use ptxfix_rewrite::{Patch, Plan, Reason, Refusal, Workers};

use super::Mode;
use super::files::{File, Opened, Origin};
use super::survey::Survey;
use super::tally::Tally;
use crate::diff::{self, Look};
use crate::input::{Input, display_name};
use crate::notes::Notes;
use crate::output::{Output, write_module};
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;

/// Standard output and standard error, or buffers that are bound for them.
pub(super) struct Streams<'s> {
    pub out: &'s mut dyn Write,
    pub err: &'s mut dyn Write,
}

pub(super) struct Job<'j> {
    mode: Mode<'j>,
    pub settings: &'j Settings,
    survey: &'j Survey,
    look: Look,
}

impl<'j> Job<'j> {
    pub(super) fn new(mode: Mode<'j>, settings: &'j Settings, survey: &'j Survey) -> Job<'j> {
        Job { mode, settings, survey, look: Look::of_stdout() }
    }

    /// Fails only if the report cannot be written. A file's own trouble goes into the report.
    pub(super) fn run(
        &self,
        file: &File,
        opened: Opened,
        workers: &impl Workers,
        mut streams: Streams,
    ) -> io::Result<Tally> {
        let name = display_name(&file.path);
        let input = match opened.read() {
            Ok(input) => input,
            Err(error) => {
                let troubles = vec![Diagnostic::about_file(Level::Error, error)];
                return self.refuse(
                    file,
                    Module { name, text: b"" },
                    troubles,
                    workers,
                    &mut streams,
                );
            }
        };
        let module = Module { name, text: &input };
        let plan = Plan::new(&input, &self.settings.options, workers);
        if let (Origin::Found, Err([Refusal { reason: reason @ Reason::NotPtx { .. }, .. }])) =
            (&file.origin, plan.outcome.as_ref().map_err(Vec::as_slice))
        {
            self.report(
                module,
                vec![Diagnostic::about_file(Level::Warning, format_args!("skipped, {reason}"))],
                workers,
                &mut streams,
            )?;
            return Ok(Tally { skipped: 1, ..Tally::default() });
        }

        if self.mode == Mode::Check {
            self.settings.reporter.on_stdout(
                streams.out,
                module,
                plan.findings.iter().map(Diagnostic::Finding).collect(),
                workers,
            )?;
        }
        let mut obstacles = self.survey.meetings(&plan.findings);
        if !self.survey.still_holds(&file.path, &input) {
            obstacles.push(Diagnostic::about_file(
                Level::Error,
                "the input changed while the batch ran",
            ));
        }
        let patch = match &plan.outcome {
            Ok(patch) if obstacles.is_empty() => patch,
            _ => {
                return self.refuse(
                    file,
                    module,
                    Diagnostic::troubles(&plan).chain(obstacles).collect(),
                    workers,
                    &mut streams,
                );
            }
        };

        if self.mode.writes() {
            self.settings.reporter.messages(streams.err, module, &plan, workers);
        } else {
            self.report(module, Diagnostic::troubles(&plan).collect(), workers, &mut streams)?;
        }
        if self.mode == Mode::Diff && !patch.is_empty() {
            diff::write(
                streams.out,
                self.look,
                display_name(&patchable_path(file)),
                &input,
                patch,
            )?;
        }
        let finished = match &file.destination {
            Some(path) => self.write(&input, patch, path),
            None => input.ensure_unchanged(),
        };
        if let Err(error) = finished {
            self.report(
                module,
                vec![Diagnostic::about_file(Level::Error, error)],
                workers,
                &mut streams,
            )?;
            return Ok(Tally { refused: 1, ..Tally::default() });
        }
        let (faulty, notes) =
            (usize::from(!patch.is_empty()), Notes::of(&plan.findings, &self.settings.options));
        Ok(Tally {
            sound: 1 - faulty,
            faulty,
            findings: plan.findings.len(),
            notes,
            ..Tally::default()
        })
    }

    fn write(&self, input: &Input, patch: &Patch, path: &Path) -> Result<()> {
        if let (Mode::OutDir(_), Some(parent)) = (self.mode, path.parent()) {
            fs::create_dir_all(parent)
                .with_context(|| format!("cannot create {}", parent.display()))?;
        }
        // A copy is as private as its source, and writable so that the next run can replace it.
        let mode = input.source.metadata.mode() & 0o777 | 0o200;
        write_module(input, patch, path, || Output::create(path, mode))
    }

    fn refuse(
        &self,
        file: &File,
        module: Module,
        mut troubles: Vec<Diagnostic>,
        workers: &impl Workers,
        streams: &mut Streams,
    ) -> io::Result<Tally> {
        // What an earlier run wrote would pass for the result of this one. An input that is gone
        // has no result, and what stands in its place is not ours to remove.
        if let (Mode::OutDir(_), Some(stale)) = (self.mode, &file.destination)
            && file.path.exists()
            && stale.is_file()
            && let Err(error) = fs::remove_file(stale)
        {
            troubles.push(Diagnostic::about_file(
                Level::Error,
                format_args!("cannot remove the stale {}: {error}", stale.display()),
            ));
        }
        self.report(module, troubles, workers, streams)?;
        Ok(Tally { refused: 1, ..Tally::default() })
    }

    fn report(
        &self,
        module: Module,
        troubles: Vec<Diagnostic>,
        workers: &impl Workers,
        streams: &mut Streams,
    ) -> io::Result<()> {
        let reporter = &self.settings.reporter;
        if self.mode == Mode::Check && reporter.is_for_programs() {
            return reporter.on_stdout(streams.out, module, troubles, workers);
        }
        reporter.on_stderr(streams.err, module, troubles, workers);
        Ok(())
    }
}

/// `patch` takes no absolute path, no `..` and no link, so those give way to a plain path if there is one.
fn patchable_path(file: &File) -> PathBuf {
    let is_plain =
        file.path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if is_plain && !file.path.is_symlink() {
        return file.path.clone();
    }
    let relative = std::env::current_dir()
        .ok()
        .and_then(|here| file.real.strip_prefix(here).ok().map(Path::to_owned));
    relative.unwrap_or_else(|| file.path.clone())
}
