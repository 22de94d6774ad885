//! The assembly text in a module. llc copies it into the PTX, so a name in it does not follow a rename.

use std::borrow::Cow;

use bstr::ByteSlice;
use foldhash::HashSet;
use memchr::memmem;
use ptxfix_lex::ir::{self, Module};
use ptxfix_lex::{Span, Symbol, spelling};

use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::naming::llvm_spelling;
use crate::ptx::generated::split_parameter;

#[derive(Default)]
pub(super) struct Assembly<'a> {
    /// Each different text, with its first place.
    texts: Vec<(Span, Cow<'a, [u8]>)>,
    words: HashSet<Vec<u8>>,
}

impl<'a> Assembly<'a> {
    pub(super) fn of(text: &'a [u8], module: &Module) -> Assembly<'a> {
        let (mut seen, mut texts) = (HashSet::default(), Vec::new());
        for &span in module.assembly.iter().filter(|span| seen.insert(&text[span.range()])) {
            let written = ir::name_in(&text[span.range()]);
            // Inline assembly writes `$` as `$$`.
            if written.contains_str("$$") {
                texts.push((span, written.replace("$$", "$").into()));
            }
            texts.push((span, written));
        }
        let words = texts.iter().flat_map(|(_, text)| words(text));
        let words = words.flat_map(|word| [word, function_of(word)]).map(<[u8]>::to_vec).collect();
        Assembly { texts, words }
    }

    pub(super) fn has_word(&self, word: &[u8]) -> bool {
        self.words.contains(word)
    }

    /// Refuses to make `old` into `new` if the text has the name that llc would have printed.
    pub(super) fn refusal(&self, old: &[u8], new: &str, symbol: Symbol) -> Option<Refusal> {
        if self.texts.is_empty() {
            return None;
        }
        let cleaned = Some(llvm_spelling(old)).filter(|name| !symbol.is_linkable() && name != new);
        let span = self.mention(old).or_else(|| self.mention(cleaned?.as_bytes()))?;
        let old = Printable(old);
        let message = format!("this assembly text mentions `{old}`, which is to become `{new}`");
        let help = format!("pass the symbol as an operand, or rename `{old}` in the source");
        Some(Refusal::new(RefusalKind::Ambiguous, span, message, help))
    }

    /// Refuses a name of the user's choice that the text has, perhaps for a register of its own.
    pub(super) fn refusal_of_choice(&self, old: &[u8], new: &str) -> Option<Refusal> {
        self.mention(new.as_bytes()).map(|span| Refusal::taken(span, old, new))
    }

    /// The first text that has `name`, or a parameter of it, other than as part of a longer word.
    fn mention(&self, name: &[u8]) -> Option<Span> {
        if name.is_empty() || !words(name).all(|word| self.has_word(word)) {
            return None;
        }
        let joins = |one: Option<&u8>, other: Option<&u8>| {
            one.zip(other).is_some_and(|(&one, &other)| is_in_word(one) && is_in_word(other))
        };
        let finder = memmem::Finder::new(name);
        let is_in = |text: &[u8]| {
            finder.find_iter(text).any(|start| {
                let (before, after) = (&text[..start], &text[start + name.len()..]);
                let tail = after.split(|&byte| !is_in_word(byte)).next().unwrap_or_default();
                !joins(before.last(), name.first())
                    && !joins(name.last(), function_of(tail).first())
            })
        };
        self.texts.iter().find(|(_, text)| is_in(text)).map(|&(span, _)| span)
    }
}

fn is_in_word(byte: u8) -> bool {
    spelling::is_name_byte(byte) || byte == b'.' || byte == b'%' || !byte.is_ascii()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_in_word(byte)).filter(|word| !word.is_empty())
}

/// The `f` of `f_param_0`. Any other word stays whole.
fn function_of(word: &[u8]) -> &[u8] {
    split_parameter(word).map_or(word, |(function, _)| function)
}
