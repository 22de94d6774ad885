//! Users link against these spellings. A row here may be added, but never changed.

use std::collections::HashMap;
use std::process::Command;

use ptxfix_lex::spelling::is_legal;
use ptxfix_rewrite::{Options, Scheme, new_name};
use testkit::tools;

fn spell(scheme: Scheme, name: impl AsRef<[u8]>) -> String {
    String::from_utf8(new_name(name.as_ref(), &Options::default().scheme(scheme)).to_vec()).unwrap()
}

#[test]
fn the_spellings_are_frozen() {
    let table: [(&[u8], [&str; 5]); 17] = [
        (b"sound$1", ["sound$1"; 5]),
        (b".str.1", ["_$_str_$_1", "_$_str_$_1", "$str$1", "_str_1", "_Z4$strILi1EE"]),
        (b"a-b", ["a$2db", "a_$_b", "a$b", "a_b", "_Z3a$b"]),
        (b"$a$.b", ["$24a$24_$_b", "$a$_$_b", "$a$$b", "_a__b", "_Z3$a$I1bE"]),
        ("σ".as_bytes(), ["$cf$83", "_$__$_", "$$", "__", "_Z2$$"]),
        (
            "julia_σ_1.x".as_bytes(),
            [
                "julia_$cf$83_1_$_x",
                "julia__$__$__1_$_x",
                "julia_$$_1$x",
                "julia___1_x",
                "_Z10julia_$$_1I1xE",
            ],
        ),
        (b"a\xFF\xFEb", ["a$ff$feb", "a_$__$_b", "a$$b", "a__b", "_Z4a$$b"]),
        (b"9lives", ["_$$9lives", "_9lives", "_9lives", "_9lives", "_Z7_9lives"]),
        (b"WARP_SZ", ["_$$WARP_SZ", "_WARP_SZ", "_WARP_SZ", "_WARP_SZ", "_Z7WARP_SZ"]),
        (b"%tid", ["$25tid", "_$_tid", "$tid", "_tid", "_Z4$tid"]),
        (b"_", ["_$$_", "__", "__", "__", "_Z1_"]),
        (b"$", ["$24", "_$", "_$", "__", "_Z1$"]),
        (b"", ["_$$", "__", "__", "__", "_Z1$"]),
        (b"WARP.SZ", ["WARP_$_SZ", "WARP_$_SZ", "WARP$SZ", "_WARP_SZ", "_Z4WARPI2SZE"]),
        (
            b"f.ompvariant.S2.s6.Pnvptx",
            [
                "f_$_ompvariant_$_S2_$_s6_$_Pnvptx",
                "f_$_ompvariant_$_S2_$_s6_$_Pnvptx",
                "f$ompvariant$S2$s6$Pnvptx",
                "f_ompvariant_S2_s6_Pnvptx",
                "_Z1fI10ompvariant2S22s66PnvptxE",
            ],
        ),
        (b"_Z1fv.1", ["_Z1fv_$_1", "_Z1fv_$_1", "_Z1fv$1", "_Z1fv_1", "_ZZ1fvE2$1"]),
        (
            b"_RNvC1a1f.llvm.7",
            [
                "_RNvC1a1f_$_llvm_$_7",
                "_RNvC1a1f_$_llvm_$_7",
                "_RNvC1a1f$llvm$7",
                "_RNvC1a1f_llvm_7",
                "_RNvC1a1f$llvm$7",
            ],
        ),
    ];
    for (name, expected) in table {
        assert_eq!(
            Scheme::ALL.iter().map(|&scheme| spell(scheme, name)).collect::<Vec<_>>(),
            expected,
            "for {}",
            name.escape_ascii()
        );
    }
    for (name, expected) in [
        ("_Z1fILi128EEvv.1", "_ZZ1fILi128EEvvE2$1"),
        ("_Z3a.bv", "_Z3a$bv"),
        ("_Z1fv@V1", "_ZZ1fvE3$V1"),
        ("_Z1fvQ.1", "_Z6_Z1fvQILi1EE"),
        ("_Z1fv$a.1", "_ZZ1fvE4$a$1"),
        ("_Z1fvE.1", "_Z6_Z1fvEILi1EE"),
        ("_Zap.1", "_Z4_ZapILi1EE"),
        ("_Result.1", "_Z7_ResultILi1EE"),
        ("a.0.007.3d..", "_Z1aILi0E4_0073_3d1$1$E"),
    ] {
        assert_eq!(spell(Scheme::Itanium, name), expected);
    }
}

