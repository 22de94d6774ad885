//! Shows findings, warnings and refusals. What happens to a file is decided elsewhere.

mod diagnostic;
pub(crate) mod diff;
pub(crate) mod notes;
mod one_line;
pub(crate) mod progress;
mod snippet;

use std::fmt;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use ptxfix_rewrite::{Lines, Plan, Workers, fetch_ahead};

pub(crate) use self::diagnostic::{Diagnostic, Level};

/// How many diagnostics are rendered in memory at a time.
const BATCH: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// With a source snippet
    Full,
    /// One line each: `file:line:column: rule: message`
    Concise,
    /// One JSON object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// The input that diagnostics are about.
#[derive(Clone, Copy)]
pub(crate) struct Module<'m> {
    pub name: &'m [u8],
    pub lines: &'m Lines<'m>,
}

impl<'m> Module<'m> {
    /// For diagnostics that point at no place.
    pub(crate) fn named(name: &'m [u8]) -> Module<'m> {
        Module { name, lines: const { &Lines::uncounted(b"") } }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reporter {
    format: Format,
    pub verbosity: Verbosity,
}

impl Reporter {
    pub(crate) fn new(format: Format, verbosity: Verbosity) -> Reporter {
        Reporter { format, verbosity }
    }

    /// Whether a program reads the report, and so needs refusals and warnings in the same stream.
    pub(crate) fn is_for_programs(&self) -> bool {
        matches!(self.format, Format::Json | Format::Github)
    }

    /// A line on standard error that is about no one place.
    pub(crate) fn say(&self, message: fmt::Arguments) {
        if self.verbosity > Verbosity::Quiet {
            // A message that cannot be shown is no reason to stop.
            let _ = io::stderr().write_all(format!("ptxfix: {message}\n").as_bytes());
        }
    }

    /// What standard error says while a module is fixed.
    pub(crate) fn messages(
        &self,
        stderr: &mut dyn Write,
        module: Module,
        plan: &Plan,
        workers: &impl Workers,
    ) {
        if self.verbosity == Verbosity::Verbose && plan.outcome.is_ok() {
            let format = if self.format == Format::Full { Format::Concise } else { self.format };
            let findings = plan.findings.iter().map(Diagnostic::Finding).collect();
            Reporter { format, ..*self }.on_stderr(stderr, module, findings, workers);
        }
        self.on_stderr(stderr, module, Diagnostic::refusals_and_warnings(plan).collect(), workers);
    }

    /// Writes to `stderr`, which is standard error or bound for it.
    pub(crate) fn on_stderr(
        &self,
        stderr: &mut dyn Write,
        module: Module,
        diagnostics: Vec<Diagnostic>,
        workers: &impl Workers,
    ) {
        let _ =
            self.write(stderr, || AutoStream::choice(&io::stderr()), module, diagnostics, workers);
    }

    /// Writes to `stdout`, which is standard output or bound for it.
    pub(crate) fn on_stdout(
        &self,
        stdout: &mut dyn Write,
        module: Module,
        diagnostics: Vec<Diagnostic>,
        workers: &impl Workers,
    ) -> io::Result<()> {
        self.write(stdout, || AutoStream::choice(&io::stdout()), module, diagnostics, workers)
    }

    fn write(
        &self,
        out: &mut dyn Write,
        colour: fn() -> ColorChoice,
        module: Module,
        mut diagnostics: Vec<Diagnostic>,
        workers: &impl Workers,
    ) -> io::Result<()> {
        diagnostics.retain(|diagnostic| {
            self.verbosity > Verbosity::Quiet || diagnostic.level() != Level::Warning
        });
        if diagnostics.is_empty() {
            return Ok(());
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().map(|span| span.start));
        let is_coloured = self.format == Format::Full && colour() != ColorChoice::Never;
        for batch in diagnostics.chunks(BATCH) {
            let rendered = workers.map_shares(module.lines.text().len(), batch.len(), |share| {
                self.render(module, &batch[share], is_coloured)
            });
            rendered.into_iter().try_for_each(|text| out.write_all(&text?))?;
        }
        Ok(())
    }

    fn render(
        &self,
        module: Module,
        diagnostics: &[Diagnostic],
        is_coloured: bool,
    ) -> io::Result<Vec<u8>> {
        let span = |diagnostic: &Diagnostic| diagnostic.span().unwrap_or_default();
        let mut text = Vec::new();
        for diagnostic in fetch_ahead(diagnostics.iter(), |ahead| module.lines.lead_in(span(ahead)))
        {
            let at = module.lines.position(span(diagnostic).start);
            match self.format {
                Format::Full => snippet::write(&mut text, module, diagnostic, at, is_coloured)?,
                Format::Concise => one_line::concise(&mut text, module, diagnostic, at)?,
                Format::Json => one_line::json(&mut text, module, diagnostic, at)?,
                Format::Github => one_line::github(&mut text, module, diagnostic, at)?,
            }
        }
        Ok(text)
    }
}

/// "1 file", "2 files"
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
