//! What a repair says of itself.

use ptxfix_rewrite::{Options, Scheme, repair};

use crate::example::module;

#[test]
fn a_finding_says_what_the_name_is_and_how_often_it_is_used() {
    let text = module("// .globl a.b\n.extern .global .u32 a.b; .weak .global .u32 a.b; .extern .global .u32 a.b; .global .u64 p[] = {a.b, a.b};
        .visible .entry A7(.param .u32 p.0) { .reg .b32 r.0; .shared .u32 s.0; l.0: bra l.0; } .extern .func f.0(); .common .global .u32 x; .shared .u32 param0;
        .func g() { .param .u32 param0; } .section .d { .b64 a_$_b }");
    let options = Options::default().scheme(Scheme::Julia).rename("x", "y").unwrap();
    let repaired = repair(text.as_bytes(), &options).unwrap();
    let findings: Vec<String> =
        repaired.findings.iter().map(|finding| format!("{}: {finding}", finding.rule)).collect();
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
    assert!(
        repaired
            .findings
            .iter()
            .all(|finding| *finding.rename().unwrap().old == text.as_bytes()[finding.span.clone()])
    );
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
        symbols.map(|rename| rename.is_host_addressable).collect::<Vec<_>>(),
        [true, true, true, false, false]
    );
}

#[test]
fn one_finding_counts_all_parentheses_around_a_name() {
    let text = module(".global .u32 $g; .global .u64 p[] = {($g), (( $g ))};");
    let findings = repair(text.as_bytes(), &Options::default()).unwrap().findings;
    assert_eq!(
        findings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["`$g` stands in parentheses, where ptxas takes no name; they are dropped, in 3 places"]
    );
}
