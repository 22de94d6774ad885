//! The search for uses. It reads only the sites that the scan noted.

mod instruction;
mod operands;
mod scopes;
mod term;

use foldhash::HashSet;

use self::instruction::Statement;
use self::scopes::{Binding, Scopes};
use crate::chunk::{Chunk, Declaration, Site, SiteKind};
use crate::names::Key;
use crate::spelling::{self, MAX_PUNCTUATION};
use crate::{NameId, Names, Occurrence, Reading, Role, Span, fetch_ahead};

/// What the searches of all chunks share.
pub(crate) struct Search<'s> {
    text: &'s [u8],
    names: &'s Names<'s>,
    is_watched: Vec<bool>,
    watches_any: bool,
    has_ranges: bool,
    /// How each watched routine name starts. Most operands are routine, and none of these.
    routine_starts: HashSet<&'s [u8]>,
    /// The most punctuation marks in any one name, and so the most that a use can span.
    punctuation: usize,
}

impl<'s> Search<'s> {
    pub(crate) fn new(
        text: &'s [u8],
        names: &'s Names<'s>,
        watched: impl IntoIterator<Item = NameId>,
    ) -> Search<'s> {
        let mut is_watched = vec![false; names.count()];
        let mut routine_starts = HashSet::default();
        for id in watched {
            is_watched[id.index()] = true;
            if names[id].reading == Reading::Full {
                routine_starts.insert(&names[id].spelling[..names[id].spelling.len().min(2)]);
            }
        }
        let (mut has_ranges, mut punctuation) = (false, 0);
        for (_, name) in names.iter() {
            has_ranges |= name.range.is_some();
            punctuation = punctuation.max(usize::from(name.punctuation));
        }
        let watches_any = is_watched.contains(&true);
        Search {
            text,
            names,
            is_watched,
            watches_any,
            has_ranges,
            routine_starts,
            punctuation: punctuation.min(MAX_PUNCTUATION),
        }
    }

    /// Whether the routine word that `input` starts with could be the start of a watched name.
    fn may_be_watched(&self, input: &[u8]) -> bool {
        let starts = &self.routine_starts;
        !starts.is_empty()
            && [1, 2]
                .iter()
                .any(|&len| input.get(..len).is_some_and(|start| starts.contains(start)))
    }

    pub(crate) fn in_chunk(&self, chunk: &Chunk) -> Vec<Occurrence> {
        let declarations =
            chunk.declarations.iter().filter(|_| self.watches_any).filter_map(|declaration| {
                let Declaration { span, name: id, inner, .. } = *declaration;
                self.is_watched[id.index()].then_some(Occurrence {
                    span,
                    role: Role::Declared,
                    name: Some(id),
                    inner,
                })
            });
        let mut reader = Reader {
            search: self,
            scopes: Scopes::new(self.names, &chunk.declarations),
            found: declarations.collect(),
        };
        let sites = chunk.sites.iter().filter(|site| self.watches_any || site.is_notable);
        for site in fetch_ahead(sites, |site| &self.text[site.span.range()]) {
            reader.site(site);
        }
        reader.found.sort_by_key(|occurrence| occurrence.span.start);
        reader.found
    }
}

/// Reads the sites of one chunk, in order.
struct Reader<'r> {
    search: &'r Search<'r>,
    scopes: Scopes<'r>,
    found: Vec<Occurrence>,
}

impl<'r> Reader<'r> {
    fn site(&mut self, site: &Site) {
        let text = &self.search.text[site.span.range()];
        self.scopes.move_to(site.span.start);
        let statement = match site.kind {
            SiteKind::Instruction => return self.instruction(text),
            SiteKind::Marker => {
                if let Some(binding) = self.scopes.symbol(Key::plain(&spelling::unquote(text))) {
                    self.report(text, Role::Marker, Some(binding));
                }
                return;
            }
            SiteKind::Guard => Statement::List(Role::Destination),
            SiteKind::Functions => Statement::List(Role::Callee),
            SiteKind::Labels => Statement::List(Role::Target),
            SiteKind::Initializer(width) => Statement::List(Role::Initializer(width)),
            SiteKind::Data(width) => Statement::List(Role::Data(width)),
            SiteKind::FunctionName => Statement::List(Role::FunctionName),
            SiteKind::Unknown => Statement::List(Role::Operand),
        };
        self.operands(statement, text);
    }

    /// Records `word`, if it is of interest. [`Outline::search`](crate::Outline::search) says what is.
    fn report(&mut self, word: &[u8], role: Role, binding: Option<Binding>) {
        let is_wanted = match (role, binding) {
            (Role::Subtracted | Role::Parenthesized, _) | (_, None) => true,
            (_, Some(Binding { name, .. })) => {
                self.search.is_watched[name.index()]
                    || role.is_debug_data() && self.search.names[name].may_be_variable()
            }
        };
        if is_wanted {
            self.found.push(Occurrence {
                span: Span::of(word, self.search.text),
                role,
                name: binding.map(|binding| binding.name),
                inner: binding.and_then(|binding| binding.inner),
            });
        }
    }
}
