//! Counts what came of the files of a batch, and prints the summary.

use crate::cli::Mode;
use crate::report::count;
use crate::report::notes::Notes;
use crate::settings::Settings;
use crate::status::Status;

/// What came of some files.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub faultless: usize,
    pub faulty: usize,
    pub refused: usize,
    /// Could not be read or written.
    pub failed: usize,
    pub skipped: usize,
    pub findings: usize,
    pub notes: Notes,
}

impl Tally {
    pub(super) fn merge(&mut self, other: Tally) {
        self.faultless += other.faultless;
        self.faulty += other.faulty;
        self.refused += other.refused;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.findings += other.findings;
        self.notes.merge(other.notes);
    }

    pub(super) fn has_more_than_skipped(&self) -> bool {
        self.faultless + self.faulty + self.refused + self.failed > 0
    }

    pub(super) fn status(&self, mode: Mode) -> Status {
        match (self.refused + self.failed, self.faulty) {
            (1.., _) => Status::Failed,
            (_, 1..) if !mode.writes() => Status::Found,
            _ => Status::Done,
        }
    }

    /// Prints the notes, and last the summary line.
    pub(super) fn print(&self, mode: Mode, Settings { options, reporter, .. }: &Settings) {
        // A refused file may be where the name is.
        if self.refused + self.failed == 0 {
            self.notes.print_unmatched(options, reporter);
        }
        if mode.writes() {
            self.notes.print_host_symbols(reporter);
        }
        let faulty = format!(
            "{} ({})",
            if mode.writes() { "repaired" } else { "to repair" },
            count(self.findings, "finding")
        );
        let counts = [
            (self.faulty, faulty.as_str()),
            (
                self.faultless,
                if self.faultless == 1 { "needs no repair" } else { "need no repair" },
            ),
            (self.refused, "refused"),
            (self.failed, "failed"),
            (self.skipped, "skipped"),
        ];
        let parts: Vec<String> = counts
            .iter()
            .filter(|(files, _)| *files > 0)
            .map(|(files, what)| format!("{files} {what}"))
            .collect();
        match counts.iter().map(|(files, _)| files).sum() {
            0 => {}
            total => reporter.say(format_args!("{}: {}", count(total, "file"), parts.join(", "))),
        }
    }
}
