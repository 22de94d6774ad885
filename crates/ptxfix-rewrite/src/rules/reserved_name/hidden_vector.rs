//! A scalar `%tid` may hide the special register, but then `%tid.x` means nothing.

use std::collections::{BTreeMap, BTreeSet};

use ptxfix_lex::{Declaration, Local, Module, NameId, Role, Span, Word};

use crate::diagnostic::Refusal;
use crate::proposal::Proposal;
use crate::ptx::reserved::{is_vector_register, reads_component};

pub(super) fn scalars(module: &Module) -> Vec<Proposal> {
    let hiding = module.names().filter(|(_, name)| {
        name.is_reserved
            && name.range.is_none()
            && !name.locals.is_empty()
            && is_vector_register(&name.spelling)
    });
    let hiding: Vec<NameId> = hiding.map(|(id, _)| id).collect();
    let declarations = module.declarations_of(&hiding);
    let functions: BTreeSet<Span> =
        declarations.iter().filter_map(|(_, found)| module.function_around(found.span)).collect();
    let mut proposals = Vec::new();
    for function in functions {
        let words = module.words_in(function);
        for &id in &hiding {
            proposals.extend(in_function(module, &module[id].spelling, &words));
        }
    }
    proposals
}

/// Renames each scalar called `name` that is in scope where a component of `name` is read.
fn in_function(module: &Module, name: &[u8], words: &[Word]) -> Vec<Proposal> {
    let mut components: Vec<Span> = Vec::new();
    let mut declared: BTreeMap<Span, (Declaration, Vec<Span>)> = BTreeMap::new();
    let is_named =
        |word: &&Word| module.text_at(word.span).split(|&byte| byte == b'.').next() == Some(name);
    for word in words.iter().filter(is_named) {
        match word.declaration {
            _ if reads_component(module, word) => components.push(word.span),
            Some(found)
                if found.range.is_none()
                    && found.local != Some(Local::Label)
                    && module.text_at(found.span) == name =>
            {
                let (_, uses) = declared.entry(found.span).or_insert((found, Vec::new()));
                uses.extend((word.role != Role::Declared).then_some(word.span));
            }
            _ => {}
        }
    }
    let proposal = |(declaration, uses): (Declaration, Vec<Span>)| {
        let next = components.get(components.partition_point(|span| *span < declaration.span));
        let &component = next.filter(|span| declaration.scope.contains(**span))?;
        Some(if module.variable_of(&declaration)?.is_vector {
            Proposal::Refuse(Refusal::ambiguous(
                component,
                name,
                "the special register or the declared vector",
            ))
        } else {
            Proposal::Separate { declarations: vec![declaration], uses }
        })
    };
    declared.into_values().filter_map(proposal).collect()
}
