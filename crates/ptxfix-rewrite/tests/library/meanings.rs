//! One spelling, two meanings.

use ptxfix_rewrite::Options;

use crate::{check, check_ambiguous, check_name, check_warned, check_with};

#[test]
fn inner_names_hide_a_symbol_within_their_scope() {
    let options = Options::default().rename("x", "y").unwrap();
    let renamed = |marked: &str| check_with(&options, &marked.replace("@@", "«x→y»"));
    renamed(
        ".global .u32 @@; .func f() { ld.u32 %r1, [@@]; { mov.u64 %rd1, @@; .reg .b64 x; mov.u64 %rd1, x; { .local .u32 x; } ld.u32 %r1, [x]; } ld.u32 %r1, [@@]; }",
    );
    renamed(".global .u32 @@; .func f() { { bra x; { bra x; } x: } mov.u64 %rd1, @@; }");
    renamed(
        ".global .u32 @@; .entry k(.param .u32 x) { ld.param.u32 %r1, [x]; } .global .u64 p = @@;",
    );
    renamed(
        ".func @@(.param .u32 x); .func f() { p: .callprototype (.reg .b32 x) _ (.param .b32 _); call @@; }",
    );
    renamed(".func f() { .extern .func @@(); call @@; } .func g() { call @@; }");
    renamed(".func f() { .extern .global .u32 @@; ld.u32 %r1, [@@]; }");
    renamed(".global .u32 @@; .func f(.reg .b32 x) { mov.b32 x, 1; } .section .d { .b64 @@ }");

    let options = Options::default().rename("r5", "y").unwrap();
    check_with(
        &options,
        ".global .u32 «r5→y»; .func f() { { .reg .b64 r<6>; mov.u64 r0, r5; } .reg .b64 r<5>; mov.u64 r0, «r5→y»; .reg .b32 r5<2>; }",
    );
    check_with(
        &Options::default().rename("r12", "y").unwrap(),
        ".global .u32 «r12→y»; .func f() { .reg .b64 r1<5>; mov.u64 %rd1, «r12→y»; }",
    );
}

#[test]
fn above_a_label_only_a_branch_means_it() {
    let options = Options::default().rename("x", "y").unwrap();
    check_with(
        &options,
        ".global .u32 «x→y»; .func f() { ld.u32 %r1, [«x→y»]; bra x; x: mov.u64 %rd1, x; }
        .func g() { .reg .b64 x; { .reg .b64 x; } { { .reg .b64 x; } ld.u32 %r1, [x]; x: } }",
    );
    check_name("a.b", "a_$_b", ".func f() { frob %r1, @@; @@: }");
    check_name(
        "v.x",
        "v_$_x",
        ".global .u32 @@; .func f() { .reg .v2 .b32 v; { mov.b32 %r1, ~~; v: } }",
    );
}

#[test]
fn a_range_of_labels_is_no_use_of_its_prefix() {
    check_with(
        &Options::default().rename("L", "y").unwrap(),
        ".global .u32 «L→y»; .func f() { t: .branchtargets L<2>; L0: L1: }",
    );
    check_name("L<2>", "L$3c2$3e", ".func f() { bra @@; @@: }");
}

#[test]
fn an_image_parameter_is_used_in_brackets_as_a_symbol_is() {
    for kind in [".surfref", ".texref", ".u64 .ptr .samplerref"] {
        check_ambiguous(&format!(
            ".global .surfref k_param_0; .entry k(.param {kind} k_param_0) {{ suld.b.1d.b32.trap {{%r2}}, [«k_param_0», {{%r1}}]; }}"
        ));
    }
    check_name(
        "k.1_param_0",
        "k_$_1_param_0",
        ".entry k(.param .texref @@) { txq.width.b32 %r1, [@@]; }",
    );
}

