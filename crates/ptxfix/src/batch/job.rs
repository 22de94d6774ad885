//! What happens to one file of a batch.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ptxfix_rewrite::{Patch, Plan, Workers, is_module};

use super::Mode;
use super::files::{File, Opened, Origin, is_ptx_name};
use super::survey::Survey;
use super::tally::Tally;
use crate::diff::{self, Look};
use crate::input::Input;
use crate::notes::Notes;
use crate::output::{Output, write_module};
use crate::paths::display_name;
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
                return self.fail(Module::named(name), &error, workers, &mut streams);
            }
        };
        let plan = Plan::new(&input, &self.settings.options, workers);
        let module = Module { name, lines: &plan.lines };
        if self.mode == Mode::Check {
            let findings = plan.findings.iter().map(Diagnostic::Finding).collect();
            self.settings.reporter.on_stdout(streams.out, module, findings, workers)?;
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
                let (troubles, tally) = self.decline(file, &plan, obstacles);
                return self.report(module, troubles, workers, &mut streams).map(|()| tally);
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
                &plan.lines,
                patch,
            )?;
        }
        let finished = match &file.destination {
            Some(path) => self.write(&input, patch, path),
            None => input.ensure_unchanged(),
        };
        if let Err(error) = finished {
            return self.fail(module, &error, workers, &mut streams);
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
    ) -> (Vec<Diagnostic<'p>>, Tally) {
        let (mut troubles, mut tally) = match (&file.origin, plan.not_ptx()) {
            (Origin::Found, Some(reason)) => {
                let warning =
                    Diagnostic::about_file(Level::Warning, format_args!("skipped, {reason}"));
                (vec![warning], Tally { skipped: 1, ..Tally::default() })
            }
            _ => (
                Diagnostic::troubles(plan).chain(obstacles).collect(),
                Tally { refused: 1, ..Tally::default() },
            ),
        };
        if let (Mode::OutDir(_), Some(earlier)) = (self.mode, &file.destination) {
            let is_meant_as_ptx =
                plan.not_ptx().is_none() || tally.refused > 0 && is_ptx_name(earlier);
            if let Err(error) = remove_stale(earlier, is_meant_as_ptx) {
                troubles.push(Diagnostic::about_file(Level::Error, error));
                tally = Tally { failed: 1, ..Tally::default() };
            }
        }
        (troubles, tally)
    }

    fn fail(
        &self,
        module: Module,
        error: &anyhow::Error,
        workers: &impl Workers,
        streams: &mut Streams,
    ) -> io::Result<Tally> {
        self.report(module, vec![Diagnostic::about_file(Level::Error, error)], workers, streams)?;
        Ok(Tally { failed: 1, ..Tally::default() })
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

/// What an earlier run wrote would pass for the result of this one. Under the name of an input
/// that is not meant as PTX, only a module can be such a leftover.
fn remove_stale(path: &Path, is_meant_as_ptx: bool) -> Result<()> {
    if !path.is_file() || !is_meant_as_ptx && !Input::read(path).is_ok_and(|text| is_module(&text))
    {
        return Ok(());
    }
    let remove = || {
        ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
        Ok(fs::remove_file(path)?)
    };
    remove().with_context(|| format!("cannot remove the stale {}", path.display()))
}
