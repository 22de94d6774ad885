//! What a scan records: a table of names, and for each chunk its declarations and sites.

mod chunk;
mod kinds;
mod names;

pub use self::chunk::Declaration;
pub(crate) use self::chunk::{Chunk, Site, SiteKind};
pub use self::kinds::{Kind, Local, Locals, Symbol};
pub(crate) use self::names::{Key, Names};
pub use self::names::{Name, NameId};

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
        let mut names = Names::with_capacity(scanned.iter().map(|(_, own)| own.count()).sum());
        let renumbered: Vec<(Chunk, Vec<NameId>)> =
            scanned.into_iter().map(|(chunk, own)| (chunk, names.merge(own))).collect();
        let chunks = crate::parallel::map(renumbered, |(mut chunk, ids)| {
            for declaration in &mut chunk.declarations {
                declaration.name = ids[declaration.name.index()];
            }
            chunk
        });
        Index { text, names, chunks }
    }
}
