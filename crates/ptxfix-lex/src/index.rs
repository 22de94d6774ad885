//! What a scan records: a table of names, and for each chunk its declarations and sites.

mod chunk;
mod key;
mod kinds;
mod name;
mod names;

pub use self::chunk::Declaration;
pub(crate) use self::chunk::{Chunk, Site, SiteKind};
pub(crate) use self::key::Key;
pub use self::kinds::{Kind, Local, Locals, Symbol};
pub use self::name::{Name, NameId};
pub(crate) use self::names::Names;

/// The result of one scan of a module, or of a part of it.
#[derive(Debug)]
pub(crate) struct Index<'a> {
    pub text: &'a [u8],
    pub names: Names<'a>,
    pub chunks: Vec<Chunk<'a>>,
}

impl<'a> Index<'a> {
    /// Joins chunks that follow each other, each with the names that are declared in it.
    pub(crate) fn join(text: &'a [u8], scanned: Vec<(Chunk<'a>, Names<'a>)>) -> Index<'a> {
        let (chunks, tables): (Vec<Chunk>, Vec<Names>) = scanned.into_iter().unzip();
        let tables = match <[Names; 1]>::try_from(tables) {
            Ok([names]) => return Index { text, names, chunks },
            Err(tables) => tables,
        };
        let (names, renumberings) = Names::join(tables);
        let chunks = crate::parallel::map(
            chunks.into_iter().zip(renumberings),
            |(mut chunk, renumbering)| {
                let renumber = renumbering.into_fn();
                for declaration in &mut chunk.declarations {
                    declaration.name = renumber(declaration.name);
                }
                chunk
            },
        );
        Index { text, names, chunks }
    }
}
