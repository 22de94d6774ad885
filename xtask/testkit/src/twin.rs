//! Compares valid PTX up to renaming. It shares no logic with the lexer, so it can judge it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::bytes::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s-u)//[^\n]*|/\*.*?\*/|"[^"]*"|[.0-9][\w$]*(?:::\w+)?|(?<name>[A-Za-z][\w$]*|[_$%][\w$]+)(?<opcode>\.[a-z]{2})?|\S"#).expect("it is valid")
});

/// The tokens of `ptx` without comments, and with each name as the number of its first appearance.
pub fn canonical(ptx: &[u8]) -> Vec<String> {
    let mut numbers: HashMap<&[u8], usize> = HashMap::new();
    let tokens =
        TOKEN.captures_iter(ptx).filter(|token| !matches!(&token[0], [b'/', b'/' | b'*', ..]));
    let spell = |token: regex::bytes::Captures<'_>| match token
        .name("name")
        .filter(|_| token.name("opcode").is_none())
    {
        Some(name) => {
            let next = numbers.len();
            format!("#{}", numbers.entry(&ptx[name.range()]).or_insert(next))
        }
        None => String::from_utf8_lossy(&token[0]).into_owned(),
    };
    tokens.map(spell).collect()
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
