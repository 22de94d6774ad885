//! `--stub`

use std::collections::BTreeMap;

use ptxfix_lex::syntax::{Linkage, Statement};
use ptxfix_lex::{Module, NameId, Span};

use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::proposal::{Check, Edit, Proposal, Repair, set_linkage};

/// The undefined functions that get a body.
pub(crate) struct Stub(pub Vec<NameId>);

impl Check for Stub {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let mut prototypes: BTreeMap<NameId, Vec<(Span, Statement)>> = BTreeMap::new();
        for (id, found) in
            module.declarations_of(&self.0).iter().filter(|(_, found)| found.local.is_none())
        {
            prototypes.entry(*id).or_default().push((found.span, module.statement_of(found)));
        }
        prototypes
            .iter()
            .map(|(&id, prototypes)| stub(module, &module[id].spelling, prototypes))
            .collect()
    }
}

/// Makes each prototype weak, and the last a definition, as none may follow that.
fn stub(module: &Module, name: &[u8], prototypes: &[(Span, Statement)]) -> Proposal {
    let name = Printable(name);
    if let Some(&(span, _)) =
        prototypes.iter().find(|(span, _)| module.function_around(*span).is_some())
    {
        let message = format!("`{name}` is declared inside a function, where it can get no body");
        return Proposal::Refuse(Refusal::new(
            RefusalKind::Conflict,
            span,
            message,
            "declare it at module level",
        ));
    }
    let mut edits: Vec<Edit> = prototypes
        .iter()
        .map(|(_, prototype)| set_linkage(module, prototype, Linkage::Weak))
        .collect();
    let last = prototypes[prototypes.len() - 1].1.text;
    let semicolon = &last[last.len() - usize::from(last.ends_with(b";"))..];
    edits.push((module.span(semicolon), b" { trap; }".to_vec()));
    let problem = format!("function `{name}` is not defined");
    Proposal::Override(Repair::new(
        prototypes[0].0,
        problem,
        "it gets a weak body that traps",
        edits,
    ))
}
