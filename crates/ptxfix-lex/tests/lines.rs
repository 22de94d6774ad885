//! Lines and columns, against counting byte by byte.

use ptxfix_lex::{BOM, Lines, Outline, Position, Reading};
use testkit::oracle::Chunks;

#[test]
fn every_offset_has_its_line_and_column() {
    let line = |len: usize| format!("{:len$}\n", ".global .u32 a;");
    let body: String = [1023, 1023, 20, 5000, 0, 1007, 1024, 2047, 16].map(line).concat();
    for mark in [&b""[..], BOM] {
        for body in [body.as_str(), body.trim_end(), &body.replace('\n', " "), ""] {
            let text = [mark, body.as_bytes()].concat();
            let scanned = [usize::MAX, 700, 3000]
                .map(|len| Outline::scan(&text, Reading::Quick, &Chunks(len)).lines);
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

#[test]
fn a_look_up_reads_only_what_is_near() {
    let text = " ".repeat(100_000);
    let lines = Outline::scan(text.as_bytes(), Reading::Quick, &Chunks(usize::MAX)).lines;
    assert!((10..2000).contains(&lines.lead_in(99_000..99_010).len()));
}
