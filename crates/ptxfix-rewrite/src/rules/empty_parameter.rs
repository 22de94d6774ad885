//! `.param .b8 e[0]` for an empty struct. To ptxas that is an array of unknown size.

use ptxfix_lex::Module;
use ptxfix_lex::syntax::{Form, Space, Statement, Variable};

use crate::proposal::{Check, Proposal, Repair};
use crate::ptx::parameters::Owner;

pub(super) struct EmptyParameter;

impl Check for EmptyParameter {
    fn selects(&self, statement: &Statement) -> bool {
        statement.form.variables().iter().any(is_empty)
    }

    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let repair = |variable: &Variable| {
            Repair::replace(module.span(variable.dimensions), "[1]", "a parameter has no bytes")
                .into()
        };
        let variables = module.statements().iter().flat_map(growable);
        variables.filter(|variable| is_empty(variable)).map(repair).collect()
    }
}

#[inline]
fn is_empty(variable: &Variable) -> bool {
    variable.dimensions == b"[0]" && variable.space == Space::Param
}

/// The parameters that may not be empty, and can grow by a byte that nothing reads. In a kernel
/// that would move the others, a call omits an empty result, and the last parameter may be empty.
fn growable<'s, 'a>(statement: &'s Statement<'a>) -> &'s [Variable<'a>] {
    let all = statement.form.variables();
    let results = match &statement.form {
        Form::Function(function) => {
            all.partition_point(|found| found.name.as_ptr() < function.name.as_ptr())
        }
        _ => 0,
    };
    match Owner::of(statement) {
        Owner::Kernel => &[],
        Owner::Call => all,
        Owner::Definition | Owner::Prototype => {
            all[results..].split_last().map_or(&[], |(_, others)| others)
        }
    }
}
