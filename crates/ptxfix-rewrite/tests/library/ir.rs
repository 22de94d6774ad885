//! `repair_ir`: what is renamed, what only looks like a name, and what is refused.

use ptxfix_rewrite::{Kind, Linkage, Options, RefusalKind, Rule, Scheme, new_name, repair_ir};

fn repaired(text: &str, options: &Options) -> String {
    let repaired = repair_ir(text.as_bytes(), options).unwrap_or_else(|error| panic!("{error}"));
    String::from_utf8(repaired.text.into_owned()).unwrap()
}

/// In `template`, `«old→new»` marks each change.
#[track_caller]
fn check_with(options: &Options, template: &str) {
    let side = |index: usize| -> String {
        let parts = template.split(['«', '»']);
        parts.map(|part| part.split('→').nth(index).unwrap_or(part)).collect()
    };
    for dress in [str::to_owned, |text: &str| text.replace('\n', "\r\n") + "\r\n"] {
        assert_eq!(repaired(&dress(&side(0)), options), dress(&side(1)));
    }
    assert_eq!(repaired(&format!("\u{FEFF}{}", side(0)), options), side(1));
}

#[track_caller]
fn check(template: &str) {
    check_with(&Options::default(), template);
}

#[track_caller]
fn refused(text: &str, options: &Options) -> RefusalKind {
    repair_ir(text.as_bytes(), options).unwrap_err().refusals[0].kind
}

#[test]
fn the_sample_is_repaired_once() {
    let read = |name| std::fs::read_to_string(testkit::root().join("testdata/ir").join(name));
    let fixed = read("fixed.ll").unwrap();
    assert_eq!(repaired(&read("broken.ll").unwrap(), &Options::default()), fixed);
    assert_eq!(repaired(&fixed, &Options::default()), fixed);
}

#[test]
fn all_forms_of_a_name_are_one() {
    check(
        r#"$«"a\2db"→a$2db» = comdat any
        @«a-b→a$2db» = global [2 x ptr] [ptr @«"a-b"→a$2db», ptr @«"\61\2Db"→a$2db»], comdat($«a-b→a$2db»)
        @«"\01c.d"→c_$_d» = alias void (), ptr @«"e\\f"→e$5cf»
        @«"64"→_$$64» = ifunc void (), ptr bitcast (ptr @«"e\f"→"e$5cf"»to ptr)
        define void @«"e\5Cf"→e$5cf»() { ret void }
        declare !dbg !1 %"t(" @«WARP_SZ→_$$WARP_SZ» ; no parameters
          ()
        declare void @«"%x"→$25x»()
        ^0 = gv: (name: «"a-b"→"a$2db"»)
        !0 = !DISubprogram(name: "c.d", linkageName: «"\01c.d"→"c_$_d"»)
        !1 = !DISubprogram(linkageName:«"c.d"→"c_$_d"»)"#,
    );
    check(
        r#"@«"\01a.b"→"\01a_$_b"» = global ptr @«a.b→a_$_b»
        @«a.b→a_$_b» = external global ptr"#,
    );
}

#[test]
fn what_only_looks_like_a_name_stays() {
    check(
        r#"source_filename = "a.b" ; @a.b "
        /* @a.b " */ %a.b = type { %"@a.b" }
        $other.group = comdat any
        @«a.b→a_$_b» = constant [4 x i8] c"@a.b", section "a.b;" @0 = global ptr @«a.b→a_$_b»
        @llvm.used = appending global [0 x ptr] []
        @"\01plain" = global i8 0
        define void @f(i8 %$a.b, i8 %x$a.b, i8 %define) "asm"="a.b" {
        $a.b:
          call void @llvm.trap(), !$a.b !0
          br label %"a.b"
        }
        !0 = !DISubprogram(name: "a.b", linkageName: "inlined.away")"#,
    );
}

#[test]
fn a_finding_says_what_llc_makes_of_the_symbol() {
    use {Kind::*, Linkage::*};
    let text = br#"@a. = internal thread_local(localexec) addrspace(3) global i8 0
        @b. = common addrspace(1) global ptr @c.
        @c. = external constant i8
        define linkonce_odr { i8 } @d.() { %internal = call i8 @e.() call void @f.() }
        declare extern_weak i8 @e.()
        define internal ptx_kernel void @f.() {}
        define cc 71 void @g.() {}
        define void @h.() {}
        define void @i.() {}
        !0 = !{ptr @h., !"maxntidx", i32 1, !"kernel", i32 1}
        !1 = !{ptr @i., !"kernel", i32 0}
        !2 = !{ptr @i.}
        !3 = !{!"kernel", i32 1}"#;
    let repaired = repair_ir(text, &Options::default()).unwrap();
    let facts = repaired
        .renames()
        .map(|found| (found.kind, found.linkage.unwrap(), found.is_host_addressable, found.uses));
    let expected = [
        (Variable, Private, false, 0),
        (Variable, Common, true, 0),
        (Variable, Extern, true, 1),
        (Function, Weak, false, 0),
        (Function, Extern, false, 1),
        (Kernel, Private, true, 1),
        (Kernel, Visible, true, 0),
        (Kernel, Visible, true, 1),
        (Function, Visible, false, 2),
    ];
    assert_eq!(facts.collect::<Vec<_>>(), expected);
}

