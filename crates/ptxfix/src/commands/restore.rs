//! `ptxfix restore`: turns new names in a log back into the old ones.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use foldhash::HashMap;
use ptxfix_rewrite::{Map, Printable};

use super::word::is_word_byte;
use crate::report::Reporter;
use crate::status::Status;

const ESCAPE: u8 = 0x1B;

pub(crate) fn run(maps: &[PathBuf], reporter: &Reporter) -> Result<Status> {
    let mut candidates: HashMap<Vec<u8>, BTreeSet<Vec<u8>>> = HashMap::default();
    for path in maps {
        let read = || anyhow::Ok(Map::parse(&fs::read(path)?)?);
        for entry in read().with_context(|| format!("--map {}", path.display()))?.entries {
            candidates
                .entry(entry.new.clone().into_bytes())
                .or_default()
                .insert(entry.old().to_vec());
        }
    }
    let is_terminal = io::stdout().is_terminal();
    let mut unclear = BTreeSet::new();
    let mut old_names = HashMap::default();
    for (new, mut olds) in candidates {
        if let Some(old) = olds.pop_first().filter(|_| olds.is_empty()) {
            let shown = if is_terminal { Printable(&old).to_string().into_bytes() } else { old };
            old_names.insert(new, shown);
        } else {
            unclear.insert(new);
        }
    }
    for new in unclear {
        reporter.say(format_args!(
            "warning: `{}` stands for several old names, so it is left as it is",
            Printable(&new)
        ));
    }
    Restorer::new(old_names)
        .copy(BufReader::with_capacity(256 << 10, io::stdin()), io::stdout().lock())?;
    Ok(Status::Done)
}

struct Restorer {
    old_names: HashMap<Vec<u8>, Vec<u8>>,
    /// Whether some new name has this length, which spares most words the look-up.
    is_name_len: Vec<bool>,
}

/// What one read leaves for the next.
#[derive(Default)]
struct ReadState {
    /// A word that may go on.
    pending: Vec<u8>,
    /// The word in progress is longer than any name, and has been passed on so far.
    in_long_word: bool,
    /// A colour code is in progress, whose last letter is no part of the next word.
    in_escape: bool,
}

impl Restorer {
    fn new(old_names: HashMap<Vec<u8>, Vec<u8>>) -> Restorer {
        let mut is_name_len =
            vec![false; old_names.keys().map(Vec::len).max().map_or(0, |len| len + 1)];
        old_names.keys().for_each(|name| is_name_len[name.len()] = true);
        Restorer { old_names, is_name_len }
    }

    /// Passes on what has arrived at once, all but a word that may go on.
    fn copy(&self, mut reader: impl BufRead, mut writer: impl Write) -> io::Result<()> {
        let (mut state, mut restored) = (ReadState::default(), Vec::new());
        loop {
            let block = reader.fill_buf()?;
            let len = block.len();
            let mut start = 0;
            for end in memchr::memchr_iter(ESCAPE, block).map(|at| at + 1).chain([len]) {
                self.feed(&block[start..end], &mut state, &mut restored);
                start = end;
            }
            if len == 0 {
                self.restore(&state.pending, &mut restored);
            }
            writer.write_all(&restored)?;
            writer.flush()?;
            if len == 0 {
                return Ok(());
            }
            restored.clear();
            reader.consume(len);
        }
    }

    /// Only the last byte of `text` can be an [`ESCAPE`].
    fn feed(&self, text: &[u8], state: &mut ReadState, restored: &mut Vec<u8>) {
        let mut passed = 0;
        if state.in_escape {
            let last = text.iter().position(|byte| !matches!(byte, b' '..=b'?' | b'['));
            (passed, state.in_escape) = (last.map_or(text.len(), |at| at + 1), last.is_none());
        } else if state.in_long_word {
            passed = text.iter().take_while(|byte| is_word_byte(byte)).count();
            state.in_long_word = passed == text.len();
        }
        state.in_escape |= text.ends_with(&[ESCAPE]);
        restored.extend_from_slice(&text[..passed]);

        let pending = &mut state.pending;
        pending.extend_from_slice(&text[passed..]);
        let open_word = pending.iter().rev().take_while(|byte| is_word_byte(byte)).count();
        let is_too_long = open_word > self.is_name_len.len();
        state.in_long_word |= is_too_long;
        let done = pending.len() - if is_too_long { 0 } else { open_word };
        self.restore(&pending[..done], restored);
        pending.drain(..done);
    }

    fn restore(&self, text: &[u8], restored: &mut Vec<u8>) {
        let (mut copied, mut start) = (0, 0);
        for word in text.split(|byte| !is_word_byte(byte)) {
            if self.is_name_len.get(word.len()) == Some(&true)
                && let Some(old) = self.old_names.get(word)
            {
                restored.extend_from_slice(&text[copied..start]);
                restored.extend_from_slice(old);
                copied = start + word.len();
            }
            start += word.len() + 1;
        }
        restored.extend_from_slice(&text[copied..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_are_restored_however_the_input_arrives() {
        let restorer = Restorer::new(HashMap::from_iter([(b"a_b".to_vec(), b"a.b".to_vec())]));
        // `@` is the name where it is restored.
        let marked = "@ '@' xa_b a_b1 .text.@ loooooooooooonga_b a_b$ \u{2018}@\u{2019} 1ma_b \
            \x1B[01;31m\x1B[K@\x1B[m@ loooooooooooong\x1B[0m@\r\n@";
        let (log, expected) = (marked.replace('@', "a_b"), marked.replace('@', "a.b"));
        for capacity in 1..=log.len() {
            let mut restored = Vec::new();
            restorer
                .copy(BufReader::with_capacity(capacity, log.as_bytes()), &mut restored)
                .unwrap();
            assert_eq!(String::from_utf8(restored).unwrap(), expected, "in reads of {capacity}");
        }
    }
}
