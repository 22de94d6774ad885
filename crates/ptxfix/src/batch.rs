//! `--in-place`, `--out-dir`, `--check` and `--diff`: many files, reported in sorted order.

mod files;
mod job;
mod progress;
mod survey;
mod tally;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ptxfix_rewrite::{Serial, Workers};

use self::files::File;
use self::job::{Job, Streams};
use self::progress::Progress;
use self::survey::Survey;
use self::tally::Tally;
use crate::map;
use crate::settings::Settings;
use crate::status::{Status, is_closed_pipe};
use crate::threads::Threads;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode<'m> {
    InPlace,
    OutDir(&'m Path),
    Check,
    Diff,
}

impl Mode<'_> {
    fn writes(self) -> bool {
        matches!(self, Mode::InPlace | Mode::OutDir(_))
    }
}

/// How many small files are in hand at a time. It bounds the memory for their reports.
const WINDOW: usize = 256;

pub(crate) fn run(
    mode: Mode,
    paths: &[PathBuf],
    map: Option<&Path>,
    settings: &Settings,
) -> Result<Status> {
    let files = files::gather(mode, paths)?;
    let mut survey = Survey::default();
    if map.is_some() || files.len() > 1 && !settings.options.keeps_names_apart() {
        survey = Survey::take(&files, settings);
    }
    if let Some(map) = map {
        map::ensure_apart(map, files.iter().filter_map(|file| file.destination.as_deref()))?;
        if let Mode::OutDir(directory) = mode {
            // The map often goes there too.
            std::fs::create_dir_all(directory)
                .with_context(|| format!("cannot create {}", directory.display()))?;
        }
        map::record(map, survey.take_entries())?;
    }

    let mut tally = Tally::default();
    match process(&files, &Job::new(mode, settings, &survey), &mut tally) {
        // Only a report can be cut short, and there was something to report.
        Err(error) if is_closed_pipe(&error) => return Ok(tally.status(mode).max(Status::Found)),
        result => result.context("cannot write the report")?,
    }
    tally.print(mode, settings);
    Ok(tally.status(mode))
}

/// Small files run side by side. A large one runs alone, and has the threads to itself.
fn process(files: &[File], job: &Job, tally: &mut Tally) -> Result<()> {
    let threads = &job.settings.threads;
    let mut progress = Progress::new(files.len(), job.settings.reporter.verbosity);
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    for window in files.chunks(WINDOW) {
        let small = for_small_files(window, threads, |file, source| {
            let (mut out, mut err) = (Vec::new(), Vec::new());
            let tally = job.run(file, source, &Serial, Streams { out: &mut out, err: &mut err });
            (tally, out, err)
        });
        for (file, small) in window.iter().zip(small) {
            tally.merge(match small {
                Some((tally, out, err)) if out.is_empty() && err.is_empty() => tally?,
                Some((tally, out, err)) => progress.aside(|| {
                    stdout.write_all(&out)?;
                    if !err.is_empty() || progress.is_shown() {
                        stdout.flush()?;
                        let _ = io::stderr().write_all(&err);
                    }
                    tally
                })?,
                None => progress.aside(|| {
                    stdout.flush()?;
                    let tally = job.run(
                        file,
                        file.open(),
                        threads,
                        Streams { out: &mut stdout, err: &mut io::stderr() },
                    );
                    stdout.flush().and(tally)
                })?,
            });
            progress.advance();
        }
    }
    Ok(stdout.flush()?)
}

/// Does `job` for the small files, side by side. A file that is worth several threads gets `None`.
fn for_small_files<R: Send>(
    files: &[File],
    threads: &Threads,
    job: impl Fn(&File, files::Opened) -> R + Sync,
) -> Vec<Option<R>> {
    threads.map(files.iter().collect(), |file: &File| {
        let opened = file.open();
        (!Threads::would_share(opened.len())).then(|| job(file, opened))
    })
}
