//! What happens to one file of a batch.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use ptxfix_rewrite::{Patch, Plan};

use super::file::{File, Opened, Origin};
use super::search::{holds_module, is_ptx_name};
use super::survey::Survey;
use super::tally::Tally;
use crate::cli::Mode;
use crate::io::input::Input;
use crate::io::output::{Output, Staged, stage_module};
use crate::io::paths::{display_name, is_writable};
use crate::report::diff::{self, Appearance};
use crate::report::notes::Notes;
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;

/// Standard output and standard error, or buffers that are bound for them.
pub(super) struct Streams<'s> {
    pub out: &'s mut dyn Write,
    pub err: &'s mut dyn Write,
}

/// What came of a file. It is final once [`Job::finish`] has had it.
pub(super) struct Outcome {
    tally: Tally,
    pub staged: Option<Staged>,
}

/// A file that is refused, skipped or has failed: what to say of it, and how it counts.
struct Unrepaired<'d> {
    diagnostics: Vec<Diagnostic<'d>>,
    tally: Tally,
}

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

    /// Fails only if the report cannot be written. An error of the file itself goes into the report.
    pub(super) fn run(
        &self,
        file: &File,
        opened: Opened,
        streams: &mut Streams,
    ) -> io::Result<Outcome> {
        let name = display_name(&file.path);
        let input = match (opened.read(&self.settings.threads), &file.origin) {
            (Ok(input), _) => input,
            (Err(why), Origin::Skipped(_)) => {
                return self.leave(Module::named(name), skipped(why), streams);
            }
            (Err(error), _) => {
                return self.leave(Module::named(name), failed(error), streams);
            }
        };
        let plan = self.settings.plan(&input);
        if let Err(error) = input.ensure_intact() {
            return self.leave(Module::named(name), failed(error), streams);
        }
        let module = Module::of(name, &plan, &self.settings.threads);
        if self.mode == Mode::Check {
            let findings = plan.findings.iter().map(Diagnostic::Finding).collect();
            self.settings.reporter.on_stdout(streams.out, module, findings)?;
        }
        let mut refusals = self.survey.collisions.refusals(&plan.findings);
        if !self.survey.still_holds(&file.path, &input) {
            refusals.push(Diagnostic::about_file(
                Level::Error,
                "the input changed while the batch ran",
            ));
        }
        let patch = match &plan.outcome {
            Ok(patch) if refusals.is_empty() => patch,
            _ => {
                return self.leave(module, self.decline(file, &plan, refusals), streams);
            }
        };

        if self.mode.writes() {
            self.settings.reporter.messages(streams.err, module, &plan);
        } else {
            self.report(module, Diagnostic::refusals_and_warnings(&plan).collect(), streams)?;
        }
        if self.mode == Mode::Diff && !patch.is_empty() {
            let path = diff::patchable_path(&file.path, &file.real);
            diff::write(streams.out, self.appearance, &path, &plan, patch)?;
        }
        let written = match &file.destination {
            Some(path) => self.write(&input, patch, path),
            None => input.ensure_unchanged().map(|()| None),
        };
        let staged = match written {
            Ok(staged) => staged,
            Err(error) => return self.leave(module, failed(error), streams),
        };
        let faulty = usize::from(!patch.is_empty());
        let notes = Notes::of(&plan.findings, &self.settings.options);
        let findings = plan.findings.len();
        if file.is_alone {
            // The process ends next, and freeing a million findings one by one takes time.
            std::mem::forget(plan);
        }
        let tally = Tally { faultless: 1 - faulty, faulty, findings, notes, ..Tally::default() };
        Ok(Outcome { tally, staged })
    }

    /// Puts a staged module in the place of its input.
    pub(super) fn finish(
        &self,
        file: &File,
        outcome: Outcome,
        streams: &mut Streams,
    ) -> io::Result<Tally> {
        let Some(Err(error)) = outcome.staged.map(Staged::commit) else { return Ok(outcome.tally) };
        let module = Module::named(display_name(&file.path));
        Ok(self.leave(module, failed(error), streams)?.tally)
    }

    fn write(&self, input: &Input, patch: &Patch, path: &Path) -> Result<Option<Staged>> {
        if let (Mode::OutDir(_), Some(parent)) = (self.mode, path.parent()) {
            fs::create_dir_all(parent)
                .with_context(|| format!("cannot create {}", parent.display()))?;
        }
        let permissions = input.info.permissions.for_copy();
        stage_module(input, patch, path, || Output::create(path, permissions))
    }

    /// Refuses a file, or skips it if a search came upon it and it is no module. If its earlier
    /// output shows that it was one, its compiler has failed, and it is refused too.
    fn decline<'p>(
        &self,
        file: &File,
        plan: &'p Plan,
        refusals: Vec<Diagnostic<'p>>,
    ) -> Unrepaired<'p> {
        let earlier_output = file.destination.as_deref().filter(|_| self.mode != Mode::InPlace);
        if let (Origin::Found, Some(refusal)) = (&file.origin, plan.not_ptx())
            && !earlier_output.is_some_and(holds_module)
        {
            return skipped(&refusal.message);
        }
        let diagnostics = Diagnostic::refusals_and_warnings(plan)
            .chain(refusals)
            .chain(earlier_output.and_then(remove_stale))
            .collect();
        Unrepaired { diagnostics, tally: Tally { refused: 1, ..Tally::default() } }
    }

    fn leave(
        &self,
        module: Module,
        Unrepaired { diagnostics, tally }: Unrepaired,
        streams: &mut Streams,
    ) -> io::Result<Outcome> {
        self.report(module, diagnostics, streams)?;
        Ok(Outcome { tally, staged: None })
    }

    fn report(
        &self,
        module: Module,
        diagnostics: Vec<Diagnostic>,
        streams: &mut Streams,
    ) -> io::Result<()> {
        let reporter = &self.settings.reporter;
        if self.mode == Mode::Check && reporter.is_for_programs() {
            return reporter.on_stdout(streams.out, module, diagnostics);
        }
        reporter.on_stderr(streams.err, module, diagnostics);
        Ok(())
    }
}

fn failed(error: anyhow::Error) -> Unrepaired<'static> {
    let diagnostics = vec![Diagnostic::about_file(Level::Error, error)];
    Unrepaired { diagnostics, tally: Tally { failed: 1, ..Tally::default() } }
}

fn skipped(why: impl Display) -> Unrepaired<'static> {
    let diagnostics = vec![Diagnostic::about_file(Level::Warning, format_args!("skipped, {why}"))];
    Unrepaired { diagnostics, tally: Tally { skipped: 1, ..Tally::default() } }
}

/// Removes the output of an earlier run, which would pass for the result of this one. A file that
/// is PTX neither by its name nor by its text is not ours, and stays.
fn remove_stale(path: &Path) -> Option<Diagnostic<'static>> {
    if !(path.is_file() && is_ptx_name(path) || holds_module(path)) {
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
