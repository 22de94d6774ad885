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
use ptxfix_rewrite::{Plan, Position, Symbol};

pub(crate) use self::diagnostic::{Diagnostic, Level};
use crate::threads::Threads;

/// How many diagnostics are rendered in memory at a time.
const BATCH: usize = 1 << 14;

/// How many of them one thread renders at a time.
const SHARE: usize = 256;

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
    plan: Option<&'m Plan<'m>>,
    /// Those that may share out a long report.
    threads: Option<&'m Threads>,
}

impl<'m> Module<'m> {
    pub(crate) fn of(name: &'m [u8], plan: &'m Plan<'m>, threads: &'m Threads) -> Module<'m> {
        Module {
            name,
            plan: Some(plan),
            threads: Threads::would_share(plan.text().len()).then_some(threads),
        }
    }

    /// For diagnostics that point at no place.
    pub(crate) fn named(name: &'m [u8]) -> Module<'m> {
        Module { name, plan: None, threads: None }
    }

    fn text(self) -> &'m [u8] {
        self.plan.map_or(&[], Plan::text)
    }

    fn positions(self, diagnostics: &[Diagnostic]) -> Vec<Position> {
        let starts: Vec<usize> =
            diagnostics.iter().map(|found| found.span().map_or(0, |span| span.start)).collect();
        let first = Position { line: 1, column: 1 };
        self.plan.map_or_else(|| vec![first; starts.len()], |plan| plan.positions(&starts))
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
    pub(crate) fn messages(&self, stderr: &mut dyn Write, module: Module, plan: &Plan) {
        if self.verbosity == Verbosity::Verbose && plan.outcome.is_ok() {
            let format = if self.format == Format::Full { Format::Concise } else { self.format };
            let findings = plan.findings.iter().map(Diagnostic::Finding).collect();
            Reporter { format, ..*self }.on_stderr(stderr, module, findings);
        }
        self.on_stderr(stderr, module, Diagnostic::refusals_and_warnings(plan).collect());
    }

    /// One line of `ptxfix symbols`.
    pub(crate) fn symbol(
        &self,
        out: &mut impl Write,
        file: &[u8],
        symbol: &Symbol,
    ) -> io::Result<()> {
        match self.format {
            Format::Json => one_line::symbol_as_json(out, file, symbol),
            _ => one_line::symbol(out, file, symbol),
        }
    }

    /// Writes to `stderr`, which is standard error or bound for it.
    pub(crate) fn on_stderr(
        &self,
        stderr: &mut dyn Write,
        module: Module,
        diagnostics: Vec<Diagnostic>,
    ) {
        let _ = self.write(stderr, || AutoStream::choice(&io::stderr()), module, diagnostics);
    }

    /// Writes to `stdout`, which is standard output or bound for it.
    pub(crate) fn on_stdout(
        &self,
        stdout: &mut dyn Write,
        module: Module,
        diagnostics: Vec<Diagnostic>,
    ) -> io::Result<()> {
        self.write(stdout, || AutoStream::choice(&io::stdout()), module, diagnostics)
    }

    fn write(
        &self,
        out: &mut dyn Write,
        colour: fn() -> ColorChoice,
        module: Module,
        mut diagnostics: Vec<Diagnostic>,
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
            let render = |share: &[Diagnostic]| self.render(module, share, is_coloured);
            let rendered = match module.threads {
                Some(threads) => threads.map(batch.chunks(SHARE).collect(), render),
                None => vec![render(batch)],
            };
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
        let mut text = Vec::new();
        for (diagnostic, at) in diagnostics.iter().zip(module.positions(diagnostics)) {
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
