//! A parameter of a function or a call that is aligned to more than ptxas can pass.

use foldhash::HashSet;
use ptxfix_lex::syntax::{Space, Statement, Variable};
use ptxfix_lex::{Module, Role, Span, Word};

use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::proposal::{Check, Proposal, Repair};
use crate::ptx::parameters::{self, MAX_ALIGNMENT};

pub(super) struct OverAlignedParameter;

impl Check for OverAlignedParameter {
    fn selects(&self, statement: &Statement) -> bool {
        statement.form.variables().iter().any(is_over_aligned)
    }

    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let faulty = parameters::at_fault(module, is_over_aligned);
        let problem = format!("a parameter is aligned to more than {MAX_ALIGNMENT} bytes");
        let repairs = faulty.iter().filter_map(|variable| variable.alignment).map(|alignment| {
            Repair::replace(module.span(alignment.text), MAX_ALIGNMENT.to_string(), &problem).into()
        });

        let names = faulty.iter().map(|variable| module.span(variable.name));
        let mut functions: Vec<Span> =
            names.clone().filter_map(|name| module.function_around(name)).collect();
        functions.dedup();
        let mut unrefused: HashSet<Span> = names.collect();
        let words = functions.into_iter().flat_map(|function| module.words_in(function));
        let exposed = words.filter(|word| {
            takes_address(module, word)
                && word.declaration.is_some_and(|declaration| unrefused.remove(&declaration.span))
        });
        repairs.chain(exposed.map(|word| refusal(module, word.span))).collect()
    }
}

#[inline]
fn is_over_aligned(variable: &Variable) -> bool {
    variable.space == Space::Param
        && variable.alignment.is_some_and(|alignment| alignment.value > MAX_ALIGNMENT)
}

fn takes_address(module: &Module, word: &Word) -> bool {
    match word.role {
        Role::Declared | Role::Address | Role::CallList => false,
        // Either an access, or `cvta.param`.
        Role::ParamAddress => {
            !module.text()[..word.span.start as usize].trim_ascii_end().ends_with(b"[")
        }
        _ => true,
    }
}

fn refusal(module: &Module, span: Span) -> Proposal {
    let message = format!(
        "the address of `{}` is taken, and ptxas cannot align it to more than {MAX_ALIGNMENT} bytes",
        Printable(module.text_at(span))
    );
    let help = "pass it by reference, or lower its alignment in the source";
    Proposal::Refuse(Refusal::new(RefusalKind::Conflict, span, message, help))
}