#[test]
fn a_linkable_name_is_spelled_as_in_ptx() {
    for &scheme in Scheme::ALL {
        let options = Options::default().scheme(scheme);
        for name in ["a.b", "σ", "64", "_", "%tid", "<lambda>", "_Z1fv.1", "$a.b"] {
            let new = String::from_utf8(new_name(name.as_bytes(), &options).into()).unwrap();
            check_with(&options, &format!("declare void @«\"{name}\"→{new}»()"));
            check_with(&options, &format!("declare void @«\"\\01{name}\"→{new}»()"));
        }
    }
}

#[test]
fn only_private_names_are_numbered() {
    let julia = Options::default().scheme(Scheme::Julia);
    check_with(
        &julia,
        r#"@«a.b→a_b1» = private global i8 0
        @«a-b→a_b» = global i8 0
        $c_d = comdat any
        @«c.d→c_d2» = private global i8 0
        module asm ".global .b8 e_f;"
        @«e.f→e_f3» = private global i8 0"#,
    );
    assert_eq!(refused("@a.b = global i8 0 @a_b = global i8 0", &julia), RefusalKind::NameTaken);
    assert_eq!(refused("@a.b = global i8 0 @a-b = global i8 0", &julia), RefusalKind::NameTaken);
}

#[test]
fn names_that_llc_makes_up_are_avoided() {
    let julia = Options::default().scheme(Scheme::Julia);
    check_with(
        &julia,
        "@«k_param_0→k_param_0_» = internal global i8 0
        @«k.param.1→k_param_1_» = internal global i8 0
        @other_param_0 = internal global i8 0
        @0 = private global i8 0
        @«__unnamed_1→__unnamed_1_» = internal global i8 0
        @__unnamed_2 = global i8 0
        define void @k(i8, i8) {}",
    );
    // llc would silently print one variable for the two.
    let merged = "@0 = private global i8 0 @__unnamed_1 = global i8 1";
    assert_eq!(refused(merged, &julia), RefusalKind::NameTaken);
}

#[test]
fn the_options_choose_names_and_rules() {
    let swap = Options::default().rename("a", "b").unwrap().rename("b", "a").unwrap();
    check_with(&swap, r#"@«a→b» = global ptr @«"\01b"→a» @«"\01b"→a» = global i8 0"#);
    let (taken, unprintable) = (swap.clone().rename("c", "d"), swap.rename("c", "%d"));
    let text = "@c = private global i8 0 @d = private global i8 0";
    assert_eq!(refused(text, &taken.unwrap()), RefusalKind::NameTaken);
    assert_eq!(refused(text, &unprintable.unwrap()), RefusalKind::Conflict);
    let options = Options::default().disable(Rule::ReservedName);
    check_with(&options, "@A7 = global ptr @«a.b→a_$_b» @«a.b→a_$_b» = global i8 0");
}

#[test]
fn a_name_in_assembly_text_is_refused() {
    let module = |name: &str, assembly: &str| format!("declare void @\"{name}\"()\n{assembly}");
    for (name, assembly) in [
        ("a.b", r#"module asm ".alias c, a.b;""#),
        ("a-b", r#"call void asm sideeffect "call\09a\2Db;", ""()"#),
        ("$a.b", r#"call void asm "call $$a.b;", ""()"#),
        ("k.1", r#"call i32 asm "ld.param.b32 $0, [k.1_param_0];", "=r"()"#),
        ("64", "call i64 asm ; why\n \"mov.u64 $0, 64;\", \"=l\"()"),
    ] {
        let error = repair_ir(module(name, assembly).as_bytes(), &Options::default()).unwrap_err();
        assert_eq!(error.refusals[0].kind, RefusalKind::Ambiguous, "{name}");
        assert!(error.refusals[0].position.line > 1, "{name}");
    }
    for name in ["0", "64", "mov.u", "%tid", "=l", "x;m"] {
        let text = module(name, r#"call i64 asm "mov.u64 $0, %tid.x;mov.b64 $0, 640;", "=l"()"#);
        assert_ne!(repaired(&text, &Options::default()), text);
    }
    // llc itself prints this private name as `a_$_b`.
    let text = "@«a.b→a_$_b» = internal global i8 0 module asm \".global .u64 p = a_$_b;\"";
    check(text);
    let (text, openmp) = (text.replace("«a.b→a_$_b»", "a.b"), Scheme::Openmp);
    assert_eq!(refused(&text, &Options::default().scheme(openmp)), RefusalKind::Ambiguous);
}

#[test]
fn anything_but_a_whole_module_is_refused() {
    let options = Options::default();
    for text in ["", "; a comment", ".version 7.0", "module { }", "%PDF-1.7", "int main() {}"] {
        assert_eq!(refused(text, &options), RefusalKind::NotPtx, "{text}");
    }
    assert_eq!(refused("@a = constant [1 x i8] c\"cut", &options), RefusalKind::HiddenText);
    check("; ModuleID = 'empty'");
}

#[test]
fn any_mix_of_tokens_is_renamed_one_to_one() {
    let tokens = "@|@|$|\"|\"|\\01|\\|a.b|a_b|a|-|%|0|:|;|/*|*/|\n| |(|}| = | = internal |define |\
        declare |call | asm |linkageName:|!\"kernel\", i32 1|_param_0|__unnamed_1|@a.b|@\"\\01a.b\"";
    let (tokens, mut rng) = (tokens.split('|').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    for _ in 0..50_000 {
        let text: String = (0..rng.usize(..16)).map(|_| *rng.choice(&tokens).unwrap()).collect();
        testkit::oracle::check_any_ir(text.as_bytes());
    }
}
