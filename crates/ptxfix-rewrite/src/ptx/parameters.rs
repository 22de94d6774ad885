//! Where a `.param` stands, which decides what ptxas lets it be.

use ptxfix_lex::Module;
use ptxfix_lex::syntax::{Form, Space, Statement, Variable};

/// The most that a parameter of a `.func` or of a call can be aligned to.
pub(crate) const MAX_ALIGNMENT: u32 = 128;

/// What a `.param` belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// An `.entry`, with or without a body.
    Kernel,
    /// A `.func` with a body.
    Definition,
    /// A `.func` without one, or a `.callprototype`.
    Prototype,
    /// A call, as its argument or result.
    Call,
}

impl Owner {
    pub(crate) fn of(statement: &Statement) -> Owner {
        match &statement.form {
            Form::Function(function) if function.is_kernel => Owner::Kernel,
            Form::Function(function) if function.has_body => Owner::Definition,
            Form::Function(_) | Form::CallPrototype(_) => Owner::Prototype,
            _ => Owner::Call,
        }
    }
}

/// The parameters of functions and calls that have a fault which ptxas overlooks in a prototype.
/// If only prototypes have it, there are none. Otherwise they count too, as they have to match.
pub(crate) fn at_fault<'m, 'a>(
    module: &'m Module<'a>,
    has_fault: impl Fn(&Variable) -> bool,
) -> Vec<&'m Variable<'a>> {
    let mut faulty = Vec::new();
    let mut is_rejected = false;
    for statement in module.statements().iter().filter(|found| Owner::of(found) != Owner::Kernel) {
        for variable in statement.form.variables() {
            if variable.space == Space::Param && has_fault(variable) {
                is_rejected |= Owner::of(statement) != Owner::Prototype;
                faulty.push(variable);
            }
        }
    }
    if is_rejected { faulty } else { Vec::new() }
}
