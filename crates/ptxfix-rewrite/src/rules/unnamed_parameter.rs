//! `[_param_0]` inside `__unnamed_1`. Up to version 16, llc forgets the name that it generated.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ptxfix_lex::spelling::split_digits;
use ptxfix_lex::syntax::{Form, Statement};
use ptxfix_lex::{Local, Module, Role, Span, Word, parallel};

use crate::diagnostic::Refusal;
use crate::proposal::{Check, Proposal, Target};
use crate::ptx::generated::split_parameter;

pub(super) struct UnnamedParameter;

impl Check for UnnamedParameter {
    fn selects(&self, statement: &Statement) -> bool {
        matches!(&statement.form, Form::Function(function) if function.has_body && is_unnamed(function.name))
    }

    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let headers = module.statements().iter().filter(|statement| self.selects(statement));
        let functions =
            headers.filter_map(|header| module.function_around(module.span(header.text)));
        parallel::map(functions, |function| in_function(module, function))
            .into_iter()
            .flatten()
            .collect()
    }

    fn fault_of_name(&self) -> &'static str {
        "is not spelled as any declaration is"
    }
}

fn in_function(module: &Module, function: Span) -> Vec<Proposal> {
    let words = module.words_in(function);
    let by_short_name: HashMap<&[u8], Span> =
        words.iter().filter_map(|word| Some((short_name(module, word)?, word.span))).collect();
    let mut proposals = Vec::new();
    let mut rebound: BTreeMap<Span, Vec<Span>> = BTreeMap::new();
    for word in words.iter().filter(|word| word.declaration.is_none()) {
        let spelling = module.text_at(word.span);
        let Some(&parameter) = by_short_name.get(spelling) else { continue };
        let is_symbol = module.find(spelling).is_some_and(|id| module[id].symbol.is_some());
        match (word.role, is_symbol) {
            (Role::ParamAddress, _) | (_, false) => {
                rebound.entry(parameter).or_default().push(word.span)
            }
            (Role::Moved(_), true) => {
                proposals.push(Proposal::Refuse(Refusal::ambiguous(
                    word.span,
                    spelling,
                    "the parameter or the module symbol",
                )));
            }
            _ => {}
        }
    }
    proposals.extend(rebound.into_iter().map(|(parameter, uses)| {
        let listed = module.find(module.text_at(parameter));
        let target =
            listed.map_or(Target::Declared(parameter), |id| Target::Local(id, Local::PARAMETERS));
        Proposal::Rebind { old: module.text_at(uses[0]).to_vec(), uses, target }
    }));
    proposals
}

/// The `_param_0`, if `word` declares a parameter `__unnamed_1_param_0`.
fn short_name<'a>(module: &Module<'a>, word: &Word) -> Option<&'a [u8]> {
    let local = word.declaration.filter(|_| word.role == Role::Declared)?.local?;
    let (function, short) = split_parameter(module.text_at(word.span))?;
    (Local::PARAMETERS.contains(local) && is_unnamed(function)).then_some(short)
}

fn is_unnamed(function: &[u8]) -> bool {
    function.starts_with(b"__unnamed_")
        && matches!(split_digits(function), (b"__unnamed_", [_, ..]))
}
