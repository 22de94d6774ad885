//! What happens to one file of a batch.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result};
use ptxfix_rewrite::{Patch, Plan, Workers, is_module};

use super::Mode;
use super::files::{File, Opened, Origin, is_ptx_name};
use super::survey::Survey;
use super::tally::Tally;
use crate::diff::{self, Appearance};
use crate::input::Input;
use crate::notes::Notes;
use crate::output::{Output, write_module};
use crate::paths::{display_name, is_writable};
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;

/// Standard output and standard error, or buffers that are bound for them.
pub(super) struct Streams<'s> {
    pub out: &'s mut dyn Write,
    pub err: &'s mut dyn Write,
}

/// Why a file is not repaired, and how it counts.
type Setback<'d> = (Vec<Diagnostic<'d>>, Tally);

pub(super) struct Job<'j> {
    mode: Mode<'j>,
    pub settings: &'j Settings,
    survey: &'j Survey,
    appearance: Appearance,
}

impl<'j> Job<'j> {
    pub(super) fn new(mode: Mode<'j>, settings: &'j Settings, survey: &'j Survey) -> Job<'j> {
        Job { mode, settings, survey, appearance: Appearance::of_stdout() }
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
                let setback = if matches!(file.origin, Origin::Link) {
                    skipped(error)
                } else {
                    failed(error)
                };
                return self.end(Module::named(name), setback, workers, &mut streams);
            }
        };
        let plan = Plan::new(&input, &self.settings.options, workers);
        let module = Module { name, lines: &plan.lines };
        if self.mode == Mode::Check {
            let findings = plan.findings.iter().map(Diagnostic::Finding).collect();
            self.settings.reporter.on_stdout(streams.out, module, findings, workers)?;
        }
        let mut obstacles = self.survey.collisions(&plan.findings);
        if !self.survey.still_holds(&file.path, &input) {
            obstacles.push(Diagnostic::about_file(
                Level::Error,
                "the input changed while the batch ran",
            ));
        }
        let patch = match &plan.outcome {
            Ok(patch) if obstacles.is_empty() => patch,
            _ => {
                return self.end(
                    module,
                    self.decline(file, &plan, obstacles),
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
            let path = diff::patchable_path(&file.path, &file.real);
            diff::write(streams.out, self.appearance, display_name(path), &plan.lines, patch)?;
        }
        let finished = match &file.destination {
            Some(path) => self.write(&input, patch, path),
            None => input.ensure_unchanged(),
        };
        if let Err(error) = finished {
            return self.end(module, failed(error), workers, &mut streams);
        }
        let faulty = usize::from(!patch.is_empty());
        let notes = Notes::of(&plan.findings, &self.settings.options);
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

    /// Refuses a file, or skips it if a search came upon it and it is no module.
    fn decline<'p>(
        &self,
        file: &File,
        plan: &'p Plan,
        obstacles: Vec<Diagnostic<'p>>,
    ) -> Setback<'p> {
        if let (Origin::Found, Some(reason)) = (&file.origin, plan.not_ptx()) {
            return skipped(reason);
        }
        let mut troubles: Vec<Diagnostic> = Diagnostic::troubles(plan).chain(obstacles).collect();
        if let (Mode::OutDir(_), Some(earlier)) = (self.mode, &file.destination) {
            troubles.extend(remove_stale(earlier));
        }
        (troubles, Tally { refused: 1, ..Tally::default() })
    }

    fn end(
        &self,
        module: Module,
        (troubles, tally): Setback,
        workers: &impl Workers,
        streams: &mut Streams,
    ) -> io::Result<Tally> {
        self.report(module, troubles, workers, streams).map(|()| tally)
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

fn failed(error: anyhow::Error) -> Setback<'static> {
    (vec![Diagnostic::about_file(Level::Error, error)], Tally { failed: 1, ..Tally::default() })
}

fn skipped(why: impl Display) -> Setback<'static> {
    let warning = Diagnostic::about_file(Level::Warning, format_args!("skipped, {why}"));
    (vec![warning], Tally { skipped: 1, ..Tally::default() })
}

/// What an earlier run wrote would pass for the result of this one. What is no PTX by its name or
/// by its text is somebody else's.
fn remove_stale(path: &Path) -> Option<Diagnostic<'static>> {
    let is_ptx = || is_ptx_name(path) || Input::read(path).is_ok_and(|text| is_module(&text));
    if !path.is_file() || !is_ptx() {
        return None;
    }
    let removed = if is_writable(path) {
        fs::remove_file(path)
    } else {
        Err(io::Error::other("it is read-only"))
    };
    let path = path.display();
    Some(match removed {
        Ok(()) => Diagnostic::about_file(Level::Warning, format_args!("removed the stale {path}")),
        Err(error) => Diagnostic::about_file(
            Level::Error,
            format_args!("cannot remove the stale {path}: {error}"),
        ),
    })
}
