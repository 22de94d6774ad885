//! What is said once, at the end of a run: what the host must look up, and which `--rename` missed.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use ptxfix_rewrite::{Finding, Kind, Options, Printable};

use super::{Reporter, count};

const KERNELS_SHOWN: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// The old and the new names of the kernels that are shown.
    first_kernels: Vec<(Vec<u8>, Arc<str>)>,
    /// New names. Many files can declare one symbol, and it counts once.
    kernels: HashSet<Arc<str>>,
    /// The same. One file can have millions, all different, so they are compared only if it is not alone.
    variables: Vec<Arc<str>>,
    has_repeats: bool,
    /// The old names of the `--rename` pairs that took effect.
    matched: BTreeSet<Vec<u8>>,
}

impl Notes {
    pub(crate) fn of<'f>(
        findings: impl IntoIterator<Item = &'f Finding>,
        options: &Options,
    ) -> Notes {
        let mut notes = Notes::default();
        for rename in findings.into_iter().filter_map(Finding::renamed_symbol) {
            if options.chosen_name(&rename.old).is_some() {
                notes.matched.insert(rename.old.to_vec());
            }
            if rename.kind == Kind::Kernel {
                if notes.kernels.insert(Arc::clone(&rename.new))
                    && notes.kernels.len() <= KERNELS_SHOWN
                {
                    notes.first_kernels.push((rename.old.to_vec(), Arc::clone(&rename.new)));
                }
            } else if rename.is_host_addressable {
                notes.variables.push(Arc::clone(&rename.new));
            }
        }
        notes
    }

    pub(crate) fn merge(&mut self, mut other: Notes) {
        let unseen = other.first_kernels.into_iter().filter(|(_, new)| !self.kernels.contains(new));
        self.first_kernels.extend(unseen);
        self.first_kernels.truncate(KERNELS_SHOWN);
        self.kernels.extend(other.kernels);
        self.has_repeats |= other.has_repeats || !self.variables.is_empty();
        self.variables.append(&mut other.variables);
        self.matched.extend(other.matched);
    }

    pub(crate) fn print(&self, options: &Options, reporter: &Reporter) {
        self.print_unmatched(options, reporter);
        self.print_host_symbols(reporter);
    }

    pub(crate) fn print_unmatched(&self, options: &Options, reporter: &Reporter) {
        for concern in options.unmatched_renames(|old| self.matched.contains(old)) {
            reporter.say(format_args!("warning: {concern}"));
        }
    }

    pub(crate) fn print_host_symbols(&self, reporter: &Reporter) {
        for (old, new) in &self.first_kernels {
            reporter.say(format_args!("note: kernel `{}` is now `{new}`", Printable(old)));
        }
        if self.kernels.len() > self.first_kernels.len() {
            reporter.say(format_args!(
                "note: renamed {}; --map lists them",
                count(self.kernels.len() - self.first_kernels.len(), "more kernel")
            ));
        }
        let different = || self.variables.iter().collect::<HashSet<_>>().len();
        let variables = if self.has_repeats { different() } else { self.variables.len() };
        if variables > 0 {
            reporter.say(format_args!(
                "note: renamed {} that host code can look up by name; see --map",
                count(variables, "variable")
            ));
        }
    }
}
