//! The scan of a whole module: cut it into chunks, scan each, and join the results.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::chunk::Chunk;
use crate::scan::Scanner;
use crate::search::Search;
use crate::{
    BOM, Directive, Key, Lines, MAX_TEXT_LEN, NameId, Names, Occurrence, Reading, Span, Workers,
    token,
};

/// How many statements to try before giving up a cut, which then lies in one huge function.
const CUT_ATTEMPTS: usize = 20_000;

/// The declarations and directives of a module.
#[derive(Debug)]
pub struct Outline<'a> {
    /// The text that was scanned.
    pub text: &'a [u8],
    /// Every declared name, less those that the [`Reading`] leaves out.
    pub names: Names<'a>,
    /// The directives, each kind in the order of the text.
    pub directives: Vec<Directive>,
    /// Where its lines are.
    pub lines: Lines<'a>,
    /// The offset of the first NUL byte.
    pub first_nul: Option<usize>,
    chunks: Vec<Chunk>,
}

impl<'a> Outline<'a> {
    /// Scans `text`, up to [`MAX_TEXT_LEN`] bytes of it.
    pub fn scan(text: &'a [u8], reading: Reading, workers: &impl Workers) -> Outline<'a> {
        let text = &text[..text.len().min(MAX_TEXT_LEN)];
        let scanned = scan_chunks(text, reading, workers);
        let mut names = Names::with_capacity(scanned.iter().map(|(_, own)| own.count()).sum());
        let (mut chunks, mut directives) = (Vec::new(), Vec::new());
        for (mut chunk, own_names) in scanned {
            let ids = names.merge(own_names);
            for declaration in &mut chunk.declarations {
                declaration.name = ids[declaration.name.index()];
            }
            directives.append(&mut chunk.directives);
            chunks.push(chunk);
        }
        let first_nul = chunks.iter().find_map(|chunk| chunk.first_nul);
        let lines = Lines::new(text, chunks.iter().flat_map(|chunk| &chunk.line_feeds).copied());
        Outline { text, names, directives, lines, first_nul, chunks }
    }

    /// Finds the declarations and uses of the `watched` names, as one sorted list for each chunk.
    ///
    /// Whatever is watched, it also reports parenthesized names, and in debug data subtractions,
    /// symbols, variables and undeclared words. If any name is watched, undeclared words in code and
    /// ranges of labels come too.
    pub fn search(
        &self,
        watched: impl IntoIterator<Item = NameId>,
        workers: &impl Workers,
    ) -> Vec<Vec<Occurrence>> {
        let search = Search::new(self.text, &self.names, watched);
        workers.map(self.chunks.iter().collect(), |chunk| search.in_chunk(chunk))
    }

    /// Whether `test` holds for any parameter that [`Reading::Quick`] has set aside.
    pub fn any_set_aside(&self, workers: &impl Workers, test: impl Fn(Key) -> bool + Sync) -> bool {
        let key = |&(span, hash): &(Span, u32)| Key {
            spelling: self.text_at(span),
            hash,
            is_range: false,
        };
        workers
            .map(self.chunks.iter().collect(), |chunk| chunk.set_aside.iter().map(key).any(&test))
            .contains(&true)
    }

    /// Where code sees the inner name that is declared at `declaration`. It may not be a label.
    pub fn scope_of(&self, declaration: Span) -> Span {
        let chunk =
            &self.chunks[self.chunks.partition_point(|chunk| chunk.start <= declaration.start) - 1];
        let after =
            chunk.declarations.partition_point(|found| found.visible.start <= declaration.start);
        chunk.declarations[..after].last().map_or(declaration, |found| found.visible)
    }

    /// Frees what only [`Outline::search`] and the two methods above need, which is most of it.
    pub fn forget_scopes(&mut self) {
        self.chunks = Vec::new();
    }

    /// The text at `span`.
    pub fn text_at(&self, span: Span) -> &'a [u8] {
        &self.text[span.range()]
    }

    /// The size of an address, in bits.
    pub fn address_size(&self) -> u32 {
        let declared = self.directives.iter().find_map(|directive| match directive {
            Directive::AddressSize(bits) => Some(*bits),
            _ => None,
        });
        declared.unwrap_or(32)
    }
}

/// The text from its first token on. That token is `.version` in a PTX module.
pub fn first_token(text: &[u8]) -> &[u8] {
    token::skip_trivia(text.strip_prefix(BOM).unwrap_or(text))
}

fn scan_chunks<'a>(
    text: &'a [u8],
    reading: Reading,
    workers: &impl Workers,
) -> Vec<(Chunk, Names<'a>)> {
    let step = text.len().div_ceil(workers.chunk_count(text.len()).max(1)).max(1);
    let targets: Vec<usize> = (step..text.len()).step_by(step).collect();
    let guesses = workers.map(targets, |from| guess_cut(text, from, text.len().min(from + step)));
    let cuts: Vec<usize> =
        [0].into_iter().chain(guesses.into_iter().flatten()).chain([text.len()]).collect();
    let bounds: Vec<(usize, usize)> = cuts.windows(2).map(|pair| (pair[0], pair[1])).collect();
    // An unclosed comment takes a scanner past later chunks, each of which could run as far again.
    let overrun = AtomicUsize::new(0);
    let scans = workers.map(bounds, |(start, end)| {
        let mut scanner = Scanner::new(text, start, reading);
        if end > overrun.load(Relaxed) {
            scanner.run_until(end);
        }
        if scanner.position() > end + step {
            overrun.fetch_max(scanner.position(), Relaxed);
        }
        (start, end, scanner)
    });

    let mut confirmed: Vec<Scanner> = Vec::new();
    for (start, end, scanner) in scans {
        // After a wrong guess, the scanner before it carries on.
        if confirmed.last().is_none_or(|previous| previous.is_at_top_level(start)) {
            confirmed.push(scanner);
        }
        if let Some(scanner) = confirmed.last_mut() {
            scanner.run_until(end);
        }
    }
    workers.map(confirmed, Scanner::finish)
}

/// Guesses at an offset in `from + 1..to` where one module-level statement has just ended.
fn guess_cut(text: &[u8], from: usize, to: usize) -> Option<usize> {
    let window = &text[..text.len().min(to + 256)];
    let mut floor = 0;
    memchr::memchr2_iter(b'}', b';', &text[from..to - 1])
        .map(|at| from + at + 1)
        .take(CUT_ATTEMPTS)
        .find(|&cut| {
            // One long comment can hold many attempts.
            if cut < floor {
                return false;
            }
            let next = token::skip_trivia(&window[cut..]);
            floor = window.len() - next.len();
            token::starts_module_statement(next)
        })
}
