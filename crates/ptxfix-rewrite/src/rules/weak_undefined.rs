//! A function or an array that the module never defines, and that is not `.extern`.

use foldhash::HashSet;
use ptxfix_lex::syntax::{Form, Linkage, Space, Statement, Variable};
use ptxfix_lex::{Declaration, Module, NameId, Span, first_token, spelling};

use crate::diagnostic::Printable;
use crate::proposal::{Check, Proposal, Repair, set_linkage};
use crate::ptx::driver;

pub(super) struct WeakUndefined;

impl Check for WeakUndefined {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        let undefined = module.pick_names(|id, name| {
            let symbol = name
                .symbol
                .filter(|symbol| !symbol.is_defined && symbol.linkage != Linkage::Extern)?;
            (!(symbol.is_function() && driver::needs_no_linkage(&name.spelling))).then_some(id)
        });
        let mut declarations = module.declarations_of(&undefined);
        declarations.retain(|(_, declaration)| declaration.local.is_none());
        // With no `;` and no statement after it, a header is cut short, or has a body after words
        // that are not yet known.
        let is_cut = |found: &Declaration| {
            let header = module.statement_of(found).text;
            let next = first_token(&module.text()[module.span(header).end as usize..]);
            !header.ends_with(b";") && !spelling::starts_statement(next)
        };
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
            if !can_be_extern(&statement) {
                continue;
            }
            let edit = set_linkage(module, &statement, Linkage::Extern);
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

fn can_be_extern(statement: &Statement) -> bool {
    let Form::Variables(all) = &statement.form else { return true };
    let Variable { linkage, space, .. } = all[0];
    let starts_with_linkage = statement.text[1..].starts_with(linkage.name().as_bytes());
    (linkage == Linkage::Private || starts_with_linkage)
        && matches!(space, Space::Global | Space::Const | Space::Shared)
        && all.iter().all(Variable::is_unsized)
}
