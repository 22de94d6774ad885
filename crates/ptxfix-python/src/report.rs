//! What a repair has to say. A module can have a million findings, so they become Python objects
//! only on request.

use std::collections::HashSet;

use ptxfix_rewrite::{Finding, Options, Patch, Plan, Position, Refusal, RefusalKind, Rename};
use pyo3::prelude::*;

use crate::text::Name;

pyo3::import_exception!(ptxfix, Refused);

/// The fields of `ptxfix.Finding`.
type FindingFields<'r> = (
    &'static str,
    String,
    usize,
    usize,
    Option<Name>,
    Option<&'r str>,
    Option<&'static str>,
    Option<&'static str>,
    Option<usize>,
);

/// The fields of `ptxfix.Concern`.
type WarningFields = (Option<&'static str>, String, Option<usize>, Option<usize>);

#[pyclass(frozen)]
pub(crate) struct Report {
    findings: Vec<Finding>,
    /// One for each finding.
    positions: Vec<Position>,
    #[pyo3(get)]
    warnings: Vec<WarningFields>,
    #[pyo3(get)]
    changed: bool,
}

impl Report {
    pub(crate) fn of<'a>(
        plan: Plan<'a>,
        options: &Options,
    ) -> Result<(Patch<'a>, Report), Vec<Refusal>> {
        let positions = plan.findings.iter().map(|found| plan.position(found.span.start)).collect();
        let Plan { findings, warnings, outcome, .. } = plan;
        let patch = outcome?;

        let placed = warnings.into_iter().map(|warning| {
            let Position { line, column } = warning.position;
            (warning.rule, warning.concern, Some(line), Some(column))
        });
        let renamed = findings.iter().filter_map(Finding::renamed_symbol).map(|found| &*found.old);
        let matched: HashSet<&[u8]> =
            renamed.filter(|old| options.chosen_name(old).is_some()).collect();
        let unmatched = options.unmatched_renames(|old| matched.contains(old)).into_iter();
        let warnings =
            placed.chain(unmatched.map(|concern| (Some("rename"), concern, None, None))).collect();
        let changed = !patch.is_empty();
        Ok((patch, Report { findings, positions, warnings, changed }))
    }
}

#[pymethods]
impl Report {
    fn findings(&self) -> Vec<FindingFields<'_>> {
        let placed = self.findings.iter().zip(&self.positions);
        placed.map(|(finding, &position)| fields(finding, position)).collect()
    }

    fn renames(&self) -> Vec<(Name, &str)> {
        let renames = self.findings.iter().filter_map(Finding::renamed_symbol);
        renames.map(|Rename { old, new, .. }| (Name(old.clone()), &**new)).collect()
    }
}

fn fields(finding: &Finding, Position { line, column }: Position) -> FindingFields<'_> {
    let rename = finding.rename();
    (
        finding.rule,
        finding.to_string(),
        line,
        column,
        rename.map(|rename| Name(rename.old.clone())),
        rename.map(|rename| &*rename.new),
        rename.map(|rename| rename.kind.name()),
        rename.and_then(|rename| Some(rename.linkage?.name())),
        rename.map(|rename| rename.uses),
    )
}

/// The exception for the first of `refusals`. A traceback shows the others too.
pub(crate) fn refused(refusals: &[Refusal]) -> PyErr {
    let (Refusal { kind, position, message, help, .. }, others) = (&refusals[0], &refusals[1..]);
    let at = Some(*position).filter(|_| *kind != RefusalKind::NotPtx);
    let notes = at.iter().map(|at| format!("at {at}")).chain(others.iter().map(Refusal::to_string));
    let (line, column) = at.map(|at| (at.line, at.column)).unzip();
    Refused::new_err((format!("{message}; {help}"), line, column, notes.collect::<Vec<_>>()))
}
