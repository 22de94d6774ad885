//! A scanned module, and the questions that it answers.

use std::ops::Index;

use foldhash::{HashMap, HashSet};

use crate::bytes::fetching_ahead;
use crate::grammar::{self, Place, token};
use crate::index::{Declaration, Key, Name, NameId, Symbol};
use crate::lines::{BOM, Lines};
use crate::parallel;
use crate::scan::fast::Scanned;
use crate::scan::{Hints, scan_part};
use crate::span::{MAX_TEXT_LEN, Span};
use crate::spelling;
use crate::syntax::{Form, Statement, Variable};
use crate::uses::{self, Uses, Word};

/// The declarations and directives of a module. Every answer is complete.
#[derive(Debug)]
pub struct Module<'a> {
    scanned: Scanned<'a>,
    statements: Vec<Statement<'a>>,
    overlapped: HashMap<NameId, Vec<NameId>>,
}

impl<'a> Module<'a> {
    /// Scans `text`, up to [`MAX_TEXT_LEN`] bytes of it.
    pub fn scan(text: &'a [u8], hints: &Hints) -> Module<'a> {
        let mut scanned = Scanned::new(&text[..text.len().min(MAX_TEXT_LEN)], hints);
        let index = &mut scanned.index;
        let statements: Vec<Statement> = index
            .chunks
            .iter_mut()
            .flat_map(|chunk| std::mem::take(&mut chunk.statements))
            .collect();
        for statement in &statements {
            if let Form::Alias(operands) = statement.form
                && let Ok((_, alias)) = token::word(token::skip_trivia(operands))
                && let Some(id) = index.names.find(Key::plain(&spelling::unquote(alias)))
                && let Some(symbol) = &mut index.names[id].symbol
            {
                symbol.is_defined = true;
            }
        }
        let mut overlapped: HashMap<NameId, Vec<NameId>> = HashMap::default();
        for (local, symbol) in index.names.overlaps() {
            overlapped.entry(local).or_default().push(symbol);
        }
        Module { scanned, statements, overlapped }
    }

    /// The text that was scanned.
    pub fn text(&self) -> &'a [u8] {
        self.scanned.index.text
    }

