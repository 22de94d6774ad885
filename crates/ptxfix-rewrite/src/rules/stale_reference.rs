//! Debug data that spells a variable otherwise than its declaration does.
//!
//! LLVM cleans up local names, but up to version 19 its debug data keeps the old spelling:
//! `.b64 a.b` for `a_$_b`. Version 22 cleans up every reference, also to an external `a.b`.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use ptxfix_lex::{NameId, Names, Outline, Span, is_routine, spelling};

use crate::Concern;
use crate::builtins::is_sound;
use crate::fault::{Check, Fault, Target, Uses};
use crate::scheme::llvm_spelling;
use crate::sections::Sections;

/// LLVM's counter for clashing names stays far below this many digits.
const MAX_COUNTER_DIGITS: usize = 9;

pub(super) struct StaleReference;

impl Check for StaleReference {
    fn in_uses(&self, outline: &Outline, uses: &Uses) -> Vec<Fault> {
        let references = undeclared_references(outline, uses);
        if references.is_empty() {
            return Vec::new();
        }
        let names = &outline.names;
        let cleaned: Vec<String> = references.keys().map(|old| llvm_spelling(old)).collect();
        let fitting = fitting_declarations(names, &cleaned);
        let named: HashSet<NameId> = uses
            .iter()
            .filter(|found| found.role.is_debug_data())
            .filter_map(|found| found.name)
            .collect();

        let mut faults = Vec::new();
        for ((old, spans), cleaned) in references.into_iter().zip(&cleaned) {
            let Fitting { declarations, references } = &fitting[cleaned.as_bytes()];
            if declarations.is_empty() && is_sound(&old) {
                continue;
            }
            let is_claimed = |id: &NameId| {
                let spelling = &*names[*id].spelling;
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
                && fits.first().is_some_and(|&&id| *names[id].spelling == *cleaned.as_bytes())
            {
                fits.truncate(1);
            }
            let target = match fits[..] {
                [&id] if *references == 1 && names[id].symbol.is_some() => Target::Symbol(id),
                [&id] if *references == 1 => Target::Inner(id, names[id].inner),
                _ => {
                    faults.push(Fault::Warn(
                        spans[0],
                        Concern::UnboundReference { name: old.clone(), fits: declarations.len() },
                    ));
                    Target::Nothing
                }
            };
            faults.push(Fault::Rebind { old, uses: spans, target });
        }
        faults
    }
}

/// The references that name neither a declaration nor a section, with their places.
fn undeclared_references(outline: &Outline, uses: &Uses) -> BTreeMap<Vec<u8>, Vec<Span>> {
    let sections = Sections::of(outline);
    let mut references: BTreeMap<Vec<u8>, Vec<Span>> = BTreeMap::new();
    for found in uses.iter().filter(|found| found.role.is_debug_data() && found.name.is_none()) {
        let name = spelling::unquote(outline.text_at(found.span));
        let is_label = is_routine(&name) && spelling::is_legal(&name);
        let is_constant = spelling::reads_as_number(&name) || *name == *b"WARP_SZ";
        if !(is_label || is_constant || sections.contains(&name) || name.starts_with(b".debug_")) {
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
fn fitting_declarations<'c>(names: &Names, cleaned: &'c [String]) -> HashMap<&'c [u8], Fitting> {
    let mut fitting: HashMap<&[u8], Fitting> = HashMap::default();
    for cleaned in cleaned {
        fitting.entry(cleaned.as_bytes()).or_default().references += 1;
    }
    for (id, name) in
        names.iter().filter(|(_, name)| name.may_be_variable() && name.range.is_none())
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
                    && names.find(base).is_some_and(|id| names[id].may_be_variable())
                {
                    add(base);
                }
            }
        }
    }
    fitting
}
