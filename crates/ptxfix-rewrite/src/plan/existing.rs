//! The names in a PTX module that a new name has to differ from.

use foldhash::HashSet;
use ptxfix_lex::{Module, Uses};

use crate::naming::Existing;
use crate::options::Options;
use crate::proposal::{Proposal, Target};

pub(super) struct ExistingNames<'p> {
    module: &'p Module<'p>,
    options: &'p Options,
    dangling: HashSet<&'p [u8]>,
}

impl<'p> ExistingNames<'p> {
    pub(super) fn new<'r>(
        module: &'p Module<'p>,
        options: &'p Options,
        uses: &Uses,
        proposals: impl Iterator<Item = &'r Proposal>,
    ) -> ExistingNames<'p> {
        let undeclared =
            uses.iter().filter(|found| found.name.is_none() && found.role.is_debug_data());
        let mut dangling: HashSet<&[u8]> =
            undeclared.map(|found| module.text_at(found.span)).collect();
        for proposal in proposals {
            if let Proposal::Rebind { old, target, .. } = proposal
                && !matches!(target, Target::Nothing)
            {
                dangling.remove(old.as_slice());
            }
        }
        ExistingNames { module, options, dangling }
    }
}

impl Existing for ExistingNames<'_> {
    fn declares(&self, name: &[u8]) -> bool {
        // A symbol that the user renames leaves its name free, so that two can be swapped.
        let is_vacated = || {
            self.options.chosen_name(name).is_some_and(|new| new.as_bytes() != name)
                && self.module.find(name).is_some_and(|id| self.module[id].locals.is_empty())
        };
        self.module.declares(name) && !is_vacated()
    }

    fn dangles(&self, name: &[u8]) -> bool {
        self.dangling.contains(name)
    }

    fn range_len(&self, prefix: &[u8]) -> Option<u32> {
        self.module.range_len(prefix)
    }

    fn spellings(&self) -> Vec<&[u8]> {
        self.module.all_spellings().collect()
    }
}
