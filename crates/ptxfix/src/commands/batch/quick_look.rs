//! Keyword searches that spare most batches a second plan of each file.
//!
//! They may find too much, but never too little. Only the library decides what a module defines.

use memchr::memmem;

use crate::commands::word::is_word_byte;

/// The keywords of linkable definitions, longest first.
const LINKABLE: [&str; 3] = [".visible", ".common", ".weak"];

/// The text from each keyword of a linkable definition to the next `;`. It has all such names, and more.
fn linkable_statements(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    LINKABLE.into_iter().flat_map(move |keyword| {
        let (finder, mut rest) = (memmem::Finder::new(keyword), text);
        std::iter::from_fn(move || {
            let start = &rest[finder.find(rest)?..];
            let statement;
            (statement, rest) = start.split_at(memchr::memchr(b';', start).unwrap_or(start.len()));
            Some(statement)
        })
    })
}

/// The words of those statements.
pub(super) fn linkable_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    linkable_statements(text).flat_map(|statement| statement.split(|byte| !is_word_byte(byte)))
}

/// Cuts a block of a text down to what the two tests below need to know of it in the next block: that
/// a linkable statement goes on, and the bytes that may start a keyword.
pub(super) fn keep_open_statement(block: &mut Vec<u8>) {
    let open = &block[memchr::memrchr(b';', block).map_or(0, |at| at + 1)..];
    let keyword = if linkable_statements(open).next().is_some() { LINKABLE[0] } else { "" };
    let kept_len = open.len().min(LINKABLE[0].len());
    block.splice(..block.len() - kept_len, keyword.bytes());
}

/// Whether `text` may define a name that the `escape` scheme gives. Each of those has a `$`.
pub(super) fn may_have_escaped_name(text: &[u8]) -> bool {
    linkable_statements(text).filter(|statement| statement.contains(&b'$')).any(|statement| {
        let words = || statement.split_inclusive(|byte| !is_word_byte(byte));
        // What follows a bracket is not defined there, as in clang's `{generic(_$_str)}`.
        words().zip(words().skip(1)).any(|(before, word)| {
            word.contains(&b'$') && !matches!(before.last(), Some(b'(' | b'{'))
        })
    })
}

/// Whether `text` may have a definition that gives way to another module's.
pub(super) fn may_have_weak_symbol(text: &[u8]) -> bool {
    [".weak", ".common"].iter().any(|keyword| memmem::find(text, keyword.as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_an_initializer_is_no_definition() {
        assert!(!may_have_escaped_name(b".visible .global .u64 t[1] = {generic(_$_str)};"));
        assert!(may_have_escaped_name(b".visible .global .u64 t[1] = {generic(_$_str)},a$b;"));
    }

    #[test]
    fn blocks_of_any_length_give_the_answer_of_the_whole() {
        for text in [
            "a; .visible .global .u32 table[2] = {1, 2}, b$c;",
            "a$b; .weak .func (.param .b32 r) f$g",
            ".common .global .u32 a; .global .u32 b$c;",
            ".visible .func f(); .func a$b() { ret; }",
        ] {
            for test in [may_have_escaped_name, may_have_weak_symbol] {
                for len in 1..text.len() {
                    let mut block = Vec::new();
                    let passes = text.as_bytes().chunks(len).any(|more| {
                        keep_open_statement(&mut block);
                        block.extend_from_slice(more);
                        test(&block)
                    });
                    assert_eq!(passes, test(text.as_bytes()), "{text} in blocks of {len}");
                }
            }
        }
    }
}
