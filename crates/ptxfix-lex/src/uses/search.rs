//! Goes through the sites of each chunk, and picks the uses to report.

use super::instruction::Operation;
use super::role::Role;
use super::scopes::{Binding, Scopes};
use super::{Use, Uses, Word};
use crate::bytes::{fetching_ahead, find_any};
use crate::grammar::token::{before, skip_opaque};
use crate::index::{Chunk, Index, Key, Local, NameId, Names, Site, SiteKind};
use crate::parallel;
use crate::scan::fast::WordFilter;
use crate::span::Span;
use crate::spelling::{self, MAX_PUNCTUATION};

/// See [`Module::uses_of`](crate::Module::uses_of).
pub(crate) fn uses_of(index: &Index, wanted: &[NameId]) -> Uses {
    let names = &index.names;
    let mut is_wanted = vec![false; names.id_limit()];
    wanted.iter().for_each(|id| is_wanted[id.index()] = true);
    let search = Search::new(index, Some(WordFilter::new(wanted.iter().map(|&id| &names[id]))));
    let is_reported = |Found { role, binding, whole, .. }: &Found| {
        let name = binding.map(|binding| (is_wanted[binding.name.index()], &names[binding.name]));
        match (role, name) {
            (Role::Subtracted | Role::Parenthesized, _) | (_, Some((true, _))) => true,
            (Role::TargetRange, _) => !wanted.is_empty(),
            (_, Some((_, name))) if name.is_symbol_or_variable() => {
                role.is_debug_data() || role.is_in_initializer()
            }
            (_, Some((_, name))) if !name.locals.is_disjoint(Local::LABELS) => false,
            _ => role.is_debug_data() && !spelling::is_generated_label(&index.text[whole.range()]),
        }
    };
    let in_chunk = |chunk: &Chunk| {
        let declarations = chunk.declarations.iter().take_while(|_| !wanted.is_empty());
        let mut uses: Vec<Use> = declarations
            .filter(|declared| is_wanted[declared.name.index()])
            .map(|declared| Use {
                span: declared.span,
                role: Role::Declared,
                name: Some(declared.name),
                local: declared.local,
            })
            .collect();
        let sites = chunk.sites.iter().filter(|site| site.is_always_read || !wanted.is_empty());
        search.read(chunk, sites, &mut |found| {
            if is_reported(&found) {
                let listed = found.binding.filter(|binding| names[binding.name].is_listed());
                uses.push(Use {
                    span: if listed.is_some() { found.span } else { found.whole },
                    role: found.role,
                    name: listed.map(|binding| binding.name),
                    local: listed.and_then(|binding| binding.local),
                });
            }
        });
        uses.sort_by_key(|found| found.span.start);
        uses
    };
    Uses { parts: parallel::map(&index.chunks, in_chunk) }
}

/// See [`Module::words_in`](crate::Module::words_in).
pub(crate) fn words(index: &Index) -> Vec<Word> {
    let mut words = Vec::new();
    for chunk in &index.chunks {
        let locals = chunk.declarations.iter().filter(|declared| declared.local.is_some());
        words.extend(locals.map(|&declared| Word {
            span: declared.span,
            role: Role::Declared,
            declaration: Some(declared),
        }));
        Search::new(index, None).read(
            chunk,
            chunk.sites.iter(),
            &mut |Found { span, role, binding, .. }| {
                let declared = binding.and_then(|binding| binding.declaration);
                words.push(Word {
                    span,
                    role,
                    declaration: declared.map(|at| chunk.declarations[at as usize]),
                });
            },
        );
    }
    words.sort_by_key(|word| word.span.start);
    words
}

/// A word that the reader has come upon.
pub(super) struct Found {
    /// The name in it.
    span: Span,
    /// The same with any member's number and selector.
    whole: Span,
    role: Role,
    binding: Option<Binding>,
}

/// What the readers of all chunks share.
pub(super) struct Search<'s> {
    pub text: &'s [u8],
    pub names: &'s Names<'s>,
    /// The most punctuation marks in any one name, and so the most that a use can span.
    pub punctuation: usize,
    filter: Option<WordFilter<'s>>,
}

impl<'s> Search<'s> {
    fn new(index: &'s Index, filter: Option<WordFilter<'s>>) -> Search<'s> {
        let punctuation = usize::from(index.names.extremes.punctuation).min(MAX_PUNCTUATION);
        Search { text: index.text, names: &index.names, punctuation, filter }
    }

    /// Whether there is no need to look up the word that starts with `run`.
    #[inline]
    pub(super) fn rules_out(&self, run: &[u8], role: Role) -> bool {
        let is_whole_word = self.punctuation == 0 && !run.starts_with(b"\"");
        let is_always_reported = role.is_debug_data() || role.is_in_initializer();
        is_whole_word
            && !is_always_reported
            && self.filter.as_ref().is_some_and(|filter| filter.rules_out(run))
    }

    fn read<'c>(
        &self,
        chunk: &Chunk,
        sites: impl Iterator<Item = &'c Site> + Clone,
        report: &mut dyn FnMut(Found),
    ) {
        let mut reader =
            Reader { search: self, scopes: Scopes::new(self.names, &chunk.declarations), report };
        for site in fetching_ahead(sites, |site| &self.text[site.span.range()]) {
            reader.site(site);
        }
    }
}

/// Reads the sites of one chunk, in order.
pub(super) struct Reader<'r> {
    pub search: &'r Search<'r>,
    pub scopes: Scopes<'r>,
    report: &'r mut dyn FnMut(Found),
}

impl<'r> Reader<'r> {
    fn site(&mut self, site: &Site) {
        let text = &self.search.text[site.span.range()];
        self.scopes.move_to(site.span.start);
        let role = match site.kind {
            SiteKind::Instruction => return self.instruction(text),
            SiteKind::Marker => {
                if let Some(binding) = self.scopes.symbol(Key::plain(&spelling::unquote(text))) {
                    self.report_name(text, text.len(), Role::Marker, binding);
                }
                return;
            }
            SiteKind::Guard => Role::Guard,
            SiteKind::Functions => Role::Callee,
            SiteKind::Labels => Role::Target,
            SiteKind::Initializer(width) => Role::Initializer(width),
            SiteKind::Data(width) => Role::Data(width),
            SiteKind::FunctionName => Role::FunctionName,
            SiteKind::Unknown => return self.outside_strings(text),
        };
        self.operands(Operation::List(role), text);
    }

    /// Reads the operands of an unknown directive, whose strings are no quoted names.
    fn outside_strings(&mut self, mut text: &'r [u8]) {
        while !text.is_empty() {
            let rest = &text[find_any(text, *b"\"/#")..];
            self.operands(Operation::List(Role::Operand), before(text, rest));
            text = if rest.is_empty() { rest } else { skip_opaque(rest) };
        }
    }

    /// Reports text that is no declared name.
    pub(super) fn report(&mut self, text: &[u8], role: Role) {
        let span = Span::of(text, self.search.text);
        (self.report)(Found { span, whole: span, role, binding: None });
    }

    /// Reports `word`, whose first `name_len` bytes are a declared name.
    pub(super) fn report_name(
        &mut self,
        word: &[u8],
        name_len: usize,
        role: Role,
        binding: Binding,
    ) {
        let [span, whole] = [&word[..name_len], word].map(|part| Span::of(part, self.search.text));
        (self.report)(Found { span, whole, role, binding: Some(binding) });
    }
}
