//! `alloca.u64 d, n, 0;`. LLVM 19 prints 0 where the stack's own alignment will do.

use ptxfix_lex::syntax::{Form, Statement};
use ptxfix_lex::{Module, spelling};

use crate::proposal::{Check, Proposal, Repair};

/// What `alloca` takes when it is given none.
const DEFAULT_ALIGNMENT: &str = "8";

pub(super) struct AllocaAlignment;

impl Check for AllocaAlignment {
    fn opcodes(&self) -> &'static [&'static str] {
        &["alloca"]
    }

    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let repair = |zero| {
            let problem = "`alloca` has the alignment 0, which is no power of two";
            Repair::replace(module.span(zero), DEFAULT_ALIGNMENT, problem).into()
        };
        module.statements().iter().filter_map(zero_alignment).map(repair).collect()
    }
}

fn zero_alignment<'a>(statement: &Statement<'a>) -> Option<&'a [u8]> {
    let Form::Instruction(text) = statement.form else { return None };
    let tokens: Vec<&[u8]> = spelling::tokens(text.strip_prefix(b"alloca")?).collect();
    match tokens.split(|token| token == b",").nth(2)? {
        &[alignment] if spelling::integer(alignment) == Some(0) => Some(alignment),
        _ => None,
    }
}
