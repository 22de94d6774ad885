//! An inner name that hides a module symbol by accident, like `param0` beside `int param0;`.

use ptxfix_lex::{Inner, InnerSet, Kind, Name, Names};

use crate::fault::{Check, Renaming, Sharing};
use crate::made_up::MadeUp;

/// With `-c`, ptxas turns accesses to these into accesses to a module variable of their name.
const MISCOMPILED: InnerSet = InnerSet::of(&[Inner::FunctionParameter, Inner::FunctionSlot]);

pub(super) struct CapturedName;

impl Check for CapturedName {
    fn in_name(&self, name: &Name, names: &Names) -> Option<Renaming> {
        let symbol = name.symbol.filter(|_| !name.inner.is_empty())?;
        let made_up = MadeUp::of(&name.spelling, names).map_or(InnerSet::EMPTY, MadeUp::kinds);
        let captors =
            if matches!(symbol.kind, Kind::Variable(_)) { made_up | MISCOMPILED } else { made_up };
        Some(Renaming {
            symbol: false,
            inner: name.inner.intersection(captors),
            sharing: Sharing::Apart,
        })
    }
}