    /// The text at `span`.
    pub fn text_at(&self, span: Span) -> &'a [u8] {
        &self.text()[span.range()]
    }

    /// Where `part`, a slice of the text, stands.
    pub fn span(&self, part: &[u8]) -> Span {
        Span::of(part, self.text())
    }

    /// Where its lines are.
    pub fn lines(&self) -> Lines<'a> {
        let chunks = &self.scanned.index.chunks;
        Lines::new(self.text(), chunks.iter().flat_map(|chunk| &chunk.line_feeds).copied())
    }

    /// The offset of the first NUL byte.
    pub fn first_nul(&self) -> Option<usize> {
        self.scanned.index.chunks.iter().find_map(|chunk| chunk.first_nul)
    }

    /// The brace that nests deeper than [`MAX_DEPTH`](crate::MAX_DEPTH). The scan ended there.
    pub fn too_deep(&self) -> Option<Span> {
        self.scanned.index.chunks.iter().find_map(|chunk| chunk.too_deep)
    }

    /// In the order of the text:
    ///
    /// - the declarations and instructions that the [`Hints`] pick;
    /// - `.version`, `.target`, `.address_size`, `.file`, `.alias`, host directives, sections and `@@DWARF`;
    /// - labels and unknown directives at module level;
    /// - comments that have a lone CR or a byte above 0x7F;
    /// - inline `asm` that declares a name outside any braces of its own.
    pub fn statements(&self) -> &[Statement<'a>] {
        &self.statements
    }

    /// Each `.loc` with its attributes, and each `.loc_intermediate`.
    pub fn locations(&self) -> Vec<Span> {
        self.scanned.locations()
    }

    /// Each function and kernel that has a body, from its header to its last brace.
    pub fn functions(&self) -> impl Iterator<Item = Span> {
        self.scanned.index.chunks.iter().flat_map(|chunk| &chunk.functions).copied()
    }

    /// The names that could be at fault, in the order of first declaration: those of module symbols
    /// and variables, illegal and [reserved](Hints::reserved) ones, and those that
    /// [hide a symbol](Module::hidden_by). For all others there is [`Module::declares`].
    pub fn names(&self) -> impl Iterator<Item = (NameId, &Name<'a>)> {
        self.scanned.index.names.listed()
    }

    /// What `pick` makes of [`Module::names`], in their order. There can be millions, so threads share them.
    pub fn pick_names<R: Send>(
        &self,
        pick: impl Fn(NameId, &Name<'a>) -> Option<R> + Sync,
    ) -> Vec<R> {
        self.scanned.index.names.pick(pick)
    }

    /// Does `job`, which reads the spelling, for the name of each item. Threads share the items.
    pub fn map_names<T: Sync, R: Send>(
        &self,
        items: &[T],
        name_of: impl Fn(&T) -> NameId + Sync,
        job: impl Fn(&T, &Name<'a>) -> R + Sync,
    ) -> Vec<Vec<R>> {
        parallel::map_shares(items.len(), |share| {
            let items = fetching_ahead(&items[share], |item| &self[name_of(item)].spelling);
            items.map(|item| job(item, &self[name_of(item)])).collect()
        })
    }

    /// The one of [`Module::names`] that has this spelling and is no range.
    pub fn find(&self, spelling: &[u8]) -> Option<NameId> {
        self.scanned.index.names.find(Key::plain(spelling)).filter(|&id| self[id].is_listed())
    }

    /// The module symbols that a local declaration of this name hides: the one of its spelling,
    /// and any that it overlaps as a range or as a member of one.
    pub fn hidden_by(&self, id: NameId) -> impl Iterator<Item = Symbol> {
        let overlapped =
            self[id].overlaps_symbol.then(|| &self.overlapped[&id]).into_iter().flatten();
        overlapped.copied().chain([id]).filter_map(|id| self[id].symbol)
    }

    /// Whether anything at all is declared with this spelling, other than as a range.
    pub fn declares(&self, spelling: &[u8]) -> bool {
        let key = Key::plain(spelling);
        self.scanned.find(key).is_some()
    }

    /// The largest `N` of any `prefix<N>`.
    pub fn range_len(&self, prefix: &[u8]) -> Option<u32> {
        let key = self.scanned.may_have_range(prefix).then(|| Key::range(prefix))?;
        self.scanned.find(key)?.range
    }

    /// Every spelling that is declared, listed or not. This can take ten times as long as the scan.
    pub fn all_spellings(&self) -> impl Iterator<Item = &[u8]> {
        self.scanned.all_names().iter().map(|(_, name)| &*name.spelling)
    }

    /// The declarations of `names`, each with its name.
    pub fn declarations_of(&self, names: &[NameId]) -> Vec<(NameId, Declaration)> {
        let names: HashSet<NameId> = names.iter().copied().collect();
        let chunks = self.scanned.index.chunks.iter().take_while(|_| !names.is_empty());
        let in_chunks = parallel::map(chunks, |chunk| {
            let wanted =
                chunk.declarations.iter().filter(|declared| names.contains(&declared.name));
            wanted.map(|&declared| (declared.name, declared)).collect::<Vec<_>>()
        });
        in_chunks.concat()
    }

    /// The statement that `declaration` is in.
    pub fn statement_of(&self, declaration: &Declaration) -> Statement<'a> {
        let input = &self.text()[declaration.statement as usize..];
        let (_, statement) = grammar::statement(Place::Body, input).expect("the scan has read it");
        statement
    }

    /// The variable or parameter that `declaration` declares.
    pub fn variable_of(&self, declaration: &Declaration) -> Option<Variable<'a>> {
        let statement = self.statement_of(declaration);
        statement
            .form
            .variables()
            .iter()
            .copied()
            .find(|found| self.span(found.name) == declaration.span)
    }

    /// The declarations and uses of `names`, and if there are any, the ranges of labels.
    ///
    /// Whatever is asked for, it also has parenthesized `$` names, the symbols and variables in
    /// initializers, and in debug data all that is subtracted and every word that is no label.
    pub fn uses_of(&self, names: &[NameId]) -> Uses {
        let Some(other) = self.scanned.rescanned_for(names) else {
            return uses::uses_of(&self.scanned.index, names);
        };
        // Both list the same names in the same order, though under other ids.
        let pairs = self.names().zip(other.names.listed()).map(|((own, _), (id, _))| (own, id));
        let (there, back): (HashMap<_, _>, HashMap<_, _>) =
            pairs.map(|(own, id)| ((own, id), (id, own))).unzip();
        let mut uses =
            uses::uses_of(&other, &names.iter().map(|own| there[own]).collect::<Vec<_>>());
        for found in uses.parts.iter_mut().flatten() {
            found.name = found.name.map(|id| back[&id]);
        }
        uses
    }

    /// The one of [`Module::functions`] that `span` lies in.
    pub fn function_around(&self, span: Span) -> Option<Span> {
        self.scanned.index.chunks.iter().find_map(|chunk| span.around(&chunk.functions))
    }

    /// All that is or could be a name in `function`, which is one of [`Module::functions`].
    pub fn words_in(&self, function: Span) -> Vec<Word> {
        uses::words(&scan_part(self.text(), function))
    }
}

impl<'a> Index<NameId> for Module<'a> {
    type Output = Name<'a>;

    fn index(&self, id: NameId) -> &Name<'a> {
        &self.scanned.index.names[id]
    }
}

/// The text from its first token on. That token is `.version` in a PTX module.
pub fn first_token(text: &[u8]) -> &[u8] {
    token::skip_trivia(text.strip_prefix(BOM).unwrap_or(text))
}
