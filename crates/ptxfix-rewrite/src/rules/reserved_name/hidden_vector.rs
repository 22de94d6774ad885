//! A scalar `%tid` may hide the special register, but then `%tid.x` means nothing.

use std::collections::{BTreeMap, BTreeSet};

use ptxfix_lex::{Declaration, Local, Module, Role, Span, Word};

use crate::diagnostic::Refusal;
use crate::proposal::Proposal;
use crate::ptx::reserved::{self, is_vector_register};

pub(super) fn scalars(module: &Module) -> Vec<Proposal> {
    let hiding = module.pick_names(|id, name| {
        let is_local = name.is_reserved && name.range.is_none() && !name.locals.is_empty();
        (is_local && is_vector_register(&name.spelling)).then_some(id)
    });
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
    let mut declared: BTreeMap<Span, (Declaration, Vec<Span>)> = BTreeMap::new();
    let is_named =
        |word: &&Word| module.text_at(word.span).split(|&byte| byte == b'.').next() == Some(name);
    let words: Vec<Word> = words.iter().filter(is_named).copied().collect();
    let components = reserved::components(module, &words);
    for word in words.iter().filter(|word| !components.contains(&word.span)) {
        if let Some(found) = word.declaration
            && found.range.is_none()
            && found.local != Some(Local::Label)
            && module.text_at(found.span) == name
        {
            let (_, uses) = declared.entry(found.span).or_insert((found, Vec::new()));
            uses.extend((word.role != Role::Declared).then_some(word.span));
        }
    }
    let proposal = |(declaration, uses): (Declaration, Vec<Span>)| {
        let next = components.range(declaration.span..).next();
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
