//! `[_param_0]` inside `__unnamed_1`. Up to version 16, llc forgets the name that it made up.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ptxfix_lex::spelling::split_digits;
use ptxfix_lex::{Name, NameId, Names, Outline, Role, Span};

use crate::Reason;
use crate::fault::{Check, Fault, Target, Uses};
use crate::made_up::{PARAMETERS, split_parameter};

pub(super) struct UnnamedParameter;

impl Check for UnnamedParameter {
    fn watched(&self, outline: &Outline) -> Vec<NameId> {
        let mut watched = Vec::new();
        for (id, name) in outline.names.iter() {
            if let Some(short) = short_name(name, &outline.names) {
                watched.push(id);
                watched.extend(outline.names.find(short));
            } else if name.is_function() && is_unnamed(&name.spelling) {
                // Watching it makes sure that its parameters are read.
                watched.push(id);
            }
        }
        watched
    }

    fn in_uses(&self, outline: &Outline, uses: &Uses) -> Vec<Fault> {
        // By its short name, the latest parameter and where it is visible.
        let mut latest: HashMap<&[u8], (NameId, Span)> = HashMap::default();
        let mut rebound: BTreeMap<NameId, Vec<Span>> = BTreeMap::new();
        let mut faults = Vec::new();
        for found in uses.iter() {
            if let (Role::Declared, Some(id), Some(_)) = (found.role, found.name, found.inner) {
                if let Some(short) = short_name(&outline.names[id], &outline.names) {
                    latest.insert(short, (id, outline.scope_of(found.span)));
                }
            } else if !latest.is_empty() && found.inner.is_none() {
                let word = outline.text_at(found.span);
                let Some(&(id, _)) =
                    latest.get(word).filter(|(_, scope)| scope.contains(found.span))
                else {
                    continue;
                };
                match (found.role, found.name) {
                    (Role::ParamAddress, _) | (_, None) => {
                        rebound.entry(id).or_default().push(found.span)
                    }
                    (Role::Moved(_), Some(_)) => {
                        let meanings = "the parameter or the module symbol";
                        faults.push(Fault::Refuse(
                            found.span,
                            Reason::Ambiguous { name: word.to_vec(), meanings },
                        ));
                    }
                    _ => {}
                }
            }
        }
        faults.extend(rebound.into_iter().map(|(id, uses)| Fault::Rebind {
            old: outline.text_at(uses[0]).to_vec(),
            uses,
            target: Target::Inner(id, PARAMETERS),
        }));
        faults
    }
}

/// The `_param_0` of a parameter `__unnamed_1_param_0`.
fn short_name<'n>(name: &'n Name, names: &Names) -> Option<&'n [u8]> {
    if !name.is_legal || name.inner.intersection(PARAMETERS).is_empty() {
        return None;
    }
    let (function, short) = split_parameter(&name.spelling)?;
    (is_unnamed(function) && names.find(function).is_some_and(|id| names[id].is_function()))
        .then_some(short)
}

fn is_unnamed(function: &[u8]) -> bool {
    function.len() <= "__unnamed_4294967295".len()
        && matches!(split_digits(function), (b"__unnamed_", [_, ..]))
}
