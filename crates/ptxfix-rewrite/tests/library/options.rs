//! Options are checked, and take effect.

use ptxfix_rewrite::{Architecture, OptionError, Options, Rule, Scheme, Version, new_name, repair};

use crate::check;

#[test]
fn a_chosen_name_is_sound_and_has_one_owner() {
    let rename = |pairs: &[(&str, &str)]| {
        pairs
            .iter()
            .fold(Options::default(), |options, (old, new)| options.rename(old, new).unwrap())
    };
    assert_eq!(*new_name(b"a", &rename(&[("a", "b")])), *b"b");

    for unsound in ["", "a.b", "_", "9", "WARP_SZ", "A7", "%tid"] {
        assert_eq!(
            Options::default().rename("a", unsound).unwrap_err(),
            OptionError::IllegalName(unsound.into())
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
fn a_rule_that_is_off_renames_nothing() {
    let options = Options::default().disable(Rule::IllegalName);
    assert_eq!(
        (&*new_name(b"a.b", &options), &*new_name(b"A7", &options)),
        (&b"a.b"[..], &b"_$$A7"[..])
    );
    assert_eq!(*new_name(b"A7", &Options::default().disable(Rule::ReservedName)), *b"A7");
}

#[test]
fn each_rule_can_be_switched_off_alone() {
    let text = "\u{FEFF}.version 6.3 .target sm_75, debug .global .u32 a.b, A7, param0, c_$_d, $e; .global .u64 p = ($e); .globl x\n end:
        .func __unnamed_1(.param .b32 __unnamed_1_param_0) { .param .b32 param0; ld.param.b32 %r1, [_param_0]; }
        .global .u24 odd; .weak .func w(.param .b8 e[0], .param .b32 x); .global .u64 q[] = {odd-4, (odd+4)+4, generic(w)};
        .entry k() .maxntid 2 .reqntid 1 { .param .align 256 .b8 big[256]; alloca.u64 %p, 8, 0;
            // #APP\n t: // #NO_APP\n // #APP\n t: // #NO_APP\n }
        .file 1 \"a\" \"b\" .section .d { L: .b64 c.d }\0";
    let all = Rule::ALL.iter().copied().fold(Options::default(), Options::enable);
    // That one needs a module with no section.
    let expected = || Rule::ALL.iter().copied().filter(|&rule| rule != Rule::EmptyDebugTarget);
    for off in expected() {
        let mut found: Vec<Rule> = repair(text.as_bytes(), &all.clone().disable(off))
            .unwrap()
            .findings
            .iter()
            .map(|finding| finding.rule.parse().unwrap())
            .collect();
        found.sort();
        assert_eq!(found, expected().filter(|&rule| rule != off).collect::<Vec<_>>());
    }
}

#[test]
fn a_stale_reference_is_bound_under_every_scheme() {
    for &scheme in Scheme::ALL {
        let new = new_name(b"a.b", &Options::default().scheme(scheme)).escape_ascii().to_string();
        check(&format!(
            "> options: --scheme {}\n\
            .visible .global .u32 «a.b→{new}», c_$_d; .section .d {{ .b64 «a_$_b→{new}» .b64 «c.d→c_$_d» }}",
            scheme.name()
        ));
    }
}

#[test]
fn bad_and_contradictory_values_are_errors() {
    for text in ["", "7", "7.", ".8", "7.9", "7.80", "07.8", "0.1", "+7.8", "7.8.1", "v7.8", "9.10"]
    {
        assert_eq!(text.parse::<Version>(), Err(OptionError::NoVersion(text.into())));
    }
    for text in ["", "80", "sm_", "sm_8", "sm_080", "sm_80b", "sm_80,debug", "compute_80", "SM_80"]
    {
        assert_eq!(text.parse::<Architecture>(), Err(OptionError::NoArchitecture(text.into())));
    }
    assert!("nope".parse::<Rule>().unwrap_err().to_string().contains("illegal-name"));
    let [old, new]: [Version; 2] = ["7.0", "10.1"].map(|text| text.parse().unwrap());
    let at_most_old = || Options::default().max_version(old).unwrap();
    assert!(at_most_old().min_version(old).is_ok() && at_most_old().min_version(new).is_err());
    assert!(Options::default().min_version(new).unwrap().max_version(old).is_err());
    assert!(at_most_old().target("sm_80".parse().unwrap()).is_ok());
    assert!(at_most_old().target("sm_86".parse().unwrap()).is_err());
}

#[test]
fn stripping_drops_the_emptied_lines_at_the_end() {
    let options = Options::default().strip_debug();
    for (text, expected) in [
        (
            "}\n\n\t.file 1 \"a\"\n\t.section .debug_a\n{\n}\nend:\n\n.section .debug_b { }\n\n",
            "}\n",
        ),
        ("}\n.section .debug_a {\n}", "}\n"),
        ("} .file 1 \"a\" .file 2 \"b\"\n", "}\n"),
        ("}\n.file 1 \"a\"\n// kept\n.section .debug_a {\n}\n\0", "}\n// kept\n\0"),
        ("} // kept\n.file 1 \"a\" // too\n", "} // kept\n // too\n"),
        ("}\n.section .debug_a {\n}\n.section .kept { }\n", "}\n\n\n.section .kept { }\n"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let module =
                |end: &str| format!(".version 7.0\n.entry k() {{\n{end}").replace('\n', line_end);
            let stripped = repair(module(text).as_bytes(), &options).unwrap().into_owned();
            assert_eq!(String::from_utf8_lossy(&stripped.text), module(expected));
            assert_eq!(repair(&stripped.text, &options).unwrap().findings, []);
        }
    }
}

#[test]
fn a_prototype_at_the_very_end_gets_its_stub() {
    let stubbed =
        repair(b".version 7.0 .extern .func f();", &Options::default().stub("f")).unwrap();
    assert_eq!(*stubbed.text, *b".version 7.0 .weak .func f() { trap; }");
}

#[test]
fn a_chosen_name_in_ir_may_not_be_one_that_assembly_text_has() {
    let text = br#"@a = global i32 0 module asm ".reg .b64 t;""#;
    let renaming =
        |new| ptxfix_rewrite::repair_ir(text, &Options::default().rename("a", new).unwrap());
    assert!(renaming("t").unwrap_err().to_string().contains("that name is taken"));
    assert!(renaming("u").is_ok());
}

#[test]
fn a_symbol_is_needed_even_where_a_generated_name_hides_it() {
    let needed = |body: &str, options: &Options| {
        let text = format!(
            ".version 7.0 .extern .func param0(); .entry k() {{ .param .b32 param0; {body} }}"
        );
        ptxfix_rewrite::symbols(text.as_bytes(), options).unwrap()[0].is_needed
    };
    assert!(needed("call param0, (param0);", &Options::default()));
    assert!(!needed("call g, (param0);", &Options::default()));
    assert!(!needed("call param0, (param0);", &Options::default().stub("param0")));
}
