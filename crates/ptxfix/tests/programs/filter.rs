//! `ptxfix [FILE|-] [-o OUT]`

use testkit::inputs::{HEADER, Style, module};

use crate::{Sandbox, ambiguous, kernel};

#[test]
fn every_way_in_and_out_gives_the_same_bytes() {
    let sandbox = Sandbox::with(&[("in.ptx", kernel("a.b"))]);
    for script in [
        "ptxfix in.ptx",
        "ptxfix - -o - < in.ptx",
        "cat in.ptx | ptxfix",
        "ptxfix <(cat in.ptx) -o /dev/stdout",
        "ptxfix in.ptx -o out && cat out",
        "mkfifo pipe; cat pipe & ptxfix in.ptx -o pipe; wait; test -p pipe",
        "cp in.ptx same && ptxfix same -o same && cat same",
        "ln -s target link && ptxfix in.ptx -o link && test -L link && cat target",
    ] {
        assert_eq!(sandbox.ok(script).out, kernel("a_$_b"), "{script}");
    }
    assert_eq!(
        sandbox.ok("(echo first; ptxfix in.ptx -o /dev/stdout; echo last) > log; cat log").out,
        format!("first\n{}last\n", kernel("a_$_b"))
    );
    sandbox.ok("ptxfix in.ptx -o /dev/null && test -c /dev/null");
}

#[test]
fn threads_make_no_difference() {
    let text = module(Style::Debug, 3 << 20, 0.5);
    let sandbox =
        Sandbox::with(&[("in.ptx", &text), ("expected", &text.replace(".llvm.", "_$_llvm_$_"))]);
    for threads in [1, 2, 7] {
        sandbox.ok(&format!("ptxfix -j{threads} in.ptx | cmp - expected && cat in.ptx | ptxfix -j{threads} -o out && cmp out expected"));
        sandbox.exits(
            1,
            &format!("ptxfix -j{threads} --check --output-format concise in.ptx > report{threads}"),
        );
        sandbox.ok(&format!("cmp report1 report{threads}"));
    }
    // Standard input is a file that has been read in part.
    sandbox
        .ok("(echo junk; cat in.ptx) > longer; (read -r line; ptxfix) < longer | cmp - expected");
}

#[test]
fn a_refusal_names_the_place_and_the_way_out_and_writes_nothing() {
    let sandbox = Sandbox::with(&[("bad.ptx", ambiguous()), ("out", "old".to_owned())]);
    for cause in ["bad.ptx:5:18", "`64`", "rename `64` in the source"] {
        sandbox.fails("ptxfix -q bad.ptx -o out --map map.json", cause);
    }
    assert_eq!(sandbox.ok("cat out; ls -A").out, "oldbad.ptx\nout\n");
}

#[test]
fn bad_input_and_bad_options_are_errors() {
    let sandbox = Sandbox::with(&[("in.ptx", kernel("k"))]);
    for (script, cause) in [
        ("ptxfix < /dev/null", "it is empty"),
        ("gzip < in.ptx | ptxfix", "gzip"),
        ("iconv -t UTF-16 in.ptx | ptxfix", "UTF-16"),
        ("ptxfix missing.ptx", "missing.ptx: cannot open it"),
        ("ptxfix in.ptx -o missing/out", "cannot write missing/out"),
        ("ptxfix in.ptx -o .", "cannot write ."),
        ("ptxfix in.ptx -o new/", "cannot write new/"),
        ("ptxfix in.ptx -o in.ptx/", "cannot write in.ptx/"),
        ("ln -s loop loop; ptxfix in.ptx -o loop", "cannot write loop"),
        ("ptxfix in.ptx in.ptx", "--in-place"),
        ("ptxfix .", "--in-place"),
        ("ptxfix --check -i in.ptx", "cannot be used with"),
        ("ptxfix --check name k", "goes with no mode"),
        ("ptxfix -j0 in.ptx", "invalid value"),
        ("ptxfix --scheme c in.ptx", "itanium"),
        ("ptxfix --enable nul in.ptx", "trailing-nul"),
        ("ptxfix --rename k in.ptx", "OLD=NEW"),
        ("ptxfix --rename k=a.b in.ptx", "illegal or reserved"),
    ] {
        sandbox.fails(script, cause);
    }
}

