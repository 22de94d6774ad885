//! `--target`

use ptxfix_lex::Module;
use ptxfix_lex::syntax::TargetWord;

use crate::proposal::{Check, Proposal, Repair};
use crate::ptx::{header, versions};

/// From this generation on, the threads of a warp are scheduled one by one.
const VOLTA: u32 = 70;

pub(crate) struct SetTarget<'o>(pub &'o str);

impl Check for SetTarget<'_> {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let new = self.0;
        let proposal = |found: &TargetWord| {
            let (before, after) =
                (versions::generation(found.word)?, versions::generation(new.as_bytes())?);
            let old = found.word.escape_ascii();
            let repair =
                Repair::replace(module.span(found.word), new, format!("the target is `{old}`"));
            let warning = format!(
                "on `{new}` the threads of a warp no longer run in step, which code for `{old}` may count on"
            );
            Some(
                if before < VOLTA && after >= VOLTA {
                    repair.with_warning(warning)
                } else {
                    repair
                }
                .into(),
            )
        };
        header::target_words(module).filter_map(proposal).collect()
    }
}
