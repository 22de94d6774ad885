//! `ptxfix ir`, on the sample and on what real compilers print.

use std::fs;

use ptxfix_rewrite::Map;
use testkit::tools::{self, CUDA_13};

use crate::{Sandbox, ambiguous, kernel};

fn with_sample() -> Sandbox {
    let read = |name| (name, fs::read(testkit::root().join("testdata/ir").join(name)).unwrap());
    Sandbox::with(&[read("broken.ll"), read("fixed.ll")])
}

#[test]
fn it_filters_checks_and_maps() {
    let sandbox = with_sample();
    let notes = sandbox.ok("ptxfix ir broken.ll | cmp - fixed.ll").err;
    assert!(notes.contains("kernel `main::{lambda#1}` is now `main$3a$3a$7b"), "{notes}");
    sandbox
        .ok("{ printf def; sleep 0.1; echo 'ine void @a.b() {}'; } | ptxfix ir | grep -F 'a_$_b'");
    sandbox
        .ok("for n in {1..999}; do cat fixed.ll; done > long; cat long | ptxfix ir - | cmp - long");

    let report = sandbox.exits(1, "ptxfix ir --check --output-format concise broken.ll").out;
    assert!(report.starts_with("broken.ll:7:2: illegal-name: visible variable `a-b`"), "{report}");
    assert_eq!(report.lines().count(), 5);
    assert_eq!(sandbox.ok("cat fixed.ll | ptxfix ir --check").out, "");

    sandbox.write("pairs", "64 n\n");
    let options = "--scheme julia --rename 'σ=sigma' --rename-file pairs --map map.json";
    sandbox.ok(&format!("ptxfix ir {options} broken.ll -o broken.ll"));
    sandbox.ok("grep '^@n = ' broken.ll && ptxfix ir --check broken.ll");
    let restored = sandbox.ok("echo a_b sigma n | ptxfix restore --map map.json").out;
    assert_eq!(restored, "a-b σ 64\n");
}

#[test]
fn each_command_points_to_the_right_one() {
    let sandbox = with_sample();
    sandbox.write("k.ptx", kernel("k"));
    sandbox.write("k.bc", b"BC\xC0\xDE");
    sandbox.write("number.ptx", ambiguous());
    sandbox.fails("ptxfix ir k.ptx", "it is PTX");
    sandbox.fails("ptxfix ir --check k.bc", "llvm-dis -o - FILE | ptxfix ir");
    sandbox.fails("ptxfix ir < /dev/null", "it is empty");
    sandbox.fails("ptxfix ir --check .", "is a directory");
    sandbox.fails("ptxfix --strip-debug ir fixed.ll", "for PTX");
    sandbox.fails("ptxfix broken.ll", "`ptxfix ir`");
    sandbox.fails("ptxfix number.ptx", "`ptxfix ir`");
}

#[test]
fn the_sample_goes_through_each_llc() {
    let Some(ptxas) = CUDA_13.program("ptxas") else { return };
    for (_, llc) in tools::llcs() {
        let sandbox = with_sample();
        sandbox.install("llc", &llc);
        sandbox.install("ptxas", &ptxas);
        assert!(sandbox.run("llc < broken.ll").err.contains("unsupported characters"));
        sandbox
            .ok("ptxfix ir broken.ll | llc -mcpu=sm_80 | ptxfix | ptxas -arch=sm_80 -o k.cubin -");
    }
}

const CPP: &str = r#"#include <map>
#include <string>
int counter asm("count-er");
__attribute__((weak)) int twice(int) asm("<twice>");
int twice(int x) { asm("" : "+r"(x)); return 2 * x; }
int größe(const char *key) {
  static std::map<std::string, int> seen{{"@\"count-er\"", 1}};
  return [&] { return seen[key] += twice(counter); }();
}"#;

const RUST: &str = r#"#[unsafe(export_name = "größe-1")]
pub fn size(text: &str) -> String {
    let words: std::collections::BTreeSet<_> = text.split("@größe-1").collect();
    format!("{words:?}")
}"#;

/// `opt` prints both modules in one form. With the old names put back, they are the same.
#[test]
fn real_ir_stays_valid_and_differs_only_in_names() {
    let (Some(_), Some(_)) = (tools::on_path("clang++-22"), tools::on_path("opt-22")) else {
        return;
    };
    let sandbox = Sandbox::with(&[("k.cpp", CPP), ("k.rs", RUST)]);
    for compile in [
        "clang++-22 -g -S -emit-llvm k.cpp -o k.ll",
        "rustc -g --edition 2024 --crate-type lib --emit llvm-ir k.rs",
    ] {
        sandbox
            .ok(&format!("{compile} && rm -f map.json && ptxfix ir --map map.json k.ll -o new.ll"));
        assert_eq!(
            sandbox.ok("ptxfix ir --check new.ll && opt-22 -passes=verify new.ll -o k.bc").out,
            ""
        );
        let Map { mut entries, .. } = Map::parse(sandbox.read("map.json").as_bytes()).unwrap();
        assert!(entries.len() > 2);

        let mut restored = sandbox.read("new.ll");
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.new.len()));
        for entry in entries {
            let (new, old) = (&entry.new, str::from_utf8(entry.old()).unwrap());
            restored =
                restored.replace(&format!("\"{new}\""), new).replace(&**new, &format!("\"{old}\""));
        }
        sandbox.write("restored.ll", restored);
        sandbox.ok(r#"diff <(opt-22 -S < k.ll | sed -E 's/(@|linkageName: )"\\01/\1"/g') <(opt-22 -S < restored.ll)"#);
    }
}
