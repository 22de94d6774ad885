//! An inner name that hides a module symbol by accident, like `param0` beside `int param0;`.

use ptxfix_lex::{Inner, InnerSet, Kind, Outline};

use crate::fault::{Check, Fault, Sharing};
use crate::made_up::MadeUp;

/// With `-c`, ptxas turns accesses to these into accesses to a module variable of their name.
const MISCOMPILED: InnerSet = InnerSet::of(&[Inner::FunctionParameter, Inner::FunctionSlot]);

pub(super) struct CapturedName;

impl Check for CapturedName {
    fn in_outline(&self, outline: &Outline) -> Vec<Fault> {
        let hidden = outline.names.iter().filter(|(_, name)| !name.inner.is_empty());
        hidden
            .filter_map(|(id, name)| {
                let is_variable = matches!(name.symbol?.kind, Kind::Variable(_));
                let made_up = MadeUp::of(&name.spelling, &outline.names)
                    .map_or(InnerSet::EMPTY, MadeUp::kinds);
                let kinds = name.inner.intersection(if is_variable {
                    made_up | MISCOMPILED
                } else {
                    made_up
                });
                (!kinds.is_empty()).then_some(Fault::RenameInner {
                    name: id,
                    kinds,
                    sharing: Sharing::Apart,
                })
            })
            .collect()
    }
}
