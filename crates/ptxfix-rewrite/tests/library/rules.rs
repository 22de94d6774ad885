//! The rules beyond spelling.

use ptxfix_rewrite::{Options, Rule, Scheme, new_name, repair};

use crate::{check, check_ambiguous, check_name, check_warned, check_with, module, warnings_with};

#[test]
fn an_unknown_intrinsic_is_renamed_with_a_warning() {
    let uncalled = module(".extern .func llvm.foo();");
    assert_eq!(repair(uncalled.as_bytes(), &Options::default()).unwrap().warnings.len(), 1);
    check_warned(
        ".extern .func «llvm.foo→llvm_$_foo»(); .func f() { call «llvm.foo→llvm_$_foo»; }",
        "`llvm.foo` is an intrinsic",
    );
    check(
        ".visible .global .u32 «llvm.foo→llvm_$_foo»; .extern .func «lib.llvm.1→lib_$_llvm_$_1»();",
    );
}

#[test]
fn a_stale_reference_is_bound_in_either_direction() {
    check(
        ".global .u32 a_$_b, _$_str, c, c_$_d; .section .d { .b64 «a.b→a_$_b»+4 .b64 «.str→_$_str» .b64 «c@d→c_$_d» .b64 «\"a.b\"→a_$_b» .b64 a_$_b }",
    );
    check(".entry k() { .shared .u32 k_$_tile; } .section .d { .b64 «k.tile→k_$_tile» }");
    check(".global .u32  «9x→_$$9x», «σ→$cf$83»; .section .d {  .b64 «_$__$_→$cf$83» }");
    check(".global .u32 «a.b→a_$_b»; .section .d { .b64 a_$_b }");
    for scheme in Scheme::ALL {
        let options = Options::default().scheme(scheme);
        let new = String::from_utf8(new_name(b"a.b", &options).to_vec()).unwrap();
        check_with(
            &options,
            &format!(
                ".visible .global .u32 «a.b→{new}», c_$_d; .section .d {{ .b64 «a_$_b→{new}» .b64 «c.d→c_$_d» }}"
            ),
        );
    }
}

#[test]
fn other_references_claim_their_declarations() {
    check(
        ".global .u32 _$_str_$_1, _$_str_$_10, _$_str_$_11; .section .d { .b64 «.str.1→_$_str_$_1» .b64 «.str.11→_$_str_$_11» }",
    );
    check(".global .u32 v_$_a, v_$_a1; .section .d { .b64 v_$_a .b64 «v.a→v_$_a1» }");
    check(".global .u32 v_$_a; .visible .global .u32 v_$_a1; .section .d { .b64 «v.a→v_$_a» }");
}

#[test]
fn clangs_numbered_literals_are_no_clash() {
    check(
        ".global .u32 _$_str, _$_str1, _$_str_$_1, _$_str_$_12; .section .d { .b64 «.str→_$_str» .b64 «.str.1→_$_str_$_1» }",
    );
    check_warned(
        ".global .u32 _$_str1, _$_str; .section .d { .b64 «.str→_$_str2» }",
        "fits more than one",
    );
}

#[test]
fn a_range_of_parameters_never_keeps_a_variables_name() {
    check(
        ".global .u32 p1, q2, r0; .func s0(); .func f() { .param .b32 «p→p1_»<2>, q<2>, s<2>; .reg .b32 r<2>; st.param.b32 [«p→p1_»1], 1; }",
    );
}

#[test]
fn a_reference_that_fits_none_or_two_binds_to_nothing() {
    check_warned(
        ".global .u32 v_$_a1; .section .d { .b64 «v.a→v_$_a» .b64 «v.a→v_$_a» .b64 «9x→_$$9x» .b64 «inlined_at→_$$inlined_at» }",
        "fits no declaration",
    );
    check_warned(
        ".global .u32 v_$_a, v_$_a1; .section .d { .b64 «v.a→v_$_a2» }",
        "fits more than one",
    );
    check_warned(
        ".global .u32 v_$_a, v_$_a1; .section .d { .b64 «v.a→v_$_a2» .b64 «v@a→v$40a» .b64 v_$_a }",
        "fits more than one",
    );
    check_warned(".func f() { v_$_a: } .section .d { .b64 «v.a→v_$_a1» }", "fits no declaration");
}

