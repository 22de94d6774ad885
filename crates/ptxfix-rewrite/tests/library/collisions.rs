//! New names differ from every other name.

use ptxfix_rewrite::{Change, OptionError, Options, Reason, Rule, Scheme, new_name, repair};

use crate::{check, check_with, module, refusal_with};

fn scheme(scheme: Scheme) -> Options {
    Options::default().scheme(scheme)
}

#[test]
fn private_names_are_numbered_from_one_counter() {
    check_with(
        &scheme(Scheme::Llvm),
        ".global .u32 «.str→_$_str1», «<str>→_$_str_$_», _$_str, «another-str→another_$_str»;
        .func «.function.→_$_function_$_2»() {} .func _$_function_$_() {}",
    );
}

#[test]
fn every_scope_counts() {
    for taken in [
        ".reg .b32 a_$_b;",
        "a_$_b:",
        ".param .b32 a_$_b;",
        ".shared .b32 a_$_b;",
        "p: .callprototype _ (.param .b32 a_$_b);",
    ] {
        check(&format!(".global .u32 «a.b→a_$_b1»; .entry k() {{ {{ {taken} }} }}"));
    }
    check(".global .u32 «a.b→a_$_b2», a_$_b, a_$_b1;");
    check(
        ".global .u32 «a.5→a_$_510», «a.10→a_$_10», a_$_<10>, a_$_51; .global .u32 a_$_52, a_$_53, a_$_54, a_$_55, a_$_56, a_$_57, a_$_58, a_$_59;",
    );
    check(".global .u32 «a.→a_$_4000000000», a_$_, a_$_<4000000000>, a_$_<3>;");
    check(".global .u32 a_$_; .func f() { .reg .b32 «a.→a_$_»<2>; }");
    check(
        ".global .u32 a_$_7; .func f() { .reg .b32 «a.→a_$_1_»<9>, «b.→b_$_»<9>, «b.3→b_$_32»; }",
    );
    check(
        ".global .u32 «a.7→a_$_7»; .func f() { .reg .b32 «a.→a_$_1_»<9>, «c.→c_$_2_»<2>; { .reg .b32 c_$_<3>; } }",
    );
    check_with(&scheme(Scheme::Openmp), ".global .u32 «.L__x→$L__x1»; .func f() {\n$L__x:\nret; }");
    check_with(&scheme(Scheme::Julia), ".global .u32 «a.b→a_b1»; .section .d { .b64 a_b }");
}

#[test]
fn all_declarations_of_one_spelling_get_one_name() {
    check(
        ".global .u32 a_$_b, «a.b→a_$_b1»; .entry k() { .reg .b32 «a.b→a_$_b1»; } .entry l(.param .u32 «a.b→a_$_b1») {}",
    );
}

#[test]
fn linkable_names_come_first_and_are_never_numbered() {
    let julia = scheme(Scheme::Julia);
    for linkable in [
        ".visible .global .u32",
        ".extern .global .u32",
        ".weak .global .u32",
        ".common .global .u32",
        ".entry",
    ] {
        check_with(&julia, &format!(".global .u32 «a-b→a_b1»; {linkable} «a.b→a_b»;"));
        let reason = refusal_with(&julia, &format!(".global .u32 a_b; {linkable} «a.b»;"));
        assert_eq!(reason, Reason::Taken { old: b"a.b".to_vec(), new: "a_b".to_owned() });
    }
    check_with(&julia, ".global .u32 «a-b→a_b1»; .func «a.b→a_b»(); .visible .func «a.b→a_b»() {}");
    refusal_with(&julia, ".visible .global .u32 a-b, «a.b»;");
    refusal_with(&julia, ".visible .global .u32 «a.b»; .entry k(.param .u32 a_b) {}");
    refusal_with(&julia, ".visible .global .u32 «a.»<2>, a_1;");
    assert!(matches!(
        refusal_with(&julia, ".visible .global .u32 «a.1»<2>;"),
        Reason::UnlinkableRange(_)
    ));
    assert!(matches!(
        refusal_with(&scheme(Scheme::Itanium), ".visible .global .u32 «a.b»<2>;"),
        Reason::UnlinkableRange(_)
    ));
}

#[test]
fn a_numbered_itanium_name_still_demangles() {
    check_with(
        &scheme(Scheme::Itanium),
        ".global .u32 «a.b→_Z1aI1bLi1EE», _Z1aI1bE, param0; .func f() { .param .b32 «param0→param02»; }",
    );
}

