//! llc moves a `.shared` variable into the one function that uses it, where it can meet a generated
//! name. The generated one gives way.

use std::collections::BTreeMap;

use ptxfix_lex::{Declaration, Local, Module, NameId, Role, Span, Word};

use crate::diagnostic::Refusal;
use crate::proposal::Proposal;
use crate::ptx::generated::{Generated, Origin};

pub(super) fn clashes(module: &Module) -> Vec<Proposal> {
    let generated = module.pick_names(|id, name| {
        let is_variable = name.locals.contains(Local::Variable) && name.range.is_none();
        let generated = is_variable.then(|| Generated::of(&name.spelling, module))??;
        (!name.locals.is_disjoint(generated.kinds())).then_some((id, generated))
    });
    let generated: BTreeMap<NameId, Generated> = generated.into_iter().collect();
    let mut clashes: BTreeMap<NameId, Clash> = BTreeMap::new();
    for (id, variable) in module.declarations_of(&generated.keys().copied().collect::<Vec<_>>()) {
        if let (Some(Local::Variable), Some(function)) =
            (variable.local, module.function_around(variable.span))
        {
            let mut words = module.words_in(function);
            words.retain(|word| module.text_at(word.span) == module.text_at(variable.span));
            clashes.entry(id).or_default().add(generated[&id], variable, &words);
        }
    }
    let proposal = |(id, Clash { declarations, uses, unclear }): (NameId, Clash)| match unclear {
        Some(span) => Some(Proposal::Refuse(Refusal::ambiguous(
            span,
            &module[id].spelling,
            "the parameter or the variable",
        ))),
        None => (!declarations.is_empty()).then_some(Proposal::Separate { declarations, uses }),
    };
    clashes.into_iter().filter_map(proposal).collect()
}

/// The places of a generated name, in the functions where it clashes.
#[derive(Default)]
struct Clash {
    declarations: Vec<Declaration>,
    uses: Vec<Span>,
    unclear: Option<Span>,
}

impl Clash {
    /// `words` are all in one function that are spelled as `variable` is.
    fn add(&mut self, generated: Generated, variable: Declaration, words: &[Word]) {
        let is_generated = |found: &Declaration| {
            found.local.is_some_and(|local| generated.kinds().contains(local))
        };
        let (declared, used): (Vec<&Word>, Vec<&Word>) =
            words.iter().partition(|word| word.role == Role::Declared);
        let declarations: Vec<Declaration> =
            declared.iter().filter_map(|word| word.declaration).filter(is_generated).collect();
        let beside = declarations.iter().find(|found| found.scope.end == variable.scope.end);
        let (mut uses, mut unclear, mut is_clash) = (Vec::new(), None, beside.is_some());
        for word in used {
            // The generated declaration that ptxas binds it to, or that the variable hides.
            let bound = word.declaration.filter(is_generated);
            let Some(local) = bound.as_ref().or(beside).and_then(|found| found.local) else {
                continue;
            };
            match generated.origin(word.role, local) {
                Origin::Generated => uses.push(word.span),
                _ if !variable.scope.contains(word.span) => uses.push(word.span),
                Origin::Source => is_clash = true,
                Origin::Either => unclear = unclear.or(Some(word.span)),
            }
        }
        if is_clash {
            self.declarations.extend(declarations);
            self.uses.extend(uses);
            self.unclear = self.unclear.or(unclear);
        }
    }
}
