//! What is said once, at the end of a run: what the host must look up, and which `--rename` missed.

use std::collections::BTreeSet;

use ptxfix_rewrite::{Finding, Kind, Options, Printable};

use crate::report::{Reporter, count};

const KERNELS_SHOWN: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Notes {
    first_kernels: Vec<(Vec<u8>, String)>,
    kernels: usize,
    variables: usize,
    /// The old names of the `--rename` pairs that took effect.
    matched: BTreeSet<Vec<u8>>,
}

impl Notes {
    pub(crate) fn of(findings: &[Finding], options: &Options) -> Notes {
        let mut notes = Notes::default();
        for (rename, symbol) in findings.iter().filter_map(Finding::renamed_symbol) {
            if options.chosen_name(&rename.old).is_some() {
                notes.matched.insert(rename.old.to_vec());
            }
            if symbol.kind == Kind::Kernel {
                notes.kernels += 1;
                if notes.kernels <= KERNELS_SHOWN {
                    notes.first_kernels.push((rename.old.to_vec(), rename.new.to_string()));
                }
            } else if symbol.is_host_addressable() {
                notes.variables += 1;
            }
        }
        notes
    }

    pub(crate) fn merge(&mut self, other: Notes) {
        // Many files can declare one kernel.
        let (repeated, new): (Vec<_>, Vec<_>) =
            other.first_kernels.into_iter().partition(|kernel| self.first_kernels.contains(kernel));
        self.first_kernels.extend(new);
        self.first_kernels.truncate(KERNELS_SHOWN);
        self.kernels += other.kernels - repeated.len();
        self.variables += other.variables;
        self.matched.extend(other.matched);
    }

    pub(crate) fn print(&self, options: &Options, reporter: &Reporter) {
        self.print_unmatched(options, reporter);
        self.print_host_symbols(reporter);
    }

    pub(crate) fn print_unmatched(&self, options: &Options, reporter: &Reporter) {
        let unmatched = options
            .renames()
            .filter(|&(old, new)| old != new.as_bytes() && !self.matched.contains(old));
        for (old, _) in unmatched.collect::<BTreeSet<_>>() {
            reporter.say(format_args!(
                "warning: no module symbol is named `{}`, so its rename did nothing",
                Printable(old)
            ));
        }
    }

    pub(crate) fn print_host_symbols(&self, reporter: &Reporter) {
        for (old, new) in &self.first_kernels {
            reporter.say(format_args!("note: kernel `{}` is now `{new}`", Printable(old)));
        }
        if self.kernels > self.first_kernels.len() {
            reporter.say(format_args!(
                "note: renamed {}; --map lists them",
                count(self.kernels - self.first_kernels.len(), "more kernel")
            ));
        }
        if self.variables > 0 {
            reporter.say(format_args!(
                "note: renamed {} that host code can look up by name; see --map",
                count(self.variables, "variable")
            ));
        }
    }
}