#[test]
fn the_user_may_choose_any_free_name() {
    let rename = |pairs: &[(&str, &str)]| {
        pairs
            .iter()
            .fold(Options::default(), |options, (old, new)| options.rename(old, new).unwrap())
    };
    check_with(
        &rename(&[("a", "b"), ("b", "a")]),
        "// .globl «a→b»\n.global .u32 «a→b», «b→a»; .global .u64 p = «b→a»;",
    );
    check_with(
        &rename(&[("a", "a"), ("missing", "a2"), ("\"c.d\"", "c")]),
        ".global .u32 a, a2, «c.d→c»; .func f() { .reg .b32 «c.d→c_$_d»; }",
    );
    check_with(&rename(&[("a_$_b", "c")]), ".visible .global .u32 «a.b→a_$_b», «a_$_b→c»;");
    check_with(&rename(&[("c", "a_$_b")]), ".global .u32 «a.b→a_$_b1», «c→a_$_b»;");
    check_with(
        &rename(&[("param0", "g")]),
        ".global .u32 «param0→g»; .func f() { .param .b32 param0; st.param.b32 [param0], 1; ld.u32 %r1, [«param0→g»]; }",
    );
    refusal_with(&rename(&[("a", "b")]), ".global .u32 «a», b;");
    refusal_with(&rename(&[("a", "b"), ("b", "c")]), ".global .u32 «a», b; .func f() { b: }");
    refusal_with(&rename(&[("a", "%r1")]), ".global .u32 «a»; .func f() { .reg .b32 %r<2>; }");
    assert_eq!(*new_name(b"a", &rename(&[("a", "b")])), *b"b");

    for unsound in ["", "a.b", "_", "9", "WARP_SZ", "A7", "%tid"] {
        assert_eq!(
            Options::default().rename("a", unsound).unwrap_err(),
            OptionError::UnsoundName(unsound.into())
        );
    }
    assert!(
        rename(&[("a", "b"), ("a", "b")])
            .rename("a", "c")
            .is_err_and(|error| error == OptionError::RenamedTwice(b"a".to_vec()))
    );
    assert!(
        rename(&[("a", "b")])
            .rename("c", "b")
            .is_err_and(|error| error == OptionError::SharedName("b".to_owned()))
    );
}

#[test]
fn a_finding_says_what_the_name_is_and_how_often_it_is_used() {
    let text = module("// .globl a.b\n.extern .global .u32 a.b; .weak .global .u32 a.b; .extern .global .u32 a.b; .global .u64 p[] = {a.b, a.b};
        .visible .entry A7(.param .u32 p.0) { .reg .b32 r.0; .shared .u32 s.0; l.0: bra l.0; } .extern .func f.0(); .common .global .u32 x; .shared .u32 param0;
        .func g() { .param .u32 param0; } .section .d { .b64 a_$_b }");
    let options = Options::default().scheme(Scheme::Julia).rename("x", "y").unwrap();
    let repaired = repair(text.as_bytes(), &options).unwrap();
    let findings: Vec<String> =
        repaired.findings.iter().map(|finding| format!("{}: {finding}", finding.label())).collect();
    assert_eq!(
        findings,
        [
            "illegal-name: weak variable `a.b` has a name that PTX does not allow; becomes `a_b`, with 2 uses",
            "reserved-name: visible kernel `A7` has a name that ptxas reserves; becomes `_A7`, with 0 uses",
            "illegal-name: parameter `p.0` has a name that PTX does not allow; becomes `p_0`, with 0 uses",
            "illegal-name: register `r.0` has a name that PTX does not allow; becomes `r_0`, with 0 uses",
            "illegal-name: variable `s.0` has a name that PTX does not allow; becomes `s_0`, with 0 uses",
            "illegal-name: label `l.0` has a name that PTX does not allow; becomes `l_0`, with 1 use",
            "illegal-name: extern function `f.0` has a name that PTX does not allow; becomes `f_0`, with 0 uses",
            "rename: common variable `x` is to be renamed; becomes `y`, with 0 uses",
            "captured-name: parameter `param0` has the name of a module symbol; becomes `param01`, with 0 uses",
            "stale-reference: reference `a_$_b` is not spelled as any declaration is; becomes `a_b`, with 1 use",
        ]
    );
    assert_eq!(repaired.findings[0].span.start, text.find("a.b;").unwrap());
    assert!(repaired.findings.iter().all(|finding| matches!(&finding.change, Change::Rename(rename) if *rename.old == text.as_bytes()[finding.span.clone()])));
    assert_eq!(
        repaired.renames().map(|rename| &*rename.new).collect::<Vec<_>>(),
        ["a_b", "_A7", "f_0", "y"]
    );
}

#[test]
fn the_host_can_look_up_kernels_and_device_variables() {
    let text = module(
        ".entry a.0(); .global .u32 a.1; .const .u32 a.2; .visible .shared .u32 a.3; .visible .func a.4();",
    );
    let findings = repair(text.as_bytes(), &Options::default()).unwrap().findings;
    let symbols = findings.iter().filter_map(|finding| finding.renamed_symbol());
    assert_eq!(
        symbols.map(|(_, symbol)| symbol.is_host_addressable()).collect::<Vec<_>>(),
        [true, true, true, false, false]
    );
}

#[test]
fn a_rule_that_is_off_renames_nothing() {
    let options = Options::default().disable(Rule::IllegalName);
    check_with(&options, ".global .u32 a.b, «A7→_$$A7»; .section .d { .b64 a_$_b }");
    assert_eq!(
        (&*new_name(b"a.b", &options), &*new_name(b"A7", &options)),
        (&b"a.b"[..], &b"_$$A7"[..])
    );
    assert_eq!(*new_name(b"A7", &Options::default().disable(Rule::ReservedName)), *b"A7");
}
