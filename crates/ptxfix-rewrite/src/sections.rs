use foldhash::HashSet;
use ptxfix_lex::{Directive, Outline};

/// The names of a module's sections.
pub(crate) struct Sections<'a>(HashSet<&'a [u8]>);

impl<'a> Sections<'a> {
    pub(crate) fn of(outline: &Outline<'a>) -> Sections<'a> {
        let declared = outline.directives.iter().filter_map(|directive| match directive {
            Directive::Section { name, .. } => Some(outline.text_at(*name)),
            _ => None,
        });
        Sections(declared.collect())
    }

    pub(crate) fn contains(&self, name: &[u8]) -> bool {
        // ptxas makes the line table itself.
        name == b".debug_line" || self.0.contains(name)
    }
}
