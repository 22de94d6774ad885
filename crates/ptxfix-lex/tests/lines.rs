//! Lines and columns, against counting byte by byte.

use ptxfix_lex::testing::Strategy;
use ptxfix_lex::{BOM, Hints, Lines, Module, Position};

#[test]
fn every_offset_has_its_line_and_column() {
    let line = |len: usize| format!("{:len$}\n", ".global .u32 a;");
    let body: String = [1023, 1023, 20, 5000, 0, 1007, 1024, 2047, 16].map(line).concat();
    for mark in [&b""[..], BOM] {
        for body in [body.as_str(), body.trim_end(), &body.replace('\n', " "), ""] {
            let text = [mark, body.as_bytes()].concat();
            let scanned = [None, Some(700), Some(3000)].map(|chunk_len| {
                Strategy { chunk_len, ..Strategy::default() }
                    .run(|| Module::scan(&text, &Hints::default()).lines())
            });
            for lines in scanned.into_iter().chain([Lines::uncounted(&text)]) {
                let mut expected = Position { line: 1, column: 1 };
                for offset in 0..=text.len() {
                    assert_eq!(lines.position(offset), expected, "at {offset}");
                    match text.get(offset) {
                        Some(b'\n') => expected = Position { line: expected.line + 1, column: 1 },
                        _ => expected.column += usize::from(offset >= mark.len()),
                    }
                }
            }
        }
    }
}
