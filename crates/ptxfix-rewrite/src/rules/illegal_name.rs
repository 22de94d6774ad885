//! A declared name outside PTX's grammar: `a.b`, `9lives`, `"a-b"`.

use ptxfix_lex::{Linkage, Name, Names, Outline, Role};

use crate::Concern;
use crate::fault::{Check, Fault, Renaming, Sharing, Uses};

pub(super) struct IllegalName;

impl Check for IllegalName {
    fn in_name(&self, name: &Name, _names: &Names) -> Option<Renaming> {
        (!name.is_legal).then_some(Renaming {
            symbol: true,
            inner: name.inner,
            sharing: Sharing::Same,
        })
    }

    /// llc prints a call to an intrinsic that it does not know as a call to an external function.
    fn in_uses(&self, outline: &Outline, uses: &Uses) -> Vec<Fault> {
        let symbols =
            uses.iter().filter(|found| found.role == Role::Declared && found.inner.is_none());
        symbols
            .filter_map(|declaration| {
                let name = &outline.names[declaration.name?];
                let is_intrinsic = name.symbol?.linkage == Linkage::Extern
                    && name.initial == b'l'
                    && name.spelling.starts_with(b"llvm.");
                is_intrinsic.then(|| {
                    Fault::Warn(declaration.span, Concern::UnknownIntrinsic(name.spelling.to_vec()))
                })
            })
            .collect()
    }
}
