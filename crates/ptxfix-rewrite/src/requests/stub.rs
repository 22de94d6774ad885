//! `--stub`

use std::collections::BTreeMap;

use foldhash::HashSet;
use ptxfix_lex::syntax::{Linkage, Space, Statement, Variable};
use ptxfix_lex::{Module, NameId, Span};

use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::proposal::{Check, Edit, Proposal, Repair, set_linkage};
use crate::ptx::parameters::MAX_ALIGNMENT;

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
    if let Some(parameter) = unfit_parameter(&prototypes[prototypes.len() - 1].1) {
        let message =
            format!("`{name}` can get no body, as only a prototype may have this parameter");
        let help = "define the function in the source";
        return Proposal::Refuse(Refusal::new(
            RefusalKind::Conflict,
            module.span(parameter),
            message,
            help,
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

/// The name of a parameter that ptxas overlooks in a prototype, and rejects in a definition.
fn unfit_parameter<'a>(prototype: &Statement<'a>) -> Option<&'a [u8]> {
    let mut names = HashSet::default();
    let is_unfit = |found: &&Variable<'a>| {
        let is_narrow =
            matches!(found.element_type, b".pred" | b".u8" | b".s8" | b".u16" | b".s16");
        !names.insert(found.name)
            || found.space == Space::Param && is_narrow && found.dimensions.is_empty()
            || found.alignment.is_some_and(|alignment| alignment.value > MAX_ALIGNMENT)
    };
    prototype.form.variables().iter().find(is_unfit).map(|found| found.name)
}
