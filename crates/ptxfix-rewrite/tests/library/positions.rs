//! Names are found wherever they stand, and nowhere else.

use ptxfix_rewrite::{Options, Scheme, new_name, repair};
use testkit::oracle;

use crate::{check, check_name};

/// Gives every `nm_*` in the sound samples an illegal name, and expects the legal one in its place.
#[test]
fn every_place_in_the_samples_takes_every_kind_of_name() {
    let spoilers: [fn(&str) -> String; 12] = [
        |word| format!("nm.{word}"),
        |word| format!(".{word}.nm"),
        |word| format!("9{word}"),
        |word| format!("0{word}"),
        |word| format!("{word}-x"),
        |word| format!("<{word}>"),
        |word| format!("{word}@v"),
        |word| format!("σ{word}"),
        |word| format!("{word}_.x"),
        |word| format!("$L__{word}.z"),
        |word| format!("%{word}.y"),
        |word| format!("\"{word} (x, y)\""),
    ];
    for path in testkit::testdata("sound", "ptx") {
        let sample = std::fs::read_to_string(&path).unwrap();
        for (spoil, scheme) in
            spoilers.iter().flat_map(|spoil| [(spoil, Scheme::Escape), (spoil, Scheme::Openmp)])
        {
            let options = Options::default().scheme(scheme);
            // A range's prefix may not end in a digit, as `>` and `)` do under `escape`.
            let name = |word: &str| {
                if ["family", "reg", "pair", "slot", "case"].contains(&word) {
                    format!("nm.{word}")
                } else {
                    spoil(word)
                }
            };
            let spoiled = substitute(&sample, name);
            let expected = substitute(&sample, |word| {
                String::from_utf8(new_name(name(word).as_bytes(), &options).to_vec()).unwrap()
            });
            let repaired = oracle::check_repair(spoiled.as_bytes(), &options)
                .unwrap_or_else(|| panic!("{:?}", repair(spoiled.as_bytes(), &options)));
            for (line, expected) in
                String::from_utf8(repaired).unwrap().lines().zip(expected.lines())
            {
                assert_eq!(line, expected, "in {} with names like {}", path.display(), spoil("a"));
            }
        }
    }
}

/// Those in comments and strings are decoys, and stay.
fn substitute(sample: &str, name: impl Fn(&str) -> String) -> String {
    let line = |line: &str| {
        let mut parts = line.split("nm_");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |line, part| {
            let (word, rest) = part
                .split_at(part.find(|next: char| !next.is_ascii_lowercase()).unwrap_or(part.len()));
            line + &name(word) + rest
        })
    };
    let is_decoy = |line: &str| line.starts_with(['/', '#']) || line.starts_with(".file");
    sample
        .split_inclusive('\n')
        .map(|text| if is_decoy(text) { text.to_owned() } else { line(text) })
        .collect()
}

#[test]
fn sound_samples_are_borrowed() {
    for path in testkit::testdata("sound", "ptx") {
        let text = std::fs::read(path).unwrap();
        assert!(matches!(
            repair(&text, &Options::default()).unwrap().text,
            std::borrow::Cow::Borrowed(_)
        ));
    }
}

#[test]
fn comments_and_strings_hide_what_is_in_them() {
    check_name(
        "a.b",
        "a_$_b",
        r#"
        /* .global .u32 x.y; */ /*/ ~~ */ .global /* ; */ .u32 @@/**/; // .global .u32 z.z;
        .file 1 "~~; // /* {"
        .func f() { ld.u32 %r1, /* ~~; */ [@@]; // ~~
            ld.u32 %r1,
            # 1 "~~;"
            [@@];
            #line 5 "x}"
            .pragma "~~"; ld.u32 %r1, [@@]; }"#,
    );
}

#[test]
fn marker_comments_follow_the_symbol() {
    check_name(
        "a.b",
        "a_$_b",
        "// .globl\t@@ // -- Begin function ~~\n//.weak @@\n// BEGIN GLOBAL FUNCTION DECL: @@\n\
        // BEGIN VAR DEF: @@\n//:VAR_MAP \"@@\"\n//:FUNC_MAP \"@@\"\n//:IND_FUNC_MAP \"@@\"\n// ~~\n// .globl ~~.c\n// .globl~~\n.visible .func @@() {\n// .globl ~~\n}",
    );
    check("// .globl r.x\n.func f() { .reg .b32 «r.x→r_$_x»; }");
}

