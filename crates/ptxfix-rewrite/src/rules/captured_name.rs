//! An inner name that hides a module symbol by accident, like `param0` beside `int param0;`.

use ptxfix_lex::{Inner, InnerSet, Kind, Name, Names};

use crate::fault::{Check, Renaming, Sharing};
use crate::made_up::MadeUp;

/// With `-c`, ptxas turns accesses to these into accesses to a module variable of their name.
const MISCOMPILED: InnerSet = InnerSet::of(&[Inner::FunctionParameter, Inner::FunctionSlot]);

/// How many members of a `.param` range are compared with the module's variables.
const MAX_PARAMETERS: u32 = 256;

pub(super) struct CapturedName;

impl Check for CapturedName {
    fn in_name(&self, name: &Name, names: &Names) -> Option<Renaming> {
        if name.inner.is_empty() {
            return None;
        }
        let captors = match name.range {
            None => {
                name.symbol?;
                let made_up =
                    MadeUp::of(&name.spelling, names).map_or(InnerSet::EMPTY, MadeUp::kinds);
                if is_variable(name) { made_up | MISCOMPILED } else { made_up }
            }
            Some(_) if name.inner.intersection(MISCOMPILED).is_empty() => return None,
            Some(count) => {
                let member = |index: u32| {
                    names.find(&[&name.spelling, index.to_string().as_bytes()].concat())
                };
                (0..count.min(MAX_PARAMETERS))
                    .filter_map(member)
                    .find(|&id| is_variable(&names[id]))?;
                MISCOMPILED
            }
        };
        Some(Renaming {
            symbol: false,
            inner: name.inner.intersection(captors),
            sharing: Sharing::Apart,
        })
    }
}

fn is_variable(name: &Name) -> bool {
    name.symbol.is_some_and(|symbol| matches!(symbol.kind, Kind::Variable(_)))
}
