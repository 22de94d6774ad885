//! Options are checked, and take effect.

use ptxfix_rewrite::{OptionError, Options, Rule, Scheme, new_name, repair};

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
        .file 1 \"a\" \"b\" .section .d { L: .b64 c.d }\0";
    let all = Rule::ALL.iter().copied().fold(Options::default(), Options::enable);
    for &off in Rule::ALL {
        let mut found: Vec<Rule> = repair(text.as_bytes(), &all.clone().disable(off))
            .unwrap()
            .findings
            .iter()
            .map(|finding| finding.rule.parse().unwrap())
            .collect();
        found.sort();
        assert_eq!(
            found,
            Rule::ALL.iter().copied().filter(|&rule| rule != off).collect::<Vec<_>>()
        );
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