#[test]
fn words_may_touch() {
    check(
        ".visible.global.align 4 .u32 a; .func f(.param .u64 .ptr .align 8%p, .param .u64 .ptr.align 8q) { .reg.b32%a; .reg .b32 r < 10 >, s<0x2>, t <2>; }",
    );
    check_name("%a.b", " $25a_$_b", ".func f() { .reg.b32@@; mov.u32@@, 1; }");
    check(
        ".global .u32 «%tid→$25tid», a_$_b; .global .u64 p; .func f() { mov.u64 %rd1,«%tid→$25tid»; call«%tid→ $25tid»; } .section .d { .b64«\"a.b\"→ a_$_b» }",
    );
    check_name(
        "a.b",
        "a_$_b",
        ".global .u32 @@=1,c[2]={1,2},d; .global.attribute(.managed) .u32 e; .func f{A:B:ld.u32%r1,[@@];}",
    );
    check_name(
        "a.b",
        "a_$_b",
        ".global .u32 @@; .section .d { .b64 @@.b8 1 .b64 other.b32 2 .b64 @@ + 4 .b64\n@@ }",
    );
}

#[test]
fn a_name_may_look_like_syntax() {
    for (old, new) in [
        (".align", "_$_align"),
        (".attribute", "_$_attribute"),
        (".b64", "_$_b64"),
        (".loc", "_$_loc"),
        (".uni", "_$_uni"),
    ] {
        check_name(
            old,
            new,
            ".func @@(.param .b32 p) { .loc 1 2 3\n call .uni @@, (p); call @@; mov.u64 %rd1, @@ ; }\n.section .d {\n.b64 @@\n}",
        );
        check_name(
            old,
            new,
            ".global .align 4 .u32 @@[2]; .func f() { st .u32 @@[1], 0; st .u32[@@], 0; ld .u32 %r1, @@+4; }",
        );
        check_name(old, new, ".func f() { bra @@; @@ : ret; }");
    }
    check_name(".unified", "_$_unified", ".global .u32 @@; .func f() { ld.u32 %r1, [@@]~~; }");
    check_name(
        ".x",
        "_$_x",
        ".global .u32 @@; .func f() { mov.u32 %r1, %tid ~~; mov.u64 %rd1, @@; }",
    );
    check_name(
        "nearest.",
        "nearest_$_",
        ".global .u32 @@; .global .texref t = { filter_mode = ~~ };",
    );
    check_name(
        ".p",
        "_$_p",
        ".func f() { .reg .pred @@; setp .eq .u32 @@|%q, 1, 2; setp.eq.u32 @@, 1, 2; @ ! @@ ret; mov .b32 {%r1}, @@; }",
    );
}