#[test]
fn sections_and_legal_names_are_not_stale() {
    check(
        ".section .mine { .b32 .mine .b32 .debug_other+4 .b32 .debug_line .b64 unknown .b64 a_$_b .b32 one-other .b64 $L__x .b8 0x1F, 1.5 .f32 1.0 }",
    );
    check(
        ".entry k(.param .u32 a_$_b) {} .func f() { .loc 1 1 1, function_name .debug_str+0, inlined_at 1 1 1\n} .section .d { .b64 a_$_b }",
    );
    check_with(
        &Options::default().scheme(Scheme::Julia),
        ".global .u32 «a.b→a_b»; .entry k(.param .u32 a_$_b) {} .section .d { .b64 a_$_b }",
    );
}

#[test]
fn a_made_up_name_gives_way_to_the_symbol() {
    for name in ["param0", "retval0"] {
        check_name(name, &format!("{name}1"), ".global .u32 ~~; .entry k() { { .param .b32 @@; st.param.b32 [@@+0], %r1; mov.b64 %rd1, ~~;
            call (@@), f, (@@); ld.param::func.b32 %r1, [@@]; ld.global.u32 %r1, [~~]; ld .param .b32 %r1, @@[0]; } }");
        check_name(
            name,
            &format!("{name}1"),
            ".func ~~(); .entry k() { .param .b32 @@; call (@@), ~~, (@@); }",
        );
    }
    check_name(
        "func_retval0",
        "func_retval01",
        ".const .u32 ~~; .func (.param .b32 @@) f() { ld.const.u32 %r1, [~~]; st.param.b32 [@@], %r1; mov.u64 %rd1, ~~; }",
    );
    for name in ["k_param_0", "k_vararg"] {
        check_name(
            name,
            &format!("{name}1"),
            ".func ~~(); .entry k(.param .b32 @@) { cvta.param.u64 %rd1, @@; cvta.global.u64 %rd1, ~~; ld.u32 %r1, [~~]; call ~~; }",
        );
        check_ambiguous(&format!(
            ".func {name}(); .entry k(.param .b32 {name}) {{ mov.b64 %rd1, «{name}»; }}"
        ));
    }
    check_name(
        "__local_depot0",
        "__local_depot01",
        ".global .u32 ~~; .func f() { .local .b8 @@[8]; mov.u64 %SPL, @@; mov.u64 %rd1, ~~; ld.global.u32 %r1, [~~]; }",
    );
    check_name(
        "temp_param_reg",
        "temp_param_reg1",
        ".func ~~(); .func f() { .reg .b32 @@; mov.b32 @@, 1; call ~~; mov.u64 %rd1, ~~; }",
    );
    check_name(
        "prototype_0",
        "prototype_01",
        ".global .u32 ~~; .func f() { @@: .callprototype _ (); ld.u64 %rd1, [~~]; call %rd1, (), @@; }",
    );
    check_name(
        "$L_brx_0",
        "$L_brx_01",
        ".global .u32 ~~; .func f() { @@: .branchtargets L; brx.idx %r1, @@; mov.u64 %rd1, ~~; L: }",
    );
    for name in ["$L__BB0_1", "LBB12_3", "BB0_1", "$L__tmp0", "Lfunc_end0"] {
        check_name(
            name,
            &format!("{name}1"),
            ".global .u32 ~~; .func f() {\n@%p1 bra @@;\nt: .branchtargets @@;\n@@:\nst.global.u32 [~~], 1;\n}",
        );
    }
}

#[test]
fn debug_data_cannot_say_which_captured_name_it_means() {
    check_warned(
        ".global .u32 Ltmp0; .func f() { «Ltmp0→Ltmp01»: } .section .d { .b64 «Ltmp0→Ltmp01» }",
        "the label or the module symbol",
    );
    check_warned(
        ".global .u32 __local_depot0; .func f() { .local .b8 «__local_depot0→__local_depot01»; } .section .d { .b64 __local_depot0 }",
        "the module symbol or the inner name",
    );
    check_name("LBB0_1", "LBB0_11", ".global .u32 ~~; .func f() { @@: } .section .d { .b32 L-@@ }");
    check_name(
        "param0",
        "param01",
        ".global .u32 ~~; .func f() { .param .b32 @@; } .section .d { .b64 ~~ }",
    );
}

#[test]
fn a_functions_parameter_never_keeps_a_variables_name() {
    check_name(
        "x",
        "x1",
        ".global .u32 x; .func f(.param .b32 @@) { mov.u64 %rd1, @@; { .reg .b32 x; mov.b32 x, 1; } } .func g() { ld.u32 %r1, [x]; .param .b32 @@; } .entry k(.param .u32 x) { { .param .b32 x; } }",
    );
    check(
        ".visible .global .u32 «a.b→a_$_b»; .func f(.param .b32 «a.b→a_$_b1») { ld.param.b32 %r1, [«a.b→a_$_b1»]; }",
    );
}

