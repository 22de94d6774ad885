//! A local name that ptxas confuses with a module symbol, like `param0` beside `int param0;`.

mod body_variable;

use foldhash::{HashMap, HashSet};
use ptxfix_lex::syntax::Space;
use ptxfix_lex::{Declaration, Kind, Local, Locals, Module, NameId, Role, Span, Symbol};

use crate::proposal::{Check, Proposal, Renaming, Sharing};
use crate::ptx::generated::Generated;

pub(super) struct CapturedName;

impl Check for CapturedName {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        body_variable::clashes(module)
    }

    fn renamings(&self, module: &Module) -> Vec<Renaming> {
        renamings(module, Locals::empty())
    }

    fn fault_of_name(&self) -> &'static str {
        "has the name of a module symbol"
    }
}

/// The same rule for a module whose prototypes may get a body from `--stub`.
pub(crate) struct CapturedWithStubs;

impl Check for CapturedWithStubs {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        CapturedName.in_module(module)
    }

    fn renamings(&self, module: &Module) -> Vec<Renaming> {
        renamings(module, Local::PrototypeParameter.into())
    }

    fn fault_of_name(&self) -> &'static str {
        CapturedName.fault_of_name()
    }
}

/// `stubbed` is the kind of the parameters that are about to get a body, if any are.
fn renamings(module: &Module, stubbed: Locals) -> Vec<Renaming> {
    let hiding = module.pick_names(|id, name| {
        (!name.locals.is_empty() && module.hidden_by(id).next().is_some()).then_some(id)
    });
    let has_several_bodies = module.functions().nth(1).is_some() || !stubbed.is_empty();
    let branches = Branches::near(module, &hiding);
    let used = used_beside_a_function(module, &hiding);
    let renaming = |id: NameId| {
        let name = &module[id];
        let generated = name
            .symbol
            .filter(|_| name.range.is_none())
            .and_then(|_| Generated::of(&name.spelling, module));
        let mut locals = generated.map_or(Locals::empty(), Generated::kinds);
        for symbol in
            module.hidden_by(id).filter(|symbol| !symbol.is_function() || used.contains(&id))
        {
            locals |=
                miscompiled(symbol, has_several_bodies, branches.around_register.contains(&id));
        }
        if locals.contains(Local::FunctionParameter) {
            locals |= stubbed;
        }
        if branches.above_label.contains(&id) {
            locals |= Local::Label;
        }
        // A prototype keeps the names that its definition has.
        if !(locals & name.locals).is_disjoint(Local::PARAMETERS | Local::FunctionRegister) {
            locals |= Local::PrototypeParameter;
        }
        Renaming { name: id, symbol: false, locals: locals & name.locals, sharing: Sharing::Apart }
    };
    hiding.iter().copied().map(renaming).collect()
}

/// The local names that ptxas compiles to other code, or crashes on, if they hide `symbol`.
/// Whether it does depends on the order in which it takes the functions, so a kernel is safe only
/// if it is the one body in its module. `docs/rules.md` has the measurements.
fn miscompiled(symbol: Symbol, has_several_bodies: bool, has_branches: bool) -> Locals {
    let in_functions = Local::FunctionParameter
        | Local::FunctionSlot
        | Local::FunctionRegister
        | Local::WideRegister;
    let kernel_parameters = Local::KernelParameter | Local::ImageParameter | Local::KernelSlot;
    match symbol.kind {
        Kind::Variable(Space::Shared) => Locals::empty(),
        _ if !has_several_bodies => in_functions,
        Kind::Variable(Space::Global | Space::Const) if !has_branches => {
            in_functions | kernel_parameters
        }
        _ => in_functions | kernel_parameters | Local::KernelRegister,
    }
}

/// Those of `names` that hide a function and are used. An unused one does no harm.
fn used_beside_a_function(module: &Module, names: &[NameId]) -> HashSet<NameId> {
    let names: Vec<NameId> =
        names.iter().copied().filter(|&id| module.hidden_by(id).any(Symbol::is_function)).collect();
    if names.is_empty() {
        return HashSet::default();
    }
    let uses = module.uses_of(&names);
    uses.iter()
        .filter(|found| found.local.is_some() && found.role != Role::Declared)
        .filter_map(|found| found.name)
        .collect()
}

/// Which local names have a branch near them.
#[derive(Default)]
struct Branches {
    /// The registers of kernels with a branch or a guard in their scope.
    around_register: HashSet<NameId>,
    /// The labels with a branch above them, which ptxas binds to a symbol that is declared earlier.
    above_label: HashSet<NameId>,
}

impl Branches {
    fn near(module: &Module, names: &[NameId]) -> Branches {
        let mut symbols: HashSet<NameId> = HashSet::default();
        let mut by_function: HashMap<Option<Span>, Vec<(NameId, Declaration)>> = HashMap::default();
        for (id, found) in module.declarations_of(names) {
            match found.local {
                None => drop(symbols.insert(id)),
                Some(Local::Label) if !symbols.contains(&id) => {}
                Some(Local::Label | Local::KernelRegister) => {
                    by_function
                        .entry(module.function_around(found.span))
                        .or_default()
                        .push((id, found));
                }
                Some(_) => {}
            }
        }
        let mut branches = Branches::default();
        for (function, declarations) in by_function {
            let mut words = function.map(|function| module.words_in(function)).unwrap_or_default();
            words.retain(|word| matches!(word.role, Role::Target | Role::Guard));
            let below = words
                .iter()
                .filter_map(|word| Some(word.declaration?.span).filter(|label| word.span < *label));
            let targets_below: HashSet<Span> = below.collect();
            for (id, Declaration { span, scope, local, .. }) in declarations {
                let next = words.get(words.partition_point(|word| word.span < span));
                if local == Some(Local::KernelRegister)
                    && next.is_some_and(|word| scope.contains(word.span))
                {
                    branches.around_register.insert(id);
                } else if targets_below.contains(&span) {
                    branches.above_label.insert(id);
                }
            }
        }
        branches
    }
}
