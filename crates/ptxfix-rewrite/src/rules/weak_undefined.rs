//! A function or an array that the module never defines, and that is not `.extern`.

use foldhash::HashSet;
use ptxfix_lex::syntax::{Form, Linkage, Space, Statement, Variable};
use ptxfix_lex::{Declaration, Module, Name, NameId, Span};

use crate::diagnostic::Printable;
use crate::proposal::{Check, Edit, Proposal, Repair};

/// The functions that ptxas takes for defined, whatever their linkage.
const PROVIDED: [&str; 6] = ["vprintf", "vfprintf", "malloc", "free", "__assertfail", "__profile"];

/// How the names of its other such functions start.
const PROVIDED_PREFIXES: [&str; 8] = [
    "__cuda_",
    "__nv_ptx_builtin_",
    "cnp",
    "cudaDeviceMemcpy",
    "cudaFabric",
    "cudaGraph",
    "cudaResizeSharedMemory",
    "cudaSubgrid",
];

pub(super) struct WeakUndefined;

impl Check for WeakUndefined {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let undefined = module.names().filter(|(_, name)| {
            name.symbol
                .is_some_and(|symbol| !symbol.is_defined && symbol.linkage != Linkage::Extern)
                && !is_provided(name)
        });
        let undefined: Vec<NameId> = undefined.map(|(id, _)| id).collect();
        let mut declarations = module.declarations_of(&undefined);
        declarations.retain(|(_, declaration)| declaration.local.is_none());
        // A header that does not end in `;` is cut short, or has a body after words not yet known.
        let is_cut = |found: &Declaration| !module.statement_of(found).text.ends_with(b";");
        let unsure: HashSet<NameId> = declarations
            .iter()
            .filter(|(id, found)| module[*id].is_function() && is_cut(found))
            .map(|&(id, _)| id)
            .collect();

        let mut proposals = Vec::new();
        let mut last_statement = Span::default();
        for (id, declaration) in declarations {
            // One linkage serves all the names of a statement.
            if unsure.contains(&id) || last_statement.contains(declaration.span) {
                continue;
            }
            let statement = module.statement_of(&declaration);
            last_statement = module.span(statement.text);
            let Some(edit) = make_extern(module, &statement) else { continue };
            let name = Printable(&module[id].spelling);
            let problem = format!("`{name}` is never defined");
            let warning =
                format!("`{name}` is now `.extern`, so the link needs a definition of it");
            let repair = Repair::new(declaration.span, problem, "it becomes `.extern`", vec![edit]);
            proposals.push(repair.with_warning(warning).into());
        }
        proposals
    }
}

fn make_extern(module: &Module, statement: &Statement) -> Option<Edit> {
    let linkage = match &statement.form {
        Form::Function(function) => function.linkage,
        Form::Variables(all) if all.iter().all(can_be_extern) => all[0].linkage,
        _ => return None,
    };
    if linkage == Linkage::Private {
        return Some((module.span(&statement.text[..0]), b".extern ".into()));
    }
    let after = statement.text[1..].strip_prefix(linkage.name().as_bytes())?;
    Some((module.span(&statement.text[..statement.text.len() - after.len()]), b".extern".into()))
}

fn is_provided(name: &Name) -> bool {
    name.is_function()
        && (PROVIDED.iter().any(|provided| *name.spelling == *provided.as_bytes())
            || PROVIDED_PREFIXES.iter().any(|prefix| name.spelling.starts_with(prefix.as_bytes())))
}

fn can_be_extern(variable: &Variable) -> bool {
    variable.is_unsized() && matches!(variable.space, Space::Global | Space::Const | Space::Shared)
}
