//! Compares valid PTX up to renaming. It shares no logic with the lexer, so it can judge it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"//[^\n]*|/\*.*?\*/",
        r#""[^"]*""#,
        r"\.source_begin\b.*?\n[ \t]*\.source_end[ \t]*\n",
        r"\.[\w$]*(?:::\w+)*",
        // A number ends where its digits do, even if a name touches it.
        r"0[xX][[:xdigit:]]+U?|0[fF][[:xdigit:]]{8}|0[dD][[:xdigit:]]{16}|0[bB][01]+U?",
        r"\d+(?:[eE][+-]?\d+|U)?",
        r"[A-Za-z][\w$]*|[_$%][\w$]+",
        r"\S",
    ];
    Regex::new(&format!("(?s-u){}", kinds.join("|"))).expect("it is valid")
});

/// Where the tokens of `ptx` are, without comments. Embedded source text is one token.
pub fn tokens(ptx: &[u8]) -> Vec<Range<usize>> {
    let found = TOKEN.find_iter(ptx);
    let code = found.filter(|token| !matches!(token.as_bytes(), [b'/', b'/' | b'*', ..]));
    code.map(|token| token.range()).collect()
}

/// Whether one of [`tokens`] is an identifier.
pub fn is_identifier(token: &[u8]) -> bool {
    matches!(token, [b'A'..=b'Z' | b'a'..=b'z', ..] | [b'_' | b'$' | b'%', _, ..])
}

/// The tokens of `ptx` without comments, and with each name as the number of its first appearance.
pub fn canonical(ptx: &[u8]) -> Vec<String> {
    let mut numbers: HashMap<&[u8], usize> = HashMap::new();
    let spell = |span: Range<usize>| {
        let is_opcode = matches!(ptx[span.end..], [b'.', b'a'..=b'z', b'a'..=b'z', ..]);
        let token = &ptx[span];
        if is_opcode || !is_identifier(token) {
            return String::from_utf8_lossy(token).into_owned();
        }
        let next = numbers.len();
        format!("#{}", numbers.entry(token).or_insert(next))
    };
    tokens(ptx).into_iter().map(spell).collect()
}

/// Panics unless `repaired` is `twin` with a one-to-one renaming, comments and spacing aside.
pub fn assert_same(repaired: &[u8], twin: &[u8], what: &str) {
    let (one, other) = (canonical(repaired), canonical(twin));
    let same = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let around =
        |tokens: &[String]| tokens[same.saturating_sub(12)..tokens.len().min(same + 4)].join(" ");
    assert!(
        one == other,
        "{what}: `{}` is not `{}` in\n{}",
        around(&one),
        around(&other),
        String::from_utf8_lossy(repaired)
    );
}
