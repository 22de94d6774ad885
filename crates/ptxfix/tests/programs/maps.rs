//! `--map`, `--rename`, `name` and `restore`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use testkit::inputs::HEADER;

use crate::{Sandbox, kernel};

fn map(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("map.json")).unwrap()
}

fn pairs(sandbox: &Sandbox) -> Vec<String> {
    let text =
        |entry: &Value| ["file", "old", "new"].map(|key| entry[key].as_str().unwrap()).join(" ");
    map(sandbox)["symbols"].as_array().unwrap().iter().map(text).collect()
}

#[test]
fn a_map_lists_the_module_symbols() {
    let sandbox = Sandbox::with(&[(
        "a.ptx",
        format!("{HEADER}.extern .func f.g(.param .b32 f.g_param_0); .const .u32 \"a\\\"b\";"),
    )]);
    sandbox.ok("ptxfix a.ptx --map map.json");
    assert_eq!(
        map(&sandbox),
        json!({"version": 1, "symbols": [
            {"file": "a.ptx", "old": "f.g", "new": "f_$_g", "kind": "function", "linkage": "extern"},
            {"file": "a.ptx", "old": "a\"b", "new": "a$22b", "kind": "variable", "linkage": "private"},
        ]})
    );
}

#[test]
fn a_later_run_keeps_what_it_does_not_replace() {
    let sandbox = Sandbox::with(&[
        ("a.ptx", kernel("a.x")),
        ("b.ptx", kernel("b.x")),
        ("map.json", String::new()),
    ]);
    sandbox.ok("ptxfix b.ptx --map map.json && ptxfix a.ptx --map map.json && ptxfix -i a.ptx --map map.json --scheme julia");
    sandbox.ok("ptxfix -i a.ptx --map map.json");
    assert_eq!(pairs(&sandbox), ["a.ptx a.x a_x", "b.ptx b.x b_$_x"]);

    sandbox.ok("rm map.json; for taken in a_b z; do echo \".version 7.0 .global .u32 a.b, $taken;\" | ptxfix --scheme julia --map map.json; done");
    assert_eq!(pairs(&sandbox), ["- a.b a_b1", "- a.b a_b"]);
}

#[test]
fn parallel_runs_share_a_map() {
    let sandbox = Sandbox::new();
    (0..24).for_each(|index| sandbox.write(&format!("{index}.ptx"), kernel(&format!("k.{index}"))));
    sandbox.ok("for file in *.ptx; do ptxfix -i $file --map map.json & done; wait");
    assert_eq!(pairs(&sandbox).len(), 24);
}

#[test]
fn the_callers_own_lock_does_not_block_the_map() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b"))]);
    sandbox.ok("timeout 60 flock . flock map.json ptxfix --map map.json a.ptx");
    assert_eq!(pairs(&sandbox), ["a.ptx a.b a_$_b"]);
    assert_eq!(sandbox.ok("ls -A").out, "a.ptx\nmap.json\n");
}

#[test]
fn a_map_never_shares_a_stream_with_the_module() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b"))]);
    for arguments in ["--map -", "--map /dev/stdout", "--map - -o /dev/fd/1", "--map both > both"] {
        sandbox.fails(&format!("ptxfix a.ptx {arguments}"), "written there too");
    }
    sandbox.ok("ptxfix a.ptx --map /dev/null > /dev/null; ptxfix a.ptx --map - -o out > map.json");
    assert_eq!(pairs(&sandbox), ["a.ptx a.b a_$_b"]);
}