#[test]
fn a_persons_shadowing_is_no_fault() {
    check(".global .u32 x, param0, y_param_0, tmp0, BB0_, paramx, prototype_; .func g(); .func f(.param .b32 g) { .reg .b32 x, param0; { .local .u32 x; } tmp0: BB0_: prototype_: }
        .global .u32 x_param_0; .entry l(.param .u32 x_param_0) {} .entry k(.param .u32 y_param_0, .param .u32 x) { mov.u64 %rd1, y_param_0; .param .b32 paramx; }");
}

#[test]
fn an_unnamed_function_gets_its_parameters_back() {
    check(".func __unnamed_1(.param .b32 __unnamed_1_param_0); .func __unnamed_2(.param .b32 __unnamed_2_param_0, .param .b32 __unnamed_2_param_1) {
            ld.param.u32 %r1, [«_param_0→__unnamed_2_param_0»]; mov.b64 %rd1, «_param_1→__unnamed_2_param_1»; ld.param.u32 %r1, [_param_2];
            .reg .b32 _param_0; mov.b32 _param_0, 1; }
        .func f(.param .b32 f_param_0) { ld.param.u32 %r1, [_param_0]; }
        .func __unnamed_x(.param .b32 __unnamed_x_param_0) { ld.param.u32 %r1, [_param_0]; }");
    check(
        ".func __unnamed_1(.param .b32 __unnamed_1_param_0) { .param .b32 _param_0; ld.param.u32 %r1, [_param_0]; }",
    );
    check(
        ".func __unnamed_1() { .local .b32 __unnamed_1_param_0; ld.param.u32 %r1, [_param_0]; }
        .global .u32 «a.b→a_$_b»;",
    );
    let beside_symbol =
        ".global .u32 _param_0; .entry __unnamed_1(.param .b32 __unnamed_1_param_0)";
    check(&format!(
        "{beside_symbol} {{ ld.param.u32 %r1, [«_param_0→__unnamed_1_param_0»]; ld.global.u32 %r1, [_param_0]; }}"
    ));
    check_ambiguous(&format!("{beside_symbol} {{ mov.u64 %rd1, «_param_0»; }}"));
}

#[test]
fn parentheses_around_a_value_go_and_all_others_stay() {
    let marked = ".global .u32 $g, «$a.b→$24a_$_b»; .func $f(); .func $h(); .alias $h, <$f>;
        .global .u64 p = <$g>+4, q[] = {1, <$g>, generic($g), generic (<$g>), 0xFF($g), 0xFF(<$g>+4), (4), <«$a.b→$24a_$_b»>};
        .func f() { .reg .b64 $r; mov.u64 %rd1, < $g >; ld.u32 %r1, [<$g>+4]; mov.u64 %rd1, <<$g>>; mov.u32 %r1, (WARP_SZ); mov.u64 %rd1, ($g+4);
            call.uni <$f>, ($r); call ($r), <$f>, ($r); call ($r), $f; call <$f>; call ($r), <$r>, (<$r>), t; bra <$L__x>; bra«(→ »$L__x«)→»;\n$L__x: }
        .section .d { .b64 <$g> .b64 <$L__x> }";
    check(&marked.replace('<', "«(→»").replace('>', "«)→»"));
    check(".func «\"$a b\"→$24a$20b»(); .func f() { call «(→»«\"$a b\"→$24a$20b»«)→», (); }");
    let text = module(".global .u32 $g; .global .u64 p[] = {($g), (( $g ))};");
    let findings = repair(text.as_bytes(), &Options::default()).unwrap().findings;
    assert_eq!(
        findings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["`$g` stands in parentheses, where ptxas takes no name; they are dropped, in 3 places"]
    );
}

#[test]
fn non_ascii_bytes_are_escaped_where_ptxas_minds_them() {
    check(
        "«\u{FEFF}→».version 7.0 // «é→\\303\\251» «Δ→\\316\\224»t\n# 1 \"«é→\\303\\251»\"\n.func f() { add.s32 /* «é→\\303\\251» */ %r1, 4/2, 1; .pragma \"é // é\"; }",
    );
    check("// .globl «é→$c3$a9» // «é→\\303\\251»\n.visible .global .u32 «é→$c3$a9»;");
    check_warned(".file 1 \"«é→\\303\\251»«\" \"→/»«é→\\303\\251».c\"", "ptxas does not decode");
    let latin_1 = repair(b".version 7.0 // \xE9\xFF", &Options::default()).unwrap();
    assert_eq!(*latin_1.text, *br".version 7.0 // \351\377");
}

#[test]
fn a_file_gets_one_string() {
    check(
        r#".file 1 "/w«" "→/»k.c"
        .file 2 "/w/«" "→»k.c", 1, 2
        .file 3 "«/w" "→»/abs/k.c"
        .file 4 "«/w" "→»C:\\k.c"
        .file 5 "«" "→»k.c"
        .file 6 "C:\\w\\«" "→»k.c"
        .file 7 "a«\"→\042»b«\"→\042»"
        .file 8 "«\"→\042», a«" "→/»«\"→\042».c"
        .file 9 "w«" "→/»\303\251.c"
        .file 9 "w«" "→/»«\"→\042».c"
        .file 9 "a«\"→\042»;b«\"→\042»//c"
        .file 9 "a«\"→\042»/b"
        .file 9 "a«\"→\042», 1.c«\"→\042» // d"
        .file 9 "«a\"b" "→»/k.c""#,
    );
    check(".file 1 \"w«\"\n\"→/»k.c\"«→\n» .global .u32 x;");
    check(
        r#".file 1 "C:\dir\"
        .file 2 "C:\dir\" // a "comment"
        .file 2 "C:\dir\"// "x"
        .file 2 "C:\dir\"/**/.file 6 "C:\dir\" .pragma "nounroll";
        .file 3 "C:\dir\", 1, 2 .file 4 "C:\dir\" .file 5 "a\\""#,
    );
}

#[test]
fn a_host_directive_is_blanked() {
    check("«.globl a→»\n\t«.globl\tb.c, d;→» // comment\n«.globl\ne→\n» .global .u32 x;");
}

#[test]
fn a_module_label_goes_with_the_section_that_uses_it() {
    check(
        ".version 6.3 .section .debug_info { .b8 0 }\n«$L__sec_end0:→»\n«.section .debug_aranges\n{\nL: .b64 a.b // é\n.b64 $L__sec_end0-$L__func_begin0\n}→\n\n\n\n»\n.section .debug_aranges { .b64 $L__sec_end01 }",
    );
    check("«.section .debug_aranges { .b84,255 }→» «end :→» .section .other { .b64 end }");
}

#[test]
fn the_version_is_raised_just_enough() {
    for (version, rows) in [
        ("«6.3→7.0»", "L: .b8 0"),
        ("«6.3→7.5»", "L: .b32 L - L"),
        ("«7.4→7.5»", ".b32 $L__a-$L__b"),
        ("«7.0→7.5»", ".b8 -1"),
    ] {
        check_warned(&format!(".version {version}\n.section .d {{\n{rows}\n}}"), "is raised to 7.");
    }
    check(".version 7.0 .section .d { L: .b64 L+4 .b64 L+-4 }");
    check(".version 7.5 .section .d { L: .b32 L-L }");
    check(".version 10.0 .section .d { L: .b32 L-L }");
    check(
        ".version 6.3 .global .u32 «a-b→a$2db»; .func f() { L: add.s32 %r1, 1, -1; } .section .d { .b64 «a-b→a$2db» .b64 L }",
    );
}

#[test]
fn two_rules_are_off_by_default() {
    let marked =
        ".version 7.0 .target sm_75, texmode_independent«, debug→», map_f64_to_f32\n«\0\0→»\n«\0→»";
    check(&crate::split(marked).0);
    assert_eq!(
        warnings_with(
            &Options::default().enable(Rule::TrailingNul).enable(Rule::DebugTarget),
            marked
        ),
        [""; 0]
    );
}

#[test]
fn each_rule_can_be_switched_off_alone() {
    let text = "\u{FEFF}.version 6.3 .target sm_75, debug .global .u32 a.b, A7, param0, c_$_d, $e; .global .u64 p = ($e); .globl x\n end:
        .func __unnamed_1(.param .b32 __unnamed_1_param_0) { .param .b32 param0; ld.param.b32 %r1, [_param_0]; }
        .file 1 \"a\" \"b\" .section .d { L: .b64 c.d }\0";
    let all = Rule::ALL.into_iter().fold(Options::default(), Options::enable);
    for off in Rule::ALL {
        let mut found: Vec<Rule> = repair(text.as_bytes(), &all.clone().disable(off))
            .unwrap()
            .findings
            .iter()
            .filter_map(|finding| finding.rule)
            .collect();
        found.sort();
        assert_eq!(found, Rule::ALL.into_iter().filter(|&rule| rule != off).collect::<Vec<_>>());
    }
}
