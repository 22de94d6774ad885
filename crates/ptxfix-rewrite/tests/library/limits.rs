//! Input that is no module, and modules of absurd shapes.

use ptxfix_lex::MAX_DEPTH;
use ptxfix_rewrite::{Options, Refusal, RefusalKind, repair};
use testkit::inputs::{HEADER, repeat};

use crate::{check, refusal_with};

fn refusal(text: impl AsRef<[u8]>) -> Option<Refusal> {
    repair(text.as_ref(), &Options::default()).err().map(|error| error.refusals[0].clone())
}

#[test]
fn what_is_not_ptx_is_named() {
    let inputs: [(&[u8], &str); 20] = [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"// only a comment", "first token"),
        (b".target sm_75 .version 7.0", "first token"),
        (b".versions 7.0", "first token"),
        (b"\xFF\xFE.\0v\0", "UTF-16"),
        (b"\xFE\xFF\0.\0v", "UTF-16"),
        (b"/\0/\0", "UTF-16"),
        (b"\0/\0/", "UTF-16"),
        (b"\x7FELF\x02", "cubin"),
        (b"\x50\xED\x55\xBA", "fatbin"),
        (b"BC\xC0\xDE", "bitcode"),
        (b"\x1F\x8B\x08", "gzip"),
        (b"\x28\xB5\x2F\xFD", "zstd"),
        (b"\xFD7zXZ\0", "xz"),
        (b"BZh9", "bzip2"),
        (b"\x04\x22\x4D\x18", "LZ4"),
        (b"PK\x03\x04", "zip"),
        (b"\nFatbin ptx code:\n====\n.version 7.0", "cuobjdump"),
        (b"target triple = \"nvptx64\"", "LLVM IR"),
    ];
    for (text, cause) in inputs {
        assert!(
            refusal(text)
                .is_some_and(|it| it.kind == RefusalKind::NotPtx && it.message.contains(cause)),
            "{}",
            text.escape_ascii()
        );
    }
    check("# 1 \"k.cu\"\n/* first */ // a comment\n\t.version 7.0");
}

#[test]
fn a_nul_is_refused_only_with_text_after_it() {
    for marked in [".func f() {}«\0»\0.func g() {}", "// «\0» comment", ".file 1 \"«\0»\""] {
        assert_eq!(refusal_with(&Options::default(), marked).kind, RefusalKind::HiddenText);
    }
    check(".global .u32 «a.b→a_$_b»;\0\n\0");
    let far = format!("{HEADER}.func f() {{\n{}\0ret; }}", "ret;\n".repeat(100_000));
    assert_eq!(refusal(far).unwrap().position.line, 100_005);
}

#[test]
fn lone_carriage_returns_are_refused_where_they_hide_code() {
    for text in [
        "// a\r.version 7.0\r",
        ".version 7.0\r// a\r.entry k() {}\r",
        ".version 7.0\r.entry k() {\r// a\rret;\r}\n",
        ".version 7.0\n// a\r.entry k() {}\r\n.entry l() {}\n",
        ".version 7.0\r# 1 \"a\"\r.entry k() {}\r",
    ] {
        assert!(refusal(text).unwrap().message.contains("line ends"), "{text:?}");
    }
    check(".version 7.0\r.global .u32 «a.b→a_$_b»;\r/* a\r.func */\r// one\r// two\r");
    check(".func f() {\n// k.cu:1 int a;\rint b;\nret; }");
}

#[test]
fn each_limit_is_exact() {
    let limit = |body: String| refusal(format!("{HEADER}{body}"));
    type Shape = fn(usize) -> String;
    let shapes: [(usize, Shape); 5] = [
        (MAX_DEPTH, |depth| {
            let prototype = ".callprototype _ ();";
            format!(".func f() {{ {prototype} {}{prototype}", "{".repeat(depth - 2))
        }),
        (MAX_DEPTH, |depth| {
            format!(".global .u64 p = {}$a{};", "(".repeat(depth), ")".repeat(depth))
        }),
        (MAX_DEPTH, |depth| format!(".func f() {}", "{".repeat(depth))),
        (1 << 20, |len| format!(".global .u32 {};", ".".repeat(len))),
        (100, |marks| format!(".global .u32 a{};", "-a".repeat(marks))),
    ];
    for (most, shape) in shapes {
        assert_eq!(limit(shape(most)), None);
        assert!(limit(shape(most + 1)).unwrap().message.ends_with(&format!("limit of {most}")));
    }
    let (name, new) = (format!("a{}", "-a".repeat(100)), format!("a{}", "$2da".repeat(100)));
    check(&format!(
        ".global .u32 «{name}→{new}», «\"{name}-a\"→{new}$2da»; .global .u64 p = «{name}→{new}»;"
    ));
}

/// None of these would finish if its time grew with the square of its size.
#[test]
fn absurd_shapes_are_repaired() {
    const LEN: usize = 1 << 20;
    let in_body = |text: String| format!(".func f() {{ {text} }}");
    let shapes = [
        format!(".global .u32 {};", "a".repeat(LEN)),
        format!(".global .u32 {}z;", repeat(LEN, |index| format!("v.{index}, v_$_{index}, "))),
        format!(
            ".global .u32 a-b; {}",
            in_body(format!("ld.u32 %r1, [{}];", "a-".repeat(LEN / 2)))
        ),
        format!(".section .d {{ .b64 {}1 }}", "1-".repeat(LEN / 2)),
        in_body(format!("mov.u64 %rd1, {}a{};", "(".repeat(LEN / 2), ")".repeat(LEN / 2))),
        in_body("{ .reg .b32 r.0; mov.b32 r.0, 1; } ".repeat(LEN / 32)),
        in_body(format!(
            "{}{}",
            "{ .reg .b32 r.0; ".repeat(9000),
            "mov.u64 %rd1, a.b; ".repeat(LEN / 32)
        )),
        in_body(format!("frob {};", "\"a\"+".repeat(LEN / 4))),
        in_body(format!("frob {};", "%r1".repeat(LEN / 4))),
        in_body(format!("bra {};", "a+".repeat(LEN / 2))),
        in_body("%r1 ".repeat(LEN / 4)),
        in_body("{}".repeat(LEN / 2)),
        format!(".global .u32 {} x;", ".b32  ".repeat(LEN / 6)),
        format!(".file 1 \"{}", "\\\"".repeat(LEN / 2)),
        ".pragma \"\\\" ".repeat(LEN / 12),
        format!("/*{}", "}.func /".repeat(LEN / 8)),
        "#".repeat(LEN),
        ".align 4 ".repeat(LEN / 9),
        ".func f.func ".repeat(LEN / 13),
        ".new ( ".repeat(LEN / 7),
        format!(".new {}", "/**/ ".repeat(LEN / 5)),
        format!(".func f({}", ".param .b32 .p ".repeat(LEN / 15)),
        in_body(repeat(LEN, |index| format!("L{index}: .branchtargets L<20000>; "))),
    ];
    for shape in shapes {
        let text = format!("{HEADER}.global .u32 a.b;\n{shape}");
        let repaired = repair(text.as_bytes(), &Options::default()).unwrap();
        assert!(
            repaired.text[HEADER.len()..].starts_with(b".global .u32 a_$_b;"),
            "{}",
            &shape[..40]
        );
    }
}
