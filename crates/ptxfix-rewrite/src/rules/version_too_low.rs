//! Sections that use what the module's `.version` does not have yet.

use ptxfix_lex::{Directive, Outline, Role, Version};

use crate::Concern;
use crate::fault::{Check, Fault, Uses};

const LABELS: Version = Version { major: 7, minor: 0 };
const SUBTRACTION: Version = Version { major: 7, minor: 5 };

pub(super) struct VersionTooLow;

impl Check for VersionTooLow {
    fn in_uses(&self, outline: &Outline, uses: &Uses) -> Vec<Fault> {
        let declared = outline.directives.iter().find_map(|directive| match *directive {
            Directive::Version { span, version } => Some((span, version)),
            _ => None,
        });
        let Some((span, version)) = declared else { return Vec::new() };
        let has_label = |directive: &Directive| matches!(*directive, Directive::Section { label: Some(label), .. } if !uses.is_blanked(label));
        let (needed, feature) =
            if version < SUBTRACTION && uses.iter().any(|found| found.role == Role::Subtracted) {
                (SUBTRACTION, "a label difference or a negative number")
            } else if version < LABELS && outline.directives.iter().any(has_label) {
                (LABELS, "a label")
            } else {
                return Vec::new();
            };
        vec![
            Fault::Replace {
                span,
                problem: format!(
                    "a section has {feature}, which `.version {version}` does not allow"
                ),
                repair: format!("becomes {needed}"),
                edits: vec![(span, needed.to_string().into_bytes())],
            },
            Fault::Warn(span, Concern::RaisedVersion(needed.to_string())),
        ]
    }
}
