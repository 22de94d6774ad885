//! `--check`, `--diff` and the output formats.

use serde_json::{Value, json};
use testkit::inputs::HEADER;
use testkit::tools;

use crate::{Sandbox, ambiguous, kernel};

#[test]
fn each_format_shows_the_finding() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b"))]);
    let report = |format: &str| {
        sandbox.exits(1, &format!("ptxfix --check a.ptx --output-format {format}")).out
    };
    let message =
        "visible kernel `a.b` has a name that PTX does not allow; becomes `a_$_b`, with 0 uses";
    assert_eq!(report("concise"), format!("a.ptx:4:17: illegal-name: {message}\n"));
    assert_eq!(
        report("github"),
        format!("::error file=a.ptx,line=4,col=17,title=ptxfix illegal-name::{message}\n")
    );
    assert_eq!(
        serde_json::from_str::<Value>(&report("json")).unwrap(),
        json!({
            "file": "a.ptx", "line": 4, "column": 17, "level": "finding", "rule": "illegal-name", "message": message,
            "old": "a.b", "new": "a_$_b", "kind": "kernel", "linkage": "visible", "uses": 0,
        })
    );
    assert_eq!(
        report("full").lines().collect::<Vec<_>>(),
        [
            "error[illegal-name]: visible kernel `a.b` has a name that PTX does not allow",
            " --> a.ptx:4:17",
            "  |",
            "4 | .visible .entry a.b()",
            "  |                 ^^^ becomes `a_$_b`, with 0 uses",
            "",
        ]
    );
    assert!(
        sandbox
            .exits(1, "ptxfix --check --output-format concise < a.ptx")
            .out
            .starts_with("<stdin>:4:17: ")
    );
    assert_eq!(sandbox.read("a.ptx"), kernel("a.b"));
}

#[test]
fn reports_come_in_sorted_order_with_one_summary() {
    let sandbox = Sandbox::new();
    (0..600).for_each(|index| sandbox.write(&format!("{}/{index}.ptx", index % 7), kernel("a.b")));
    sandbox.write("3/large.ptx", kernel("a.b") + &" ".repeat(2 << 20));
    let ran = sandbox.exits(1, "ptxfix --check --output-format concise 6 5 4 3 2 1 0");
    assert!(
        ran.out.lines().count() == 601
            && ran.out.lines().map(|line| line.split(':').next()).is_sorted()
    );
    assert_eq!(ran.err, "ptxfix: 601 files: 601 to repair (601 findings)\n");
}

