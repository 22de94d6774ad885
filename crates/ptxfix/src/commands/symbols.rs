//! `ptxfix symbols`: what `nm` is for object files.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use ptxfix_rewrite::{RefusalKind, Symbol, symbols};

use super::batch::file::{File, Opened, Origin, for_each_file};
use super::batch::search;
use crate::cli::{Listing, Mode};
use crate::io::paths::display_name;
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;
use crate::status::{Status, is_closed_pipe};

pub(crate) fn run(paths: &[PathBuf], listing: Listing, settings: &Settings) -> Result<Status> {
    let files = search::gather(Mode::Check, paths)?;
    let listed =
        for_each_file(&files, &settings.threads, |file, opened| list(file, opened, settings));
    let (mut modules, mut status) = (Vec::new(), Status::Done);
    for (file, listed) in files.iter().zip(listed) {
        let name = display_name(&file.path);
        match listed {
            Ok(symbols) => modules.push((name, symbols)),
            Err((level, message)) => {
                let diagnostics = vec![Diagnostic::about_file(level, message)];
                settings.reporter.on_stderr(&mut io::stderr(), Module::named(name), diagnostics);
                if level == Level::Error {
                    status = Status::Failed;
                }
            }
        }
    }
    ensure!(!modules.is_empty() || status == Status::Failed, "no PTX module was found");

    if listing == Listing::Undefined {
        keep_undefined(&mut modules);
        if modules.iter().any(|(_, symbols)| !symbols.is_empty()) {
            status = status.max(Status::Found);
        }
    }
    match print(&modules, settings) {
        Err(error) if is_closed_pipe(&error) => Ok(status),
        result => result.context("cannot write the list").map(|()| status),
    }
}

/// The symbols of `file`, or what to say of it instead.
fn list(file: &File, opened: Opened, settings: &Settings) -> Result<Vec<Symbol>, (Level, String)> {
    let skipped = |why: String| (Level::Warning, format!("skipped, {why}"));
    let failed = |error: anyhow::Error| (Level::Error, format!("{error:#}"));
    let input = opened.read(&settings.threads).map_err(|error| match file.origin {
        Origin::Skipped(_) => skipped(error.to_string()),
        _ => failed(error),
    })?;
    let symbols = settings.threads.lend(input.len(), || symbols(&input, &settings.options));
    input.ensure_intact().map_err(failed)?;
    symbols.map_err(|error| match (&file.origin, &error.refusals[0]) {
        (Origin::Found, refusal) if refusal.kind == RefusalKind::NotPtx => {
            skipped(refusal.message.clone())
        }
        _ => failed(error.into()),
    })
}

/// Leaves the symbols that a link of these modules, once they are repaired, would miss.
fn keep_undefined(modules: &mut [(&[u8], Vec<Symbol>)]) {
    let defined: HashSet<Vec<u8>> = modules
        .iter()
        .flat_map(|(_, symbols)| symbols)
        .filter(|symbol| symbol.is_defined && symbol.is_linkable())
        .map(|symbol| symbol.final_name().to_vec())
        .collect();
    for (_, symbols) in modules {
        symbols.retain(|symbol| symbol.is_needed && !defined.contains(symbol.final_name()));
    }
}

fn print(modules: &[(&[u8], Vec<Symbol>)], settings: &Settings) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for (file, symbols) in modules {
        for symbol in symbols {
            settings.reporter.symbol(&mut stdout, file, symbol)?;
        }
    }
    Ok(stdout.flush()?)
}