#[test]
fn a_map_that_cannot_be_kept_stops_the_run() {
    let sandbox = Sandbox::with(&[
        ("a.ptx", kernel("a.b")),
        ("notes", "mine".to_owned()),
        ("later.json", r#"{"version": 2}"#.to_owned()),
    ]);
    sandbox.fails("ptxfix -i a.ptx --map notes", "not a ptxfix map");
    sandbox.fails("ptxfix a.ptx --map later.json", "version 2");
    sandbox.fails("ptxfix -i a.ptx --map missing/map.json", "--map missing/map.json");
    sandbox.fails("ptxfix a.ptx -o same --map ./same", "written there too");
    assert_eq!((sandbox.read("a.ptx"), sandbox.read("notes")), (kernel("a.b"), "mine".to_owned()));
}

#[test]
fn names_that_are_not_utf_8_survive() {
    let sandbox =
        Sandbox::with(&[("a.ptx", b".version 7.0 .entry caf\xE9() {} .entry caf\xE8() {}")]);
    sandbox.ok("mv a.ptx $'\\xff.ptx'; for run in 1 2; do ptxfix $'\\xff.ptx' --map map.json > fixed; done");
    assert_eq!(map(&sandbox)["symbols"].as_array().unwrap().len(), 2);
    sandbox.ok("ptxfix restore --map map.json < fixed | cmp - $'\\xff.ptx'");
}

#[test]
fn a_version_1_map_opens() {
    let sandbox = Sandbox::new();
    let path = testkit::root().join("testdata/map-v1.json");
    let script = format!(
        "echo 'kern_$_el caf$e9' | ptxfix restore --map '{}' | iconv -f latin1 -t UTF-8",
        path.display()
    );
    assert_eq!(sandbox.ok(&script).out, "kern.el café\n");
}

#[test]
fn restore_takes_several_maps_and_does_not_guess() {
    let sandbox = Sandbox::with(&[
        ("a.ptx", kernel("a.b") + ".entry c.d() {}"),
        ("b.ptx", kernel("a-b") + ".entry e.f() {}"),
    ]);
    sandbox.ok("for m in a b; do ptxfix --scheme julia $m.ptx --map $m.json; done");
    for maps in ["a.json b.json", "a.json --map b.json"] {
        let ran = sandbox.ok(&format!("printf 'a_b c_d(e_f) c_de' | ptxfix restore --map {maps}"));
        assert_eq!(ran.out, "a_b c.d(e.f) c_de");
        assert!(ran.err.contains("`a_b` stands for several"));
    }
    sandbox.fails("ptxfix restore --map missing.json", "missing.json");
}

#[test]
fn restore_answers_each_line_before_the_next_arrives() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b"))]);
    sandbox.ok("ptxfix a.ptx --map map.json");
    let mut restore = sandbox
        .command("ptxfix restore --map map.json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(restore.stdin.as_ref().unwrap(), "in a_$_b").unwrap();
    assert_eq!(
        BufReader::new(restore.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        "in a.b"
    );
    assert!(restore.wait().unwrap().success());
}

#[test]
fn name_follows_the_options() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("ptxfix name .str.1 a-b σ 9lives WARP_SZ _ '$' sound").out,
        "_$_str_$_1\na$2db\n$cf$83\n_$$9lives\n_$$WARP_SZ\n_$$_\n$24\nsound\n"
    );
    assert_eq!(sandbox.ok("ptxfix --scheme openmp name --rename a=b=c a=b -- -x").out, "c\n$x\n");
    assert_eq!(sandbox.ok("ptxfix --rename a=b name --rename c=d a c").out, "b\nd\n");
}

#[test]
fn a_rename_file_is_read_as_people_save_it() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("k") + ".entry a.b() {}")]);
    for pairs in [
        "k one\na.b two\n",
        "\u{FEFF}k one\r\na.b two\r\n\r\n",
        "# comment\rk one\ra.b two\r",
        "# comment\n\n  k\tone # why\na.b   two",
    ] {
        sandbox.write("pairs", pairs);
        assert_eq!(
            sandbox.ok("ptxfix a.ptx --rename-file pairs").out,
            kernel("one") + ".entry two() {}"
        );
    }
    assert!(
        sandbox
            .ok("ptxfix a.ptx --rename typo=x")
            .err
            .contains("warning: no module symbol is named `typo`")
    );
    assert!(!sandbox.ok("ptxfix a.ptx --rename k=x").err.contains("warning"));
    sandbox.fails(
        "printf 'k one\\nk two three' > pairs; ptxfix a.ptx --rename-file pairs",
        "line 2: expected two names",
    );
    sandbox
        .fails("echo k one | iconv -t UTF-16 > pairs; ptxfix a.ptx --rename-file pairs", "UTF-16");
    sandbox.fails("ptxfix a.ptx --rename a.b=k", "taken");
}