#[test]
fn the_longest_declared_spelling_wins() {
    check(".global .u32 «a.b→a_$_b», «a.b.c→a_$_b_$_c», «a-b→a$2db», «a-b-→a$2db$2d», a, b;
        .func f() { ld.u32 %r1, [«a.b.c→a_$_b_$_c»+4]; ld.u32 %r1, [«a-b→a$2db»+-4]; ld.u32 %r1, [«a-b-→a$2db$2d»]; ld.u32 %r1, [a.b.d]; ld.u32 %r1, [xa.b]; }
        .section .d { .b32 «a-b→a$2db» .b32 b-«a.b→a_$_b» .b32 «a-b→a$2db»-«a-b→a$2db» }");
    check_name(
        "1.5e",
        "_$$1_$_5e",
        ".global .u32 @@; .func f() { mov.f32 %f1, ~~-3; mov.u64 %rd1, @@; }",
    );
    check_name(
        "1e",
        "_$$1e",
        ".global .u32 @@[4]; .global .u64 p = @@+8; .func f() { ld.u32 %r1, [@@+8]; mul.f32 %f1, %f1, ~~+8; }",
    );
    check_name("vec<3>", "vec$3c3$3e", ".global .u32 @@[2]; .global .u64 p = @@;");
    check_name("<5>", "$3c5$3e", ".global .u32 @@; .global .u64 p = @@;");
    check_name("a:b", "a$3ab", ".global .u32 @@; .func f() { ld.u32 %r1, [@@]; }");
    check_name("a::b", "a$3a$3ab", ".func f() { bra @@; @@: ld.shared::cta.u32 %r1, [%rd1]; }");
    check_name("#f#1", "$23f$231", ".func @@() { call @@; }");
}

#[test]
fn quotes_are_no_part_of_a_name() {
    check(
        r#".func «"a;b"→a$3bb»(.param .b32 «"a;b"_param_0→a$3bb_param_0») { ld.param.u32 %r1, [«"a;b_param_0"→a$3bb_param_0»+4]; }"#,
    );
    check(r#".func f(); .func «"f"→f»() {} .func «"g"→g»(); .func g() {}"#);
    check(r#".global .u32 «"a b"→a$20b»; .section .d { .b64«"a b"→ a$20b» }"#);
    check(r#".global .texref «a-b→a$2db»; .func f() { txq.width.b32 %r1, [«"a-b"→a$2db»]; }"#);
    check(
        r#".visible .global .u32 «"a$b"→a$b», «"a\"\n\\\z"→a$22$0a$5c$5cz»; .global .u32 «"c"→c», «"64"→_$$64»; .global .u64 p = «"64"→_$$64», q = a$b;"#,
    );
}

#[test]
fn an_unknown_instruction_or_directive_passes_through() {
    check_name("a.b", "a_$_b", ".global .u32 @@;\n.tomorrow @@, 1\n.plain .global .u32 «c.d→c_$_d»;
        .entry k() .newhint 1, 2 .pragma \"x\"; { frob.new::kind.x4 {%r1, @@}, [@@, {%r2}], @@;\n.hint @@\nfrob @@; }");
}

#[test]
fn a_range_is_renamed_by_its_prefix() {
    check(
        ".func f() { .reg .v2 .b32 «r.→r_$_»<10>; mov.b32 «r.→r_$_»09.x, «r.→r_$_»9.y; mov.b32 r.10, r.; }",
    );
    check(".func f() { .reg .b32 «r.1→r_$_11_»<0b11>; mov.b32 «r.1→r_$_11_»2, r.13; }");
    check(".func f() { .reg .b32 «r.→r_$_»<010>; mov.b32 «r.→r_$_»7, r.8; }");
    check(
        ".func f() { t: .branchtargets «a.→a_$_»<2>, «b.→b_$_» < 1 >; «a.0→a_$_0»: «a.1→a_$_1»: «b.0→b_$_0»: ret; }",
    );
    check(
        ".global .u32 a_$_1; .func f() { t: .branchtargets «a.<2>→a_$_0, a_$_11», L<1>; «a.0→a_$_0»: «a.1→a_$_11»: L0: ret; }",
    );
}

#[test]
fn text_that_is_cut_short_is_still_repaired() {
    for end in [
        "/* open",
        "\"open",
        ".func f(",
        ".func f() { {",
        ".global .u32 x[",
        ".global .u32 x = {",
        ".section .d { .b8",
        "}}",
    ] {
        check(&format!(".global .u32 «a.b→a_$_b»; {end}"));
    }
    check_name("a.b", "a_$_b", ".func f() { bra @@; @@: ld.u32 %r1, [@@]");
}

#[test]
fn a_statement_goes_on_past_what_only_looks_like_its_end() {
    check_name(
        "a.b",
        "a_$_b",
        ".entry k(.param .u32 @@) .pragma \"x\"; { ld.param.u32 %r1, [@@]; }",
    );
    check_name("a.b", "a_$_b", ".global .u32 t[1][2] = {{1, 2}}, u = 1, @@; .global .u64 p = @@;");
    check_name("64", "_$$64", ".func @@(); .alias g,\n@@; .func f() { t: .calltargets g,\n@@; }");
    check(
        ".global .u32 «a.b→a_$_b»;\n@@DWARF .section a.b, \"\", @progbits\n@@DWARF .quad «a.b→a_$_b»\n.func «c.d→c_$_d»();",
    );
    check(".global .u32 $g; .global .u64 p[] = {$g, «(→»$g«)→»};");
}

#[test]
fn brackets_and_lists_end_where_they_close() {
    check_name(
        "64",
        "_$$64",
        ".func @@() { st.param.b64 [p], ~~; frob t[1], [@@]; call (a, b), @@, ((a), ~~), @@; frob {a, b}, [@@, c], ~~; }",
    );
    check_name(
        "prototype_0",
        "prototype_01",
        ".func ~~(); .func f() { @@: call (a, b), ~~, (c, d), @@; call ~~; }",
    );
    check_name(
        ".u32",
        "_$_u32",
        ".global .u32 @@; .func f() { st .u32 [@@], 1; frob .u32 -1, @@; frob @@-1; }",
    );
}

#[test]
fn a_statement_that_comes_again_counts_again() {
    let body = r#"{ .reg .b32 «r.0→r_$_0»; .param .b32 p; .param .b32 «p.0→p_$_0»; .frob «a.b→a_$_b»; }
        { .reg .b32 %r; .reg .b32 /*;*/ «r.0→r_$_0»; «.globl x;→» }"#;
    check(&format!(".global .u32 «a.b→a_$_b»; .func f() {{ {} }}", body.repeat(3)));
}
