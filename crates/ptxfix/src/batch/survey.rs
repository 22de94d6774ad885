//! A first pass over a batch, for what has to be known before any file is written: the map, and
//! which linkable names of different files would meet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use ptxfix_rewrite::{Finding, Options, Plan, Printable, Serial, Workers};

use super::files::{File, Opened};
use super::for_small_files;
use crate::input::{Input, Stamp};
use crate::map::Entry;
use crate::report::{Diagnostic, Level};
use crate::settings::Settings;

#[derive(Default)]
pub(super) struct Survey {
    /// By new name, up to two different linkable names that get it, and a file that has each.
    claims: HashMap<Arc<str>, Vec<(Vec<u8>, PathBuf)>>,
    stamps: HashMap<PathBuf, Stamp>,
    entries: Vec<Entry>,
}

/// What the survey saw of a file that can be repaired.
struct Seen {
    stamp: Stamp,
    entries: Vec<Entry>,
    /// The old and the new name of each renamed linkable symbol.
    linkable: Vec<(Vec<u8>, Arc<str>)>,
}

impl Survey {
    pub(super) fn take(files: &[File], settings: &Settings) -> Survey {
        let Settings { options, threads, .. } = settings;
        let small =
            for_small_files(files, threads, |file, opened| see(file, opened, options, &Serial));
        let with_large = |(file, small): (&'_ File, Option<Option<Seen>>)| {
            small.unwrap_or_else(|| see(file, file.open(), options, threads))
        };
        let seen: Vec<Option<Seen>> = files.iter().zip(small).map(with_large).collect();

        let mut survey = Survey::default();
        for (file, seen) in
            files.iter().zip(&seen).filter_map(|(file, seen)| Some((file, seen.as_ref()?)))
        {
            survey.stamps.insert(file.path.clone(), seen.stamp);
            for (old, new) in &seen.linkable {
                let claims = survey.claims.entry(Arc::clone(new)).or_default();
                if claims.len() < 2 && claims.iter().all(|(other, _)| other != old) {
                    claims.push((old.clone(), file.path.clone()));
                }
            }
        }
        survey.claims.retain(|_, claims| claims.len() > 1);
        let has_no_collision =
            |seen: &Seen| seen.linkable.iter().all(|(_, new)| !survey.claims.contains_key(new));
        survey.entries = seen
            .into_iter()
            .flatten()
            .filter(has_no_collision)
            .flat_map(|seen| seen.entries)
            .collect();
        survey
    }

    /// The map entries of the files that are not refused.
    pub(super) fn take_entries(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }

    /// Whether what the survey says of `path` holds for `input`.
    pub(super) fn still_holds(&self, path: &Path, input: &Input) -> bool {
        self.stamps.get(path).is_none_or(|stamp| *stamp == Stamp::of(&input.source.metadata))
    }

    /// A refusal for each of `findings` that gives a linkable symbol the name of another.
    pub(super) fn collisions(&self, findings: &[Finding]) -> Vec<Diagnostic<'static>> {
        let collision = |finding: &Finding| {
            let (rename, _) =
                finding.renamed_symbol().filter(|(_, symbol)| symbol.is_linkable())?;
            let (other, file) =
                self.claims.get(&rename.new)?.iter().find(|(old, _)| **old != *rename.old)?;
            let (old, file) =
                (Printable(&rename.old), Printable(file.as_os_str().as_encoded_bytes()));
            Some(Diagnostic::Other {
                level: Level::Error,
                span: Some(finding.span.clone()),
                message: format!(
                    "`{old}` would become `{}`, and so would `{}` in {file}",
                    rename.new,
                    Printable(other)
                ),
                help: Some(format!(
                    "they would link as one symbol; use --scheme escape, or --rename '{old}=NEW'"
                )),
            })
        };
        findings.iter().filter_map(collision).collect()
    }
}

/// Failures are left for the second pass to report.
fn see(file: &File, opened: Opened, options: &Options, workers: &impl Workers) -> Option<Seen> {
    let input = opened.read().ok()?;
    let Plan { findings, outcome, .. } = Plan::new(&input, options, workers);
    outcome.ok()?;
    let linkable = findings
        .iter()
        .filter_map(Finding::renamed_symbol)
        .filter(|(_, symbol)| symbol.is_linkable());
    Some(Seen {
        stamp: Stamp::of(&input.source.metadata),
        entries: Entry::all(&file.path, &findings),
        linkable: linkable
            .map(|(rename, _)| (rename.old.to_vec(), Arc::clone(&rename.new)))
            .collect(),
    })
}
