use foldhash::HashSet;
use ptxfix_lex::Module;
use ptxfix_lex::syntax::Form;

/// The names of a module's sections.
pub(crate) struct Sections<'a>(HashSet<&'a [u8]>);

impl<'a> Sections<'a> {
    pub(crate) fn of(module: &Module<'a>) -> Sections<'a> {
        let declared = module.statements().iter().filter_map(|statement| match statement.form {
            Form::Section { name, .. } => Some(name),
            _ => None,
        });
        Sections(declared.collect())
    }

    pub(crate) fn contains(&self, name: &[u8]) -> bool {
        // ptxas makes the line table itself.
        name == b".debug_line" || self.0.contains(name)
    }
}
