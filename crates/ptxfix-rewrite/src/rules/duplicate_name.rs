//! Inline `asm` that declares a name outside braces of its own, and was inlined twice.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use ptxfix_lex::syntax::{Form, Statement};
use ptxfix_lex::{Declaration, Local, Module, Role, Span, Word, parallel, spelling};

use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::proposal::{Check, Proposal};
use crate::ptx::reserved;

pub(super) struct DuplicateName;

impl Check for DuplicateName {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let mut by_function: BTreeMap<Span, Vec<&Statement>> = BTreeMap::new();
        for statement in module.statements() {
            if let Form::InlineAsm(_) = statement.form
                && let Some(function) = module.function_around(module.span(statement.text))
            {
                by_function.entry(function).or_default().push(statement);
            }
        }
        by_function.retain(|_, blocks| may_clash(blocks));
        let proposals = parallel::map(by_function, |(function, blocks)| {
            let blocks: Vec<Span> = blocks.iter().map(|block| module.span(block.text)).collect();
            in_function(module, &module.words_in(function), &blocks)
        });
        proposals.into_iter().flatten().collect()
    }

    fn fault_of_name(&self) -> &'static str {
        "is declared again by inline `asm`"
    }
}

/// Whether a name comes twice, or could meet a range: its own, or the compiler's `%r<N>`.
/// Only then is it worth reading all of the function.
fn may_clash(blocks: &[&Statement]) -> bool {
    let mut names = blocks.iter().flat_map(|block| match &block.form {
        Form::InlineAsm(names) => &names[..],
        _ => &[],
    });
    let mut seen = HashSet::default();
    names.any(|&(name, range)| {
        let is_numbered = range.is_some() || name.last().is_some_and(u8::is_ascii_digit);
        is_numbered && name.starts_with(b"%")
            || range.is_some() && blocks.len() > 1
            || !seen.insert(name)
    })
}

fn in_function(module: &Module, words: &[Word], blocks: &[Span]) -> Vec<Proposal> {
    let clashes = clashes(module, words);
    let declarations = clashes
        .iter()
        .enumerate()
        .flat_map(|(index, clash)| clash.iter().map(move |declaration| (declaration.span, index)));
    let clash_of: HashMap<Span, usize> = declarations.collect();
    let components = reserved::components(module, words);
    let mut uses: Vec<Vec<Span>> = vec![Vec::new(); clashes.len()];
    for word in words.iter().filter(|word| word.role != Role::Declared) {
        if let Some(&index) = word.declaration.and_then(|found| clash_of.get(&found.span))
            && !components.contains(&word.span)
        {
            uses[index].push(word.span);
        }
    }
    // `.branchtargets L<2>` uses labels without spelling them out.
    let label_ranges = words.iter().filter(|word| word.role == Role::TargetRange);
    let label_ranges: HashMap<&[u8], Span> = label_ranges
        .filter_map(|word| Some((spelling::split_range(module.text_at(word.span))?.0, word.span)))
        .collect();
    let proposals = |(clash, uses): (&Vec<Declaration>, Vec<Span>)| {
        let name = module.text_at(clash[0].span);
        let range = label_ranges.get(spelling::split_digits(name).0);
        match range.filter(|_| clash[0].local == Some(Local::Label)) {
            Some(&span) => Err(span),
            None => separate(clash, &uses, blocks),
        }
        .unwrap_or_else(|span| vec![refusal(name, span)])
    };
    let is_from_asm =
        |clash: &[Declaration]| clash.iter().any(|found| found.span.around(blocks).is_some());
    clashes.iter().zip(uses).filter(|(clash, _)| is_from_asm(clash)).flat_map(proposals).collect()
}

/// The sets of declarations that have one scope and one name. A range has those of its members.
fn clashes(module: &Module, words: &[Word]) -> Vec<Vec<Declaration>> {
    let declared = words.iter().filter(|word| word.role == Role::Declared);
    let declarations = declared.filter_map(|word| word.declaration);
    let mut range_lens: HashMap<(u32, &[u8]), u32> = HashMap::default();
    for Declaration { span, scope, range, .. } in declarations.clone() {
        if let Some(len) = range {
            let longest = range_lens.entry((scope.end, module.text_at(span))).or_default();
            *longest = len.max(*longest);
        }
    }
    let mut sets: BTreeMap<(u32, &[u8], bool), Vec<Declaration>> = BTreeMap::new();
    for declaration @ Declaration { span, scope, range, local, .. } in declarations {
        let name = module.text_at(span);
        let (prefix, digits) = spelling::split_digits(name);
        let is_member = range.is_none()
            && local != Some(Local::Label)
            && spelling::decimal(digits)
                .zip(range_lens.get(&(scope.end, prefix)))
                .is_some_and(|(index, &len)| index < len);
        let key =
            if is_member { (scope.end, prefix, true) } else { (scope.end, name, range.is_some()) };
        sets.entry(key).or_default().push(declaration);
    }
    sets.into_values().filter(|set| set.len() > 1).collect()
}

/// Gives each declaration but the first a name of its own, with the uses in its block. Fails at
/// a declaration or a use that is not plainly one block's.
fn separate(clash: &[Declaration], uses: &[Span], blocks: &[Span]) -> Result<Vec<Proposal>, Span> {
    let mut by_block: BTreeMap<Span, (Declaration, Vec<Span>)> = BTreeMap::new();
    for &declaration in clash {
        let block = declaration.span.around(blocks).ok_or(declaration.span)?;
        if by_block.insert(block, (declaration, Vec::new())).is_some() {
            return Err(declaration.span);
        }
    }
    for &span in uses {
        let own = span.around(blocks).and_then(|block| by_block.get_mut(&block));
        own.filter(|(declaration, _)| declaration.scope.contains(span)).ok_or(span)?.1.push(span);
    }
    let later = by_block.into_values().skip(1);
    Ok(later.map(|(found, uses)| Proposal::Separate { declarations: vec![found], uses }).collect())
}

fn refusal(name: &[u8], span: Span) -> Proposal {
    let message = format!(
        "`{}` is declared more than once, and this is not part of just one `asm` statement that declares it",
        Printable(name)
    );
    let help = "put braces around the text of the `asm` in the source, or give the name a `%=`";
    Proposal::Refuse(Refusal::new(RefusalKind::Ambiguous, span, message, help))
}
