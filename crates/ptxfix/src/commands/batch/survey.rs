//! A first pass over a batch, for what has to be known before any file is written: the map's
//! entries, and which linkable names of different files would collide.

use std::path::{Path, PathBuf};

use anyhow::Result;
use foldhash::HashMap;
use ptxfix_rewrite::{Map, Plan};

use super::collisions::{Collisions, Renamed};
use super::file::{File, Opened, WINDOW, for_all_files, for_each_file, for_opened};
use super::quick_look::{keep_open_statement, may_have_escaped_name, may_have_weak_symbol};
use crate::io::input::Input;
use crate::io::map_file;
use crate::io::platform::Stamp;
use crate::settings::Settings;

#[derive(Default)]
pub(super) struct Survey {
    pub collisions: Collisions,
    stamps: HashMap<PathBuf, Stamp>,
    entries: Map,
}

/// What the survey saw of a file that can be repaired.
struct Seen {
    stamp: Stamp,
    entries: Map,
    linkable: Vec<Renamed>,
}

impl Survey {
    pub(super) fn take(files: &[File], map: Option<&Path>, settings: &Settings) -> Result<Survey> {
        let Settings { options, threads, .. } = settings;
        let mut survey = Survey::default();
        if map.is_none() && !can_collide(files, settings) {
            return Ok(survey);
        }
        let seen = for_each_file(files, threads, |file, opened| see(file, opened, settings));
        let seen: Vec<(&File, Seen)> =
            files.iter().zip(seen).filter_map(|(file, seen)| Some((file, seen?))).collect();

        let collisions = &mut survey.collisions;
        for (file, seen) in &seen {
            survey.stamps.insert(file.path.clone(), seen.stamp);
            seen.linkable.iter().for_each(|renamed| collisions.add_renamed(renamed, &file.path));
        }
        if files.len() > 1 && collisions.can_have_namesakes() {
            let namesakes =
                for_all_files(files, threads, |text| collisions.namesakes_in(text, options));
            for (file, namesakes) in files.iter().zip(namesakes) {
                for namesake in namesakes.into_iter().flatten() {
                    collisions.add_namesake(namesake, &file.path);
                }
            }
            collisions.add_history(map.map(map_file::read).transpose()?.unwrap_or_default());
        }
        let is_accepted =
            |seen: &Seen| !seen.linkable.iter().any(|renamed| collisions.refuses(renamed));
        let accepted = seen.into_iter().map(|(_, seen)| seen).filter(is_accepted);
        survey.entries = accepted.map(|seen| seen.entries).collect();
        Ok(survey)
    }

    /// The map entries of the files that are not refused.
    pub(super) fn take_entries(&mut self) -> Map {
        std::mem::take(&mut self.entries)
    }

    /// Whether `input` is still the file that the survey saw at `path`.
    pub(super) fn still_holds(&self, path: &Path, input: &Input) -> bool {
        self.stamps.get(path).is_none_or(|stamp| *stamp == input.info.stamp)
    }
}

/// A quick look at whether names could collide. In most batches they cannot, and each file is
/// planned only once.
fn can_collide(files: &[File], Settings { options, threads, .. }: &Settings) -> bool {
    let any_file = |test: fn(&[u8]) -> bool| {
        let look = |_: &File, opened| passes_somewhere(opened, test);
        files.chunks(WINDOW).any(|window| for_opened(window, threads, look).contains(&true))
    };
    files.len() > 1
        && (!options.keeps_names_apart()
            || any_file(may_have_escaped_name) && any_file(may_have_weak_symbol))
}

/// Makes `test` on the file block by block, which is much quicker than copying it whole.
fn passes_somewhere(opened: Opened, test: fn(&[u8]) -> bool) -> bool {
    let test_block = |block: &mut Vec<u8>| {
        let passes = test(block);
        keep_open_statement(block);
        passes
    };
    match opened {
        Opened::Unread { source, .. } => source.any_block(test_block).unwrap_or(false),
        Opened::Read(input) => test(&input),
        Opened::Failed(_) => false,
    }
}

/// Failures are left for the second pass to report.
fn see(file: &File, opened: Opened, settings: &Settings) -> Option<Seen> {
    let input = opened.read(&settings.threads).ok()?;
    let Plan { findings, outcome, .. } = settings.plan(&input);
    outcome.ok()?;
    Some(Seen {
        stamp: input.info.stamp,
        entries: map_file::entries(&file.path, &findings),
        linkable: findings.iter().filter_map(Renamed::of).collect(),
    })
}
