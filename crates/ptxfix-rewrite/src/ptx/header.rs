//! What the directives at the top of a module say.

use ptxfix_lex::syntax::{Form, TargetWord, Version};
use ptxfix_lex::{Module, Span};

/// The `.version`, and where its number stands.
pub(crate) fn version(module: &Module) -> Option<(Span, Version)> {
    module.statements().iter().find_map(|statement| match statement.form {
        Form::Version(text, version) => Some((module.span(text), version)),
        _ => None,
    })
}

/// The words of each `.target`.
pub(crate) fn target_words<'m, 'a>(
    module: &'m Module<'a>,
) -> impl Iterator<Item = &'m TargetWord<'a>> {
    module.statements().iter().flat_map(|statement| match &statement.form {
        Form::Target(words) => &words[..],
        _ => &[],
    })
}

/// Each `, debug` in a `.target`, or all of a `.target` that has nothing else.
pub(crate) fn debug_targets(module: &Module) -> impl Iterator<Item = Span> {
    module.statements().iter().flat_map(|statement| {
        let words = if let Form::Target(words) = &statement.form { &words[..] } else { &[] };
        let debug = words.iter().filter(|found| found.word == b"debug");
        debug.map(|found| {
            module.span(if words.len() == 1 { statement.text } else { found.with_comma })
        })
    })
}

pub(crate) fn has_64_bit_addresses(module: &Module) -> bool {
    module.statements().iter().any(|statement| statement.form == Form::AddressSize(64))
}
