//! The one choice of `.version`, from the rule `version-too-low`, `--min-version`, `--max-version`
//! and `--target`.

use ptxfix_lex::syntax::Version;
use ptxfix_lex::{Module, Span, Uses};

use crate::diagnostic::{Refusal, RefusalKind};
use crate::proposal::{Check, Proposal, Removed, Repair};
use crate::ptx::header;
use crate::ptx::versions::{self, Need};

#[derive(Default)]
pub(crate) struct SetVersion<'o> {
    /// Whether the rule is on.
    pub repairs: bool,
    pub min: Option<Version>,
    pub max: Option<Version>,
    pub target: Option<&'o str>,
}

impl Check for SetVersion<'_> {
    fn in_uses(&self, module: &Module, uses: &Uses, removed: &Removed) -> Vec<Proposal> {
        let Some((span, declared)) = header::version(module) else { return Vec::new() };
        let for_target = match self.target {
            Some(target) => versions::for_target(target.as_bytes()),
            None => header::target_words(module)
                .filter_map(|found| versions::for_target(found.word))
                .max(),
        };
        let for_sections = versions::for_sections(module, uses, removed);
        // Each with the option that asks for it, if the rule does not.
        let floors = [
            (for_sections.clone().filter(|_| self.repairs), None),
            (
                for_target.clone().filter(|_| self.repairs || self.target.is_some()),
                self.target.map(|_| "target"),
            ),
        ];
        let floors = floors.into_iter().filter_map(|(need, option)| Some((need?, option)));
        let floor = floors.filter(|((needed, _), _)| *needed > declared).max();
        let raised = floor.as_ref().map_or(declared, |((needed, _), _)| *needed);

        let set = |new: Version, problem: String, option: Option<&'static str>| {
            let edits = vec![(span, new.to_string().into_bytes())];
            Repair { option, ..Repair::new(span, problem, format!("becomes {new}"), edits) }
        };
        let proposal = match (self.min, self.max, floor) {
            (_, Some(max), _) if raised > max => {
                let for_debug_data = for_sections.max(versions::for_locations_above(max, module, removed));
                let refusals = [(for_target, "an older `--target`"), (for_debug_data, "`--strip-debug`")];
                let refusals = refusals.into_iter().filter_map(|(need, way_out)| refusal(span, max, need?, way_out));
                let refusals: Vec<Proposal> = refusals.collect();
                if !refusals.is_empty() {
                    return refusals;
                }
                set(max, format!("`.version {declared}` is above the maximum"), Some("max-version"))
            }
            (Some(min), ..) if min >= raised => set(min, format!("`.version {declared}` is below the minimum"), Some("min-version")),
            (.., Some(((needed, part), option))) => {
                set(needed, format!("{part}, which `.version {declared}` does not allow"), option).with_warning(format!(
                    "`.version` is raised to {needed}, so the module needs a driver that knows PTX {needed}"
                ))
            }
            _ => return Vec::new(),
        };
        vec![proposal.into()]
    }
}

fn refusal(span: Span, max: Version, (needed, part): Need, way_out: &str) -> Option<Proposal> {
    let message = format!("{part}, which needs `.version {needed}`, but the maximum is {max}");
    let help = format!("give {way_out}, or a higher `--max-version`");
    (needed > max)
        .then(|| Proposal::Refuse(Refusal::new(RefusalKind::Conflict, span, message, help)))
}
