//! Tells a declaration from a reference by the words beside the name, and says what it declares.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::u32 as number;
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, preceded};

use super::token::{is_name_byte, skip_trivia, trivia, word};
use crate::grammar::token::Parsed;
use crate::syntax::{Linkage, Space};
use crate::{Kind, Symbol};

/// What a name declares, if anything. `before` is the code since the last global, in the pieces
/// that strings and comments leave of it.
pub(super) fn of(before: &[&[u8]], after: &[u8]) -> Option<Symbol> {
    match skip_trivia(after) {
        [b'=', rest @ ..] => Some(variable_or_alias(rest)),
        [b'(', ..] => function(before),
        _ => None,
    }
}

/// The words of `code`, last first. A sigil or a label's colon stays on, so `%call` is no keyword.
pub(super) fn words_backwards(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_in_word = |byte: u8| is_name_byte(byte) || b"%!#:".contains(&byte);
    code.rsplit(move |&byte| !is_in_word(byte)).filter(|word| !word.is_empty())
}

/// Reads `define weak ptx_kernel void` backwards from the name.
fn function(before: &[&[u8]]) -> Option<Symbol> {
    let mut symbol = Symbol { kind: Kind::Function, linkage: Linkage::Visible, is_defined: true };
    let mut next: &[u8] = b"";
    for word in before.iter().rev().flat_map(|code| words_backwards(code)) {
        match (word, std::mem::replace(&mut next, word)) {
            (b"define", _) => return Some(symbol),
            (b"declare", _) => {
                return Some(Symbol { linkage: Linkage::Extern, is_defined: false, ..symbol });
            }
            (b"call" | b"invoke" | b"callbr", _) => break,
            (b"ptx_kernel" | b"cc71", _) | (b"cc", b"71") => symbol.kind = Kind::Kernel,
            _ => symbol.linkage = linkage(word).unwrap_or(symbol.linkage),
        }
    }
    None
}

/// Reads `internal addrspace(3) global` forwards from the `=`.
fn variable_or_alias(mut input: &[u8]) -> Symbol {
    let (mut kind, mut found) = (Kind::Variable(Space::Global), Linkage::Visible);
    while let Ok((rest, keyword)) = preceded(trivia, word).parse(input) {
        let (rest, number) = opt(argument).parse(rest).unwrap_or((rest, None));
        match (keyword, number.flatten()) {
            (b"global" | b"constant", _) => break,
            // PTX has aliases of functions only.
            (b"alias" | b"ifunc", _) => {
                kind = Kind::Function;
                break;
            }
            (b"addrspace", Some(3)) => kind = Kind::Variable(Space::Shared),
            (b"addrspace", Some(4)) => kind = Kind::Variable(Space::Const),
            (b"addrspace", Some(5)) => kind = Kind::Variable(Space::Local),
            _ => found = linkage(keyword).unwrap_or(found),
        }
        input = rest;
    }
    Symbol { kind, linkage: found, is_defined: found != Linkage::Extern }
}

/// `(3)` or `(localexec)`, and the number if it is one.
fn argument(input: &[u8]) -> Parsed<'_, Option<u32>> {
    let value = (opt(number), recognize(opt(word))).map(|(number, _)| number);
    delimited((trivia, tag("("), trivia), value, (trivia, tag(")"))).parse(input)
}

/// The directive that llc prints for a linkage.
fn linkage(keyword: &[u8]) -> Option<Linkage> {
    match keyword {
        b"private" | b"internal" => Some(Linkage::Private),
        b"external" | b"extern_weak" | b"available_externally" => Some(Linkage::Extern),
        b"weak" | b"weak_odr" | b"linkonce" | b"linkonce_odr" => Some(Linkage::Weak),
        b"common" => Some(Linkage::Common),
        _ => None,
    }
}