#[test]
fn programs_get_refusals_in_the_same_stream() {
    let sandbox = Sandbox::with(&[("a.ptx", ambiguous())]);
    let ran = sandbox.exits(2, "ptxfix --check --output-format json a.ptx missing.ptx");
    let place = |line: &str| {
        serde_json::from_str::<Value>(line)
            .map(|record| format!("{} {}", record["level"], record["line"]))
            .unwrap()
    };
    assert_eq!(
        ran.out.lines().map(place).collect::<Vec<_>>(),
        [r#""finding" 4"#, r#""error" 5"#, r#""error" null"#]
    );
}

#[test]
fn a_long_line_is_cut_to_the_place() {
    let filler = ".global .u32 x; ".repeat(25_000);
    let sandbox =
        Sandbox::with(&[("a.ptx", format!(".version 7.0 {filler}.global .u32 a.b; {filler}"))]);
    let report = sandbox.exits(1, "ptxfix --check a.ptx").out;
    assert!(
        report.len() < 400
            && report.contains("a.ptx:1:400027")
            && report.contains("...")
            && report.contains(".u32 a.b;"),
        "{report}"
    );
    for gap in ["", " "] {
        sandbox.write(
            "a.ptx",
            format!(
                ".version 7.0 .pragma \"{0}\";{gap}.func a.b;{gap}.pragma \"{0}\";",
                "é".repeat(99)
            ),
        );
        assert!(!sandbox.exits(1, "ptxfix --check a.ptx").out.contains("\\x"));
    }
}

#[test]
fn a_modules_bytes_stay_text() {
    let sandbox = Sandbox::with(&[(
        "e\x1B[2J,\n::x%.ptx",
        [HEADER.as_bytes(), b".entry \"a\x1B[2J\\n::error::%0A\xC2\x9B\xFF\"() {} // \x07"]
            .concat(),
    )]);
    for format in ["full", "concise", "json", "github"] {
        let ran = sandbox.ok(&format!("ptxfix --check . --output-format {format}; ptxfix -v *.ptx -o /dev/null --output-format {format}"));
        let is_safe = |character: char| character == '\n' || !character.is_control();
        assert!(ran.out.chars().chain(ran.err.chars()).all(is_safe), "{ran:?}");
        assert!(format == "full" || ran.out.lines().count() == 1, "{ran:?}");
    }
    let annotation = sandbox.exits(1, "ptxfix --check . --output-format github").out;
    assert!(
        annotation.starts_with("::error file=e\\x1b[2J%2C%0A%3A%3Ax%25.ptx,")
            && annotation.contains("%250A"),
        "{annotation}"
    );
}

#[test]
fn paths_are_spelled_as_git_and_github_take_them() {
    let sandbox = Sandbox::with(&[("sub/a.ptx", kernel("a.b"))]);
    for path in [".", "./sub/.", ".//sub/./a.ptx"] {
        let annotation =
            sandbox.exits(1, &format!("ptxfix --check --output-format github {path}")).out;
        assert!(annotation.starts_with("::error file=sub/a.ptx,"), "{annotation}");
        let diff = sandbox.exits(1, &format!("ptxfix --diff {path} | tee fix.diff")).out;
        assert!(diff.starts_with("--- sub/a.ptx\n+++ sub/a.ptx\n"), "{diff}");
    }
    let Some(_) = tools::on_path("git") else { return };
    sandbox.ok("git init -q . && git apply -p0 fix.diff");
    assert_eq!(sandbox.read("sub/a.ptx"), kernel("a_$_b"));
}

#[test]
fn colour_and_progress_are_for_terminals() {
    let Some(_) = tools::on_path("script") else { return };
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b") + "// \x1B[2J\n.entry c.d() {}")]);
    (0..1000).for_each(|index| sandbox.write(&format!("many/{index}.ptx"), kernel("k")));
    let on_terminal =
        |script: &str| sandbox.run(&format!("TERM=xterm script -qc '{script}' /dev/null")).out;
    for mode in ["--check", "--diff"] {
        assert!(on_terminal(&format!("ptxfix {mode} a.ptx")).contains('\x1B'));
        let plain = on_terminal(&format!("NO_COLOR=1 ptxfix {mode} a.ptx"));
        assert!(plain.contains("a_$_b") && !plain.contains('\x1B'), "{plain}");
    }
    assert!(on_terminal("ptxfix --check many").contains("/1000"));
    assert_eq!(sandbox.ok("ptxfix --check many").err, "ptxfix: 1000 files: 1000 need no repair\n");
}

#[test]
fn a_diff_has_hunks_with_context() {
    let lines = |count: usize| "// line\n".repeat(count);
    let sandbox = Sandbox::with(&[(
        "a.ptx",
        format!(
            ".version 7.0\n{}.entry a.b();\n{}.entry c.d();\n{}.entry e.f();\n\0",
            lines(4),
            lines(6),
            lines(7)
        ),
    )]);
    let diff = sandbox.exits(1, "ptxfix --enable trailing-nul --diff a.ptx | tee fix.diff").out;
    assert_eq!(
        diff.lines().filter(|line| line.starts_with('@')).collect::<Vec<_>>(),
        ["@@ -3,14 +3,14 @@", "@@ -18,5 +18,4 @@"]
    );
    sandbox.ok("ptxfix --enable trailing-nul a.ptx -o expected; patch -p0 < fix.diff && cmp a.ptx expected");
}
