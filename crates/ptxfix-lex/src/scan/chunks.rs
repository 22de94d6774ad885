//! Cuts a module into chunks, scans them side by side, and makes good any wrong cut.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Hints;
use super::fast::Coverage;
use super::scanner::Scanner;
use crate::grammar::token;
use crate::index::Index;
use crate::parallel;
use crate::span::Span;

/// Chunks pay even on one thread, as their tables stay in the cache.
const MAX_CHUNK_LEN: usize = 4 << 20;

/// Less than this is scanned before a second thread has woken.
const MIN_CHUNK_LEN: usize = 512 << 10;

/// Several chunks for each thread even out their different costs.
const CHUNKS_PER_THREAD: usize = 32;

/// How many statements to try before giving up a cut, which then lies in one huge function.
const CUT_ATTEMPTS: usize = 20_000;

pub(crate) fn scan_all<'a>(text: &'a [u8], hints: &Hints, coverage: &Coverage) -> Index<'a> {
    let step = chunk_len(text.len());
    let guesses = parallel::map((step..text.len()).step_by(step), |from| {
        guess_cut(text, from, text.len().min(from + step))
    });
    let cuts: Vec<usize> =
        [0].into_iter().chain(guesses.into_iter().flatten()).chain([text.len()]).collect();
    // An unclosed comment takes a scanner past later chunks, each of which could run as far again.
    let overrun = AtomicUsize::new(0);
    let scans = parallel::map(cuts.windows(2), |pair| {
        let (start, end) = (pair[0], pair[1]);
        let mut scanner = Scanner::new(text, start, hints, coverage);
        if end > overrun.load(Relaxed) {
            scanner.run_until(end);
        }
        if scanner.position > end + step {
            overrun.fetch_max(scanner.position, Relaxed);
        }
        (start, end, scanner)
    });

    let mut confirmed: Vec<Scanner> = Vec::new();
    for (start, end, scanner) in scans {
        // After a wrong guess, the scanner before it carries on.
        if confirmed.last().is_none_or(|previous| previous.is_at_module_level(start)) {
            confirmed.push(scanner);
        }
        if let Some(scanner) = confirmed.last_mut() {
            scanner.run_until(end);
        }
    }
    Index::join(text, parallel::map(confirmed, Scanner::finish))
}

/// Scans the module-level statements in `part`, and skips nothing.
pub(crate) fn scan_part(text: &[u8], part: Span) -> Index<'_> {
    let (hints, coverage) = (Hints::default(), Coverage::everything());
    let mut scanner = Scanner::new(text, part.start as usize, &hints, &coverage);
    scanner.run_until(part.end as usize);
    Index::join(text, vec![scanner.finish()])
}

fn chunk_len(text_len: usize) -> usize {
    #[cfg(feature = "testing")]
    if let Some(len) = super::testing::STRATEGY.get().chunk_len {
        return len;
    }
    match parallel::threads() {
        1 => MAX_CHUNK_LEN,
        threads => (text_len / (CHUNKS_PER_THREAD * threads)).clamp(MIN_CHUNK_LEN, MAX_CHUNK_LEN),
    }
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
