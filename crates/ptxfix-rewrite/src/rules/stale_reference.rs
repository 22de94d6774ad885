//! Debug data that spells a variable otherwise than its declaration does.
//!
//! LLVM cleans up local names, but up to version 19 its debug data keeps the old spelling:
//! `.b64 a.b` for `a_$_b`. Version 22 cleans up every reference, also to an external `a.b`.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use ptxfix_lex::{Module, NameId, Span, Uses, spelling};

use crate::diagnostic::Printable;
use crate::naming::llvm_spelling;
use crate::proposal::{Check, Proposal, Removed, Target};
use crate::ptx::reserved::is_allowed;
use crate::ptx::sections::Sections;

/// LLVM's counter for clashing names stays far below this many digits.
const MAX_COUNTER_DIGITS: usize = 9;

pub(super) struct StaleReference;

impl Check for StaleReference {
    fn in_uses(&self, module: &Module, uses: &Uses, _removed: &Removed) -> Vec<Proposal> {
        let references = undeclared_references(module, uses);
        if references.is_empty() {
            return Vec::new();
        }
        let cleaned: Vec<String> = references.keys().map(|old| llvm_spelling(old)).collect();
        let fitting = fitting_declarations(module, &cleaned);
        let named: HashSet<NameId> = uses
            .iter()
            .filter(|found| found.role.is_debug_data())
            .filter_map(|found| found.name)
            .collect();

        let mut proposals = Vec::new();
        for ((old, spans), cleaned) in references.into_iter().zip(&cleaned) {
            let Fitting { declarations, references } = &fitting[cleaned.as_bytes()];
            if is_allowed(&old) && (declarations.is_empty() || module.declares(&old)) {
                continue;
            }
            let is_claimed = |id: &NameId| {
                let spelling = &*module[*id].spelling;
                named.contains(id)
                    || spelling != cleaned.as_bytes() && fitting.contains_key(spelling)
            };
            let mut fits: Vec<&NameId> = declarations
                .iter()
                .filter(|id| declarations.len() == 1 || !is_claimed(id))
                .collect();
            // clang numbers its literals itself, so there a later `_$_str1` is no sign of a clash.
            let is_literal = matches!(spelling::split_digits(&old).0, b".str" | b".str.");
            if is_literal
                && fits.first().is_some_and(|&&id| *module[id].spelling == *cleaned.as_bytes())
            {
                fits.truncate(1);
            }
            let target = match fits[..] {
                [&id] if *references == 1 && module[id].symbol.is_some() => Target::Symbol(id),
                [&id] if *references == 1 => Target::Local(id, module[id].locals),
                _ => {
                    proposals.push(Proposal::Warn(spans[0], unbound(&old, declarations.len())));
                    Target::Nothing
                }
            };
            proposals.push(Proposal::Rebind { old, uses: spans, target });
        }
        proposals
    }

    fn fault_of_name(&self) -> &'static str {
        "is not spelled as any declaration is"
    }
}

fn unbound(reference: &[u8], fits: usize) -> String {
    let fits = if fits == 0 { "no declaration" } else { "more than one declaration" };
    format!(
        "`{}` in debug data fits {fits}; it gets a name of its own, and debuggers will not find that variable",
        Printable(reference)
    )
}

/// The references that name no symbol, variable, label or section, with their places.
fn undeclared_references(module: &Module, uses: &Uses) -> BTreeMap<Vec<u8>, Vec<Span>> {
    let sections = Sections::of(module);
    let mut references: BTreeMap<Vec<u8>, Vec<Span>> = BTreeMap::new();
    for found in uses.iter().filter(|found| found.role.is_debug_data() && found.name.is_none()) {
        let name = spelling::unquote(module.text_at(found.span));
        let is_constant = spelling::reads_as_number(&name) || *name == *b"WARP_SZ";
        if !(is_constant || sections.contains(&name) || name.starts_with(b".debug_")) {
            references.entry(name.into_owned()).or_default().push(found.span);
        }
    }
    references
}

#[derive(Default)]
struct Fitting {
    declarations: Vec<NameId>,
    /// How many references have this spelling after LLVM's clean-up.
    references: usize,
}

/// For each of the `cleaned` spellings, the declarations that it could stand for.
fn fitting_declarations<'c>(module: &Module, cleaned: &'c [String]) -> HashMap<&'c [u8], Fitting> {
    let mut fitting: HashMap<&[u8], Fitting> = HashMap::default();
    for cleaned in cleaned {
        fitting.entry(cleaned.as_bytes()).or_default().references += 1;
    }
    for (id, name) in
        module.names().filter(|(_, name)| name.is_symbol_or_variable() && name.range.is_none())
    {
        let mut add =
            |cleaned: &[u8]| fitting.get_mut(cleaned).map(|fitting| fitting.declarations.push(id));
        if !name.is_legal {
            add(llvm_spelling(&name.spelling).as_bytes());
            continue;
        }
        add(&name.spelling);
        // LLVM numbers a local name, from 1 on, if its clean spelling is taken.
        if name.symbol.is_none_or(|symbol| !symbol.is_linkable()) {
            let (stem, digits) = spelling::split_digits(&name.spelling);
            let is_cleaned = !digits.is_empty() && stem.contains_str("_$_");
            for len in 1..=digits.len().min(MAX_COUNTER_DIGITS) {
                let (base, number) = name.spelling.split_at(name.spelling.len() - len);
                if number[0] != b'0'
                    && is_cleaned
                    && module.find(base).is_some_and(|id| module[id].is_symbol_or_variable())
                {
                    add(base);
                }
            }
        }
    }
    fitting
}
