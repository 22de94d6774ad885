//! Sections that use what the module's `.version` does not have yet.

use ptxfix_lex::syntax::{Form, Statement, Version};
use ptxfix_lex::{Module, Role, Uses};

use crate::proposal::{Check, Proposal, Removed, Repair};
use crate::ptx::header;

const LABELS: Version = Version::new(7, 0);
const SUBTRACTION: Version = Version::new(7, 5);

pub(super) struct VersionTooLow;

impl Check for VersionTooLow {
    fn in_uses(&self, module: &Module, uses: &Uses, removed: &Removed) -> Vec<Proposal> {
        let Some((span, version)) = header::version(module) else { return Vec::new() };
        let has_label = |statement: &Statement| matches!(statement.form, Form::Section { first_label: Some(label), .. } if !removed.contains(module.span(label)));
        let (needed, feature) =
            if version < SUBTRACTION && uses.iter().any(|found| found.role == Role::Subtracted) {
                (SUBTRACTION, "a label difference or a negative number")
            } else if version < LABELS && module.statements().iter().any(has_label) {
                (LABELS, "a label")
            } else {
                return Vec::new();
            };
        let problem = format!("a section has {feature}, which `.version {version}` does not allow");
        let warning = format!(
            "`.version` is raised to {needed}, so the module needs a driver that knows PTX {needed}"
        );
        let edits = vec![(span, needed.to_string().into_bytes())];
        vec![
            Repair::new(span, problem, format!("becomes {needed}"), edits)
                .with_warning(warning)
                .into(),
        ]
    }
}
