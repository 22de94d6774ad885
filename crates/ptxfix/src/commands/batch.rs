//! `--in-place`, `--out-dir`, `--check` and `--diff`: many files, reported in sorted order.

mod collisions;
pub(super) mod file;
mod job;
mod quick_look;
pub(super) mod search;
mod survey;
mod tally;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::file::{File, WINDOW, for_small_files};
use self::job::{Job, Streams};
use self::survey::Survey;
use self::tally::Tally;
use crate::cli::Mode;
use crate::io::map_file;
use crate::io::output::Staged;
use crate::report::progress::Progress;
use crate::settings::Settings;
use crate::status::{Status, is_closed_pipe};

pub(crate) fn run(
    mode: Mode,
    paths: &[PathBuf],
    map: Option<&Path>,
    settings: &Settings,
) -> Result<Status> {
    let files = search::gather(mode, paths)?;
    let mut survey = Survey::take(&files, map, settings)?;
    if let Some(map) = map {
        map_file::ensure_apart(map, files.iter().filter_map(|file| file.destination.as_deref()))?;
        if let Mode::OutDir(directory) = mode {
            // The map often goes there too.
            std::fs::create_dir_all(directory)
                .with_context(|| format!("cannot create {}", directory.display()))?;
        }
        map_file::record(map, survey.take_entries())?;
    }

    let mut tally = Tally::default();
    match process(&files, &Job::new(mode, settings, &survey), &mut tally) {
        // Only a report can be cut short, and there was something to report.
        Err(error) if is_closed_pipe(&error) => return Ok(tally.status(mode).max(Status::Found)),
        result => result.context("cannot write the report")?,
    }
    tally.print(mode, settings);
    ensure!(tally.has_more_than_skipped(), "no PTX module was found");
    Ok(tally.status(mode))
}

/// Small files run side by side. A large one runs alone, and has the threads to itself.
fn process(files: &[File], job: &Job, tally: &mut Tally) -> Result<()> {
    let mut progress = Progress::new(files.len(), job.settings.reporter.verbosity);
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    for window in files.chunks(WINDOW) {
        for (file, small) in window.iter().zip(process_small(window, job)) {
            tally.merge(match small {
                Some((tally, out, err)) if out.is_empty() && err.is_empty() => tally?,
                Some((tally, out, err)) => progress.suspend(|| {
                    stdout.write_all(&out)?;
                    if !err.is_empty() || progress.is_shown() {
                        stdout.flush()?;
                        let _ = io::stderr().write_all(&err);
                    }
                    tally
                })?,
                None => progress.suspend(|| {
                    stdout.flush()?;
                    let mut streams = Streams { out: &mut stdout, err: &mut io::stderr() };
                    let outcome = job.run(file, file.open(), &mut streams);
                    let tally = outcome.and_then(|outcome| job.finish(file, outcome, &mut streams));
                    stdout.flush().and(tally)
                })?,
            });
            progress.advance();
        }
    }
    Ok(stdout.flush()?)
}

/// What came of a file, and what it has for standard output and standard error.
type Buffered = (io::Result<Tally>, Vec<u8>, Vec<u8>);

/// Does the small ones of `files`. Those that replace their input are synced together.
fn process_small(files: &[File], job: &Job) -> Vec<Option<Buffered>> {
    let mut started = for_small_files(files, &job.settings.threads, |file, opened| {
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let outcome = job.run(file, opened, &mut Streams { out: &mut out, err: &mut err });
        (outcome, out, err)
    });
    let outcomes = started.iter_mut().flatten().filter_map(|(outcome, ..)| outcome.as_mut().ok());
    Staged::sync_all(outcomes.filter_map(|outcome| outcome.staged.as_mut()).collect());
    let finished = files.iter().zip(started).map(|(file, started)| {
        let (outcome, mut out, mut err) = started?;
        let mut streams = Streams { out: &mut out, err: &mut err };
        Some((outcome.and_then(|outcome| job.finish(file, outcome, &mut streams)), out, err))
    });
    finished.collect()
}
