//! Gives the names of a valid module illegal spellings. It shares no logic with the lexer.

use std::collections::HashSet;

use testkit::twin;

/// One kind of illegal name.
pub struct Spoiler {
    /// The new spelling, where `*` stands for the old one.
    pub pattern: &'static str,
    /// Whether such a name can have a second reading, so that a refusal is no fault.
    pub may_be_ambiguous: bool,
}

pub const SPOILERS: [Spoiler; 9] = [
    Spoiler { pattern: "*.llvm.77", may_be_ambiguous: false },
    Spoiler { pattern: "σ*", may_be_ambiguous: false },
    Spoiler { pattern: ".*", may_be_ambiguous: true },
    Spoiler { pattern: ".global.*.", may_be_ambiguous: true },
    Spoiler { pattern: "*.x", may_be_ambiguous: true },
    Spoiler { pattern: "9*", may_be_ambiguous: true },
    Spoiler { pattern: "*@V1", may_be_ambiguous: true },
    Spoiler { pattern: "*-str", may_be_ambiguous: true },
    Spoiler { pattern: "\"* b\"", may_be_ambiguous: true },
];

/// The pattern for the prefix of a range, which cannot end in a digit or a quote.
const RANGE_PATTERN: &str = "*.part_";

/// Words that can stand where a name does.
const KEYWORDS: [&str; 8] = ["WARP_SZ", "bra", "brkpt", "call", "exit", "pmevent", "ret", "trap"];

impl Spoiler {
    pub fn apply(&self, valid: &[u8]) -> Vec<u8> {
        let Names { singles, prefixes } = Names::of(valid);
        let (mut spoiled, mut copied) = (Vec::new(), 0);
        for span in twin::tokens(valid) {
            let token = &valid[span.clone()];
            let (pattern, name) = match prefix(token) {
                prefix if prefixes.contains(prefix) => (RANGE_PATTERN, prefix),
                _ if singles.contains(token) => (self.pattern, token),
                _ => continue,
            };
            spoiled.extend(&valid[copied..span.start]);
            // In `.b32%r`, only the `%` keeps the two apart.
            if spoiled.last().is_some_and(u8::is_ascii_alphanumeric) {
                spoiled.push(b' ');
            }
            let (before, after) = pattern.split_once('*').expect("a pattern has a star");
            // The `%` of a register stays in front.
            let (percent, stem) = name.split_at(usize::from(name[0] == b'%'));
            spoiled.extend([percent, before.as_bytes(), stem, after.as_bytes()].concat());
            copied = span.start + name.len();
        }
        [&spoiled, &valid[copied..]].concat()
    }
}

/// The names that surely are a module's own, and not words of PTX.
struct Names<'a> {
    singles: HashSet<&'a [u8]>,
    /// Those of ranges.
    prefixes: HashSet<&'a [u8]>,
}

impl<'a> Names<'a> {
    fn of(valid: &'a [u8]) -> Self {
        let mut names = Names { singles: HashSet::new(), prefixes: HashSet::new() };
        let mut kept: Vec<&[u8]> = KEYWORDS.map(str::as_bytes).into();
        // Debug data can refer to what is declared nowhere.
        let mut is_in_data = false;
        let mut tokens = twin::tokens(valid);
        tokens.push(valid.len()..valid.len());
        for spans in tokens.windows(4) {
            let [before, token, after, later] = [0, 1, 2, 3].map(|at| &valid[spans[at].clone()]);
            let has_modifier = is_dotted(after) && (!is_selector(after) || is_dotted(later));
            match token {
                b".section" | b"DWARF" => is_in_data = true,
                b"}" => is_in_data = false,
                _ if !twin::is_identifier(token) => {}
                // An opcode.
                _ if has_modifier && !is_dotted(before) && before != b")" => kept.push(token),
                // Its end would not show once it had a dot of its own.
                _ if has_modifier && spans[1].end == spans[2].start => kept.push(token),
                _ if after == b"<" => _ = names.prefixes.insert(token),
                _ if after == b":" || (!is_in_data && is_own(before, token, after)) => {
                    names.singles.insert(token);
                }
                _ => {}
            }
        }
        for name in kept {
            names.singles.remove(name);
            names.prefixes.remove(prefix(name));
        }
        names
    }
}

/// Whether `name` is declared here, or stands where only a declared name can.
fn is_own(before: &[u8], name: &[u8], after: &[u8]) -> bool {
    match before {
        b".target" => false,
        b")" => !is_dotted(after),
        // A special register can be an operand too.
        b"," => name[0] != b'%' && matches!(after, b"," | b";" | b"[") && !name.starts_with(b"sm_"),
        // A parameter after `.ptr .align 8`.
        [b'0'..=b'9', ..] => matches!(after, b"," | b")"),
        _ => is_dotted(before),
    }
}

fn is_dotted(token: &[u8]) -> bool {
    matches!(token, [b'.', b'A'..=b'Z' | b'a'..=b'z', ..])
}

/// Whether `token` picks an element of a vector, or a part of a register. `.b8`, `.b16`, `.b32` and
/// `.b64` are types.
fn is_selector(token: &[u8]) -> bool {
    matches!(token, [_, letter] if b"xyzwrgba".contains(letter))
        || matches!(token, [_, b'h', b'0'..=b'3', ..] | [_, b'b', b'0'..=b'3'])
        || matches!(token, [_, b'b', b'0'..=b'7', _, _, _])
}

/// `name` without its final digits.
fn prefix(name: &[u8]) -> &[u8] {
    &name[..name.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_names_of_the_module_are_spoiled() {
        let valid = ".target sm_75 .global .u32 a, b; .func f() { .reg.b32%r<2>; // a
            L: mov.u32 %r1, %tid.x; bra L; } .section .s { .b64 a .b64 none }";
        let spoiled = ".target sm_75 .global .u32 σa, σb; .func σf() { .reg.b32 %r.part_<2>; // a
            σL: mov.u32 %r.part_1, %tid.x; bra σL; } .section .s { .b64 σa .b64 none }";
        assert_eq!(super::SPOILERS[1].apply(valid.as_bytes()), spoiled.as_bytes());
    }

    #[test]
    fn a_name_that_is_also_an_opcode_stays() {
        for opcode in ["shf.r.wrap.b32", "shf .l.wrap.b32"] {
            let valid = format!(".entry shf() {{ {opcode}; }}");
            assert_eq!(super::SPOILERS[1].apply(valid.as_bytes()), valid.as_bytes());
        }
    }
}