#[test]
fn the_registers_of_a_wide_atomic_hide_no_symbol() {
    for name in ["dst", "cmp", "swap", "amt"] {
        check_name(name, &format!("{name}1"), ".global .b128 ~~;
            .func f() { { .reg .b128 other, @@; mov.b128 @@, {%rd1, %rd2}; atom.exch.b128 @@, [~~], @@; mov.b128 {%rd1, %rd2}, @@; } }
            .func g() { .reg .b64 ~~; ld.u32 %r1, [~~]; }");
    }
    check(".global .b128 other; .func f() { .reg .b128 other, dst; }");
}

#[test]
fn debug_data_means_the_depot_rather_than_a_function() {
    check_name(
        "__local_depot0",
        "__local_depot01",
        ".extern .func ~~(); .func f() { .local .b8 @@[8]; mov.u64 %SPL, @@; call ~~; } .section .d { .b64 @@ }",
    );
}

#[test]
fn a_selector_needs_a_register_in_scope() {
    for selector in ["x", "y", "z", "w", "r", "g", "b", "a", "h1", "b3210"] {
        check_name(&format!("v.{selector}"), &format!("v_$_{selector}"), ".global .u32 @@;
            .func f() { mov.u64 %rd1, @@; .reg .v4 .b32 v; mov.b32 ~~, ~~; st.v2.u32 [@@], {~~, ~~}; call (~~), @@; add.s32 %r1, -~~, 1; }
            .func g() { .local .u32 v; mov.u64 %rd1, @@; }");
    }
    check_name("v.q", "v_$_q", ".global .u32 @@; .func f() { .reg .v4 .b32 v; mov.u64 %rd1, @@; }");
    check(".version 1.4 .reg .v2 .b32 v; .global .u32 «v.x→v_$_x»; .entry k { mov.b32 v.x, 1; }");
    check_name(
        "%tid.x",
        "$25tid_$_x",
        ".global .u32 @@; .global .u64 p = @@; .func f() { mov.u32 %r1, ~~; add.u32 %r1, ~~, 1; mov.u64 %rd1, @@; st.u32 [@@], 1; } .section .d { .b64 @@ }",
    );
    check_name(
        "%v.x",
        "$25v_$_x",
        ".global .u32 @@; .func f() { mov.u32 %r1, @@; .reg .v2 .b32 %v; mov.b32 %r1, ~~; }",
    );
}

#[test]
fn a_number_is_a_name_only_where_no_number_can_stand() {
    for (old, new) in [
        ("64", "_$$64"),
        ("1.5", "_$$1_$_5"),
        ("0x1FU", "_$$0x1FU"),
        (".5", "_$_5"),
        ("-1", "$2d1"),
        ("1e3", "_$$1e3"),
        ("0f3F800000", "_$$0f3F800000"),
        ("0d3FF0000000000000", "_$$0d3FF0000000000000"),
    ] {
        check_name(
            old,
            new,
            ".global .u32 @@[64]; .func f() { add.s32 %r1, ~~, ~~; st.u32 [@@+64], ~~; ld.u32 %r1, g[~~]; ld.u32 %r1, [%rd1+~~]; call f, (~~); }",
        );
        check_name(
            old,
            new,
            ".func @@() { call @@; call (r), @@, (~~); tex.1d {%f1}, [t, @@, {~~}]; }",
        );
        for place in [
            "mov.u64 %rd1, «~»;",
            "mov.u32 %r1, «~»; mov.u32 %r2, ~;",
            "cvta.global.u64 %rd1, «~»;",
            ".global .u64 p = «~»;",
            ".global .u64 p[] = {7, 7, «~», 7};",
            ".global .u64 p = generic(«~»);",
        ] {
            check_ambiguous(&format!(
                ".global .u32 {old}; .func f() {{ {} }}",
                place.replace('~', old)
            ));
        }
    }
    check_name("64", "_$$64", ".func f() { bra @@; mov.u32 %r1, ~~; @@: brx.idx ~~, @@; }");
    check_name(
        "64",
        "_$$64",
        ".global .u32 @@; .section .d { .b8 ~~ .b32 ~~ .b64 g+~~ } .func f() { ld.u32 %r1, @@[1]; }",
    );
    check_warned(
        ".global .u32 «64→_$$64»; .section .d { .b64 64 .b64 64 }",
        "`64` in debug data could be the constant",
    );
    check_warned(
        ".version 7.0 .global .u32 «64→_$$64»; .section .d { .b32 64 }",
        "`64` in debug data could be the constant",
    );
    check_ambiguous(".func f() { .reg .b32 64; add.s32 64, «64», 1; }");
    check_ambiguous(".func f() { .param .b32 64; st.param.b32 [64], 1; call f, («64»); }");
}

#[test]
fn warp_sz_is_told_apart_by_its_width() {
    check_name("WARP_SZ", "_$$WARP_SZ", ".global .u32 @@, n[~~], m = ~~; .global .u64 p = @@; .global .u8 q[] = {0xFF(@@), ~~};
        .func f() { mov.u32 %r1, ~~; mov .u64 %rd1, @@; mov.u16 %rs1, ~~; cvta.global.u64 %rd1, @@; add.s64 %rd1, ~~, 1; st.u32 [@@+~~], ~~; }
        .section .d { .b64 @@ }");
    check_name("WARP_SZ", "_$$WARP_SZ", ".func @@() { call @@; mov.u32 %r1, ~~; }");
    check_name(
        "WARP_SZ",
        "_$$WARP_SZ",
        ".func f(.param .b32 @@) { ld.param.b32 %r1, [@@]; { bra @@; @@: mov.u32 %r1, ~~; } }",
    );
    check_name("WARP_SZ", "_$$WARP_SZ", ".func f() { .reg .b32 @@<2>; mov.b32 @@1, ~~; }");
    check(".func f() { mov.u32 %r1, WARP_SZ; } .section .d { .b32 WARP_SZ }");
    check_ambiguous(".const .u32 WARP_SZ; .func f() { mov.u32 %r1, «WARP_SZ»; }");
    check_ambiguous(
        ".version 7.0 .address_size 32 .global .u32 WARP_SZ; .func f() { mov.u32 %r1, «WARP_SZ»; }",
    );
    check_ambiguous(
        ".func f() { .reg .b32 WARP_SZ; mov.b32 WARP_SZ, 1; add.s32 %r1, «WARP_SZ», 1; }",
    );
}

#[test]
fn special_registers_are_reserved_for_symbols_and_labels() {
    for name in ["%tid", "%laneid", "%pm7", "%envreg31", "%lanemask_eq", "%cluster_ctarank"] {
        check_name(name, &name.replace('%', "$25"), ".global .u32 @@; .global .u32 p = @@;
            .func f() { mov.u32 %r1, ~~; mov.u32 %r1, ~~.x; st.u32 [@@], 1; mov.u64 %rd1, @@; { .reg .b64 ~~; mov.u64 %rd1, ~~; } { bra @@; @@: mov.u32 %r1, ~~; } }");
    }
    check(
        ".global .u32 %pm8, %pm8_64, %envreg32, %envreg01, %SP, A8, A7<2>; .entry k(.param .u32 A7) { .reg .b32 %tid; }",
    );
    check_ambiguous(".global .u32 %clock64; .func f() { mov.u64 %rd1, «%clock64»; }");
    check_ambiguous(".global .u32 %pm0_64; .func f() { mov.u64 %rd1, «%pm0_64»; }");
    check_name(
        "A7",
        "_$$A7",
        ".shared .u32 @@; .func f() { mov.u32 %r1, @@; .local .u32 ~~; mov.u32 %r1, ~~; }",
    );
}

#[test]
fn loc_keywords_stay() {
    for name in ["function_name", "inlined_at"] {
        check_name(
            name,
            &format!("_$${name}"),
            ".func f() { .reg .b32 @@; mov.b32 %r1, @@; .loc 1 2 3, function_name @@ + 1, inlined_at 1 2 3\nmov.b32 @@, 1; } .section .s { @@: }",
        );
        check_name(
            name,
            &format!("_$${name}"),
            ".entry k(.param .u32 @@) { ld.param.u32 %r1, [@@]; }",
        );
    }
}

#[test]
fn an_underscore_is_also_the_sink() {
    check_name(
        "_",
        "_$$_",
        ".global .u32 @@; .func f() { mov.b64 {%r1, _}, %rd1; setp.eq.s32 %p1|_, 1, 2; mbarrier.arrive.b64 _, [@@]; mov.u64 %rd1, @@; p: .callprototype _ (.param .b32 _); }",
    );
    check_name("_", "_$$_", ".func f(.reg .b32 @@) { mov.b32 @@, @@; }");
    check_ambiguous(".func f() { .reg .b32 _; mov.b64 {%r1, «_»}, %rd1; }");
}

#[test]
fn a_variable_may_be_named_like_a_section() {
    check_name(".debug_x", "_$_debug_x", ".global .u32 @@; .section .debug_info { .b64 @@ }");
    check_name(
        ".debug_x",
        "_$_debug_x",
        ".global .u32 @@; .global .u64 p = @@; .section ~~ { .b32 ~~ }",
    );
    check_warned(
        ".global .u32 «.debug_line→_$_debug_line»; .section .d { .b64 «.debug_line→_$_debug_line» }",
        "the variable or the section",
    );
    check_warned(".shared .u32 «.d→_$_d»; .section .d { .b32 .d }", "the section or the variable");
}

#[test]
fn rarer_pairs_of_meanings() {
    check(".global .u32 «A7→_$$A7»; .func f() { .param .b32 «A7→_$$A71»; call g, («A7→_$$A71»); }");
    check_name("WARP_SZ", "_$$WARP_SZ", ".shared .u32 @@; .func f() { mov.u16 %rs1, ~~; }");
    check_ambiguous(".func f() { .reg .b64 %tid.x; mov.u64 %rd1, «%tid.x»; }");

    let options = Options::default().rename("Ltmp0", "y").unwrap();
    for row in [".b64 «Ltmp0→y»", ".b32 L-«Ltmp0→y»"] {
        let marked = format!(
            ".global .u32 «Ltmp0→y»; .func f() {{ .local .u32 Ltmp0; }} .section .d {{ {row} }}"
        );
        assert_eq!(crate::warnings_with(&options, &marked).len(), 1);
    }
}