#[test]
fn deep_templates_stay_mangled_unless_parsing_them_takes_too_long() {
    let nested = format!("_Z1fI{}i{}Evv.1", "N1n1AI".repeat(25), "EE".repeat(25));
    assert!(spell(Scheme::Itanium, nested).starts_with("_ZZ1fI"));
    let conversion = |depth| {
        spell(Scheme::Itanium, format!("_ZN1Acv{}i{}Ev.1", "T_I".repeat(depth), "E".repeat(depth)))
    };
    let flat =
        |count| spell(Scheme::Itanium, format!("_Z{}cv{}v.1", 2 + 2 * count, "_I".repeat(count)));
    assert!(flat(12).starts_with("_ZZ26cv") && flat(13).starts_with("_Z33_Z28cv"), "{}", flat(13));
    assert!(conversion(40).starts_with("_Z170_ZN1Acv"), "{}", conversion(40));
    assert_eq!(spell(Scheme::Itanium, "_ZN1AcviEv.1"), "_ZZN1AcviEvE2$1");
}

#[test]
fn short_names_become_legal_and_never_meet_under_escape() {
    let mut seen: HashMap<String, Vec<u8>> = HashMap::new();
    let mut names = vec![Vec::new()];
    for len in 1..=7 {
        names = names
            .iter()
            .flat_map(|name| b"_$.-a2".iter().map(move |&byte| [name, &[byte][..]].concat()))
            .collect();
        for name in names.iter().filter(|name| !is_legal(name)) {
            let schemes = if len <= 4 { Scheme::ALL } else { &[Scheme::Escape] };
            assert!(
                schemes.iter().all(|&scheme| is_legal(spell(scheme, name).as_bytes())),
                "{}",
                name.escape_ascii()
            );
            assert_eq!(
                seen.insert(spell(Scheme::Escape, name), name.clone()),
                None,
                "{}",
                name.escape_ascii()
            );
        }
    }
    assert!(seen.len() > 300_000);
}

#[test]
fn itanium_names_demangle() {
    let mangled = [
        "_Z1fv",
        "_Z1fILi128EEvv",
        "_Z6reduceIfEvPKT_PS0_i",
        "_ZNSt6vectorIiSaIiEE9push_backERKi",
        "_ZN2ns5valueE",
        "_ZL5table",
        "_ZTV6Spring",
        "_ZTS6Spring",
        "_ZTI6Spring",
        "_ZGVZ7next_idvE2id",
        "_ZZ7next_idvE2id_0",
        "_ZN12_GLOBAL__N_15stepsE",
        "_ZNK6Spring2atE2V3",
        "_ZN6SpringC2Ev",
        "_ZThn8_N1A1fEv",
        "_Z4eachIZ4stepEUliE_EviT_",
        "_ZN1AplERKS_",
        "_Z1fB5cxx11v",
        "_ZN4core3fmt5write17h0123456789abcdefE",
        "_ZN21_$LT$app..T000001$GT$2eq17h0123456789abcdefE",
    ];
    let mut cases: Vec<(String, String)> = Vec::new();
    for (name, suffix) in
        mangled.iter().flat_map(|name| [".1", ".llvm.123", ".cold"].map(|suffix| (name, suffix)))
    {
        cases.push((format!("{name}{suffix}"), format!("::{}", suffix.replace('.', "$"))));
    }
    let plain = [
        ("_Z1fv.1", "f()::$1"),
        ("saxpy.f32.128", "saxpy<f32, 128>"),
        (".str.1", "$str<1>"),
        ("9lives", "_9lives"),
        ("a..b.", "a<$, b, $>"),
        ("anon.3f.0.llvm.17288412077318841207", "anon<_3f, 0, llvm, 17288412077318841207>"),
        ("größe", "gr$$$$e"),
        (mangled[19], "::eq::h0123456789abcdef"),
    ];
    cases.extend(plain.map(|(name, reading)| (name.to_owned(), reading.to_owned())));
    for demangler in ["c++filt", "llvm-cxxfilt-19"].into_iter().filter_map(tools::on_path) {
        let names = cases.iter().map(|(name, _)| spell(Scheme::Itanium, name));
        let output =
            String::from_utf8(tools::output_of(Command::new(&demangler).args(names), b"")).unwrap();
        assert_eq!(output.lines().count(), cases.len());
        for (reading, (name, end)) in output.lines().zip(&cases) {
            assert!(
                reading.ends_with(end) && !reading.starts_with("_Z"),
                "{} reads {name} as {reading}",
                demangler.display()
            );
        }
    }
}