#[test]
fn a_stream_is_refused_as_soon_as_its_start_is_no_module() {
    let sandbox = Sandbox::with(&[("in.ptx", kernel("a.b"))]);
    for start in ["yes", "cat /dev/zero", "echo '/* a */ // b'; yes", "yes | tr -d '\\n'"] {
        // The writer gets to its end only if all is read.
        let script = format!("{{ {start}; }} | {{ head -c 20M && touch all-read; }} | ptxfix");
        sandbox.fails(&script, "not a PTX module");
        assert!(!sandbox.path("all-read").exists(), "{start}");
    }
    let long =
        "(echo '/*'; seq 500000; echo '*/'; seq -f '// %g' 50000; cat in.ptx) | ptxfix | tail -n 4";
    assert!(kernel("a_$_b").ends_with(&sandbox.ok(long).out));
}

#[test]
fn the_help_tells_of_the_stand_ins() {
    for script in
        ["ptxfix --help", "ptxfix --generate man", "PTXFIX_PTXAS=true ptxfix-ptxas --help 2>&1"]
    {
        let text = Sandbox::new().ok(script).out.replace("\\-", "-");
        for word in ["ptxfix toolkit", "ptxfix-ptxas", "PTXFIX_FLAGS", "PTXFIX_PTXAS"] {
            assert!(text.contains(word), "{script}: {word}");
        }
    }
}

#[test]
fn standard_error_has_only_what_the_host_must_know() {
    let kernels: String = (0..7).map(|index| format!(".entry k.{index}() {{}}\n")).collect();
    let sandbox = Sandbox::with(&[
        (
            "host.ptx",
            format!("{HEADER}.global .u32 a.b; .const .u32 c.d; .shared .u32 e.f;\n{kernels}"),
        ),
        ("inner.ptx", format!("{HEADER}.func f.g() {{}}\n")),
        ("intrinsic.ptx", format!("{HEADER}.extern .func llvm.new();\n")),
    ]);
    let notes = sandbox.ok("ptxfix host.ptx").err;
    assert_eq!(notes.lines().count(), 7, "{notes}");
    assert!(
        notes.starts_with("ptxfix: note: kernel `k.0` is now `k_$_0`\n")
            && notes.contains("2 more kernels")
            && notes.contains("2 variables")
    );
    assert_eq!(sandbox.ok("ptxfix inner.ptx; ptxfix -q host.ptx; ptxfix -q intrinsic.ptx").err, "");
    assert!(
        sandbox
            .ok("ptxfix intrinsic.ptx")
            .err
            .starts_with("warning[illegal-name]: `llvm.new` is an intrinsic")
    );
    assert!(
        sandbox
            .ok("ptxfix -v inner.ptx")
            .err
            .starts_with("inner.ptx:4:7: illegal-name: private function `f.g`")
    );
}

#[test]
fn rules_are_switched_on_and_off() {
    let sandbox = Sandbox::with(&[("in.ptx", kernel("a.b") + "\0")]);
    assert_eq!(
        sandbox.ok("ptxfix --enable debug-target,trailing-nul --disable illegal-name in.ptx").out,
        kernel("a.b")
    );
    assert_eq!(sandbox.ok("ptxfix in.ptx").out, kernel("a_$_b") + "\0");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with(&[("in.ptx", module(Style::Unoptimized, 2 << 20, 1.0))]);
    assert_eq!(sandbox.ok("ptxfix in.ptx | head -c1").err, "");
    assert_eq!(sandbox.exits(1, "ptxfix --check in.ptx | head -c1").err, "");
    assert_eq!(sandbox.exits(1, "ptxfix --diff in.ptx | head -c1").err, "");
}

#[test]
fn the_manual_page_and_completions_have_the_options() {
    let sandbox = Sandbox::new();
    for what in ["man", "bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(
            sandbox
                .ok(&format!("ptxfix --generate {what}"))
                .out
                .replace("\\-", "-")
                .contains("rename-file"),
            "{what}"
        );
    }
    assert_eq!(
        sandbox.ok("ptxfix --version").out,
        format!("ptxfix {}\n", env!("CARGO_PKG_VERSION"))
    );
}
