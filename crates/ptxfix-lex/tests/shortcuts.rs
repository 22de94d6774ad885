//! The shortcuts are really taken. Tests elsewhere show that they change no result, which would
//! mean nothing if they never applied.

use std::sync::atomic::{AtomicUsize, Ordering};

use ptxfix_lex::{Outline, Reading, Serial};
use testkit::oracle::Chunks;

#[test]
fn the_text_is_cut_between_module_statements_only() {
    let text = b".version 7.0 .func f() { ret; .global .u32 a; }  .global .u32 b;  /* ; .func */ .func g() { }  .entry k() {}";
    let outline = Outline::scan(text, Reading::Full, &Chunks(6));
    let chunks = outline.search(outline.names.iter().map(|(id, _)| id), &Serial);
    let names: Vec<Vec<u8>> = chunks
        .iter()
        .map(|chunk| chunk.iter().flat_map(|found| outline.text_at(found.span)).copied().collect())
        .collect();
    assert_eq!(names, [&b"fa"[..], b"b", b"g", b"k"]);
}

#[test]
fn each_reading_leaves_out_what_it_says() {
    let text = b".func f(.param .b32 p, .param .b32 p.0) { .reg .b32 %r<2>, v; .local .b32 l; $L__BB0_1: %tid: L: }";
    let names = |reading| {
        let outline = Outline::scan(text, reading, &Serial);
        let spellings: Vec<String> = outline
            .names
            .iter()
            .map(|(_, name)| String::from_utf8_lossy(&name.spelling).into_owned())
            .collect();
        (
            spellings.join(" "),
            ["p", "v"]
                .map(|name| outline.any_set_aside(&Serial, |key| key.spelling == name.as_bytes())),
        )
    };
    assert_eq!(names(Reading::Quick), ("f p.0 v l %tid L".to_owned(), [true, false]));
    assert_eq!(names(Reading::Careful), ("f p p.0 v l %tid L".to_owned(), [false, false]));
    assert_eq!(
        names(Reading::Full),
        ("f p p.0 %r v l $L__BB0_1 %tid L".to_owned(), [false, false])
    );
}

#[test]
fn a_declaration_that_comes_again_is_not_read_again() {
    let call = "{ .param .b32 param0; .param .b32 param1; }";
    let text = format!(".func f() {{ {} }}", call.repeat(50));
    let set_aside = AtomicUsize::new(0);
    Outline::scan(text.as_bytes(), Reading::Quick, &Serial)
        .any_set_aside(&Serial, |_| set_aside.fetch_add(1, Ordering::Relaxed) > 100);
    assert_eq!(set_aside.into_inner(), 2);
}

#[test]
fn each_name_asks_for_the_least_reading_that_finds_it() {
    for (reading, names) in [
        (Reading::Quick, "a.b .str 9.x $L__a.1 %r.1 0.5"),
        (Reading::Careful, "a $g $La$b a-b <s> 9lives 01x 0$ r.<2>"),
        (Reading::Full, "64 -1 0x1F %tid $L__BB0_1 %v.x <>"),
    ] {
        for name in names.split(' ') {
            let text = format!(".global .u32 {name};");
            assert_eq!(
                Outline::scan(text.as_bytes(), Reading::Quick, &Serial)
                    .names
                    .iter()
                    .next()
                    .unwrap()
                    .1
                    .reading,
                reading,
                "{name}"
            );
        }
    }
}
