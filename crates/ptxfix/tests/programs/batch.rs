//! `--in-place` and `--out-dir`.

use testkit::inputs::HEADER;
use testkit::tools;

use crate::{Sandbox, ambiguous, kernel};

#[test]
fn every_mode_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    for path in testkit::testdata("rejected", "ptx") {
        let (name, text) =
            (path.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        sandbox.write(&format!("tree/{name}"), &text);
        sandbox.write(&format!("tree/with space/{name}"), text.trim_end().replace('\n', "\r\n"));
    }
    sandbox.write("tree/odd \"\\\t\né.PTX", kernel("a.b") + "\0");
    sandbox.write("tree/sound.ptx", kernel("k"));
    sandbox.exits(1, "ptxfix --check tree");
    sandbox.ok("cp -r tree filtered; find filtered -type f -exec ptxfix {} -o {} \\;");
    sandbox.ok("ptxfix --out-dir copied tree && diff -r copied filtered");
    sandbox.ok("cp -r tree patched; ptxfix --diff $PWD/patched > fix.diff; patch -p0 < fix.diff && diff -r patched filtered");
    sandbox.ok("ptxfix --in-place tree && diff -r tree filtered");
    assert_eq!(sandbox.ok("ptxfix --check tree && ptxfix --diff tree").out, "");
}

#[test]
fn a_search_takes_ptx_files_and_skips_strangers() {
    let files = [
        ("t/.hidden/A.Ptx", kernel("a.b")),
        ("t/b.txt", kernel("a.b")),
        ("t/.gitignore", "*".to_owned()),
        ("t/song.ptx", "RIFF".to_owned()),
        ("t/z.ptx", kernel("k")),
    ];
    let sandbox = Sandbox::with(&files);
    let ran = sandbox.ok("ptxfix -i t t/.hidden ./t/z.ptx t/ --output-format concise");
    assert!(ran.err.starts_with("t/song.ptx: warning: skipped, not a PTX module"), "{ran:?}");
    assert!(
        ran.err
            .ends_with("ptxfix: 3 files: 1 repaired (1 finding), 1 needs no repair, 1 skipped\n"),
        "{ran:?}"
    );
    assert_eq!(
        [sandbox.read("t/.hidden/A.Ptx"), sandbox.read("t/b.txt"), sandbox.read("t/song.ptx")],
        [kernel("a_$_b"), kernel("a.b"), "RIFF".to_owned()]
    );

    sandbox.fails("ptxfix -i t t/song.ptx t/b.txt", "not a PTX module");
    assert_eq!(sandbox.read("t/b.txt"), kernel("a_$_b"));
    sandbox.fails("ptxfix -i - < t/z.ptx", "no regular file");
    sandbox.fails("ptxfix -i /dev/fd/3 3< t/z.ptx", "no regular file");
}

#[test]
fn modes_stay_and_sound_files_keep_their_time() {
    let sandbox = Sandbox::with(&[("t/faulty.ptx", kernel("a.b")), ("t/sound.ptx", kernel("k"))]);
    sandbox.ok("chmod 606 t/faulty.ptx; chmod 400 t/sound.ptx; touch -d @1000 t/*; umask 022; ptxfix --out-dir out t && ptxfix --out-dir out t && ptxfix -i t");
    assert_eq!(
        sandbox.ok("stat -c %a t/* out/*; stat -c %Y t/sound.ptx; ls -A t").out,
        "606\n400\n604\n600\n1000\nfaulty.ptx\nsound.ptx\n"
    );
}

#[test]
fn only_a_named_link_is_followed() {
    let sandbox = Sandbox::with(&[("away/a.ptx", kernel("a.b")), ("t/own.ptx", kernel("k"))]);
    let ran = sandbox
        .ok("ln -s ../away/a.ptx t/link.ptx; ln -s ../away t/folder; ln -s . t/loop; ptxfix -i t");
    assert!(
        ran.err.contains("follows no link") && ran.err.ends_with("1 needs no repair, 1 skipped\n"),
        "{ran:?}"
    );
    assert!(!sandbox.exits(1, "ptxfix --check t t/link.ptx").err.contains("skipped"));
    assert_eq!(sandbox.read("away/a.ptx"), kernel("a.b"));
    assert!(sandbox.exits(1, "ptxfix --diff t/link.ptx").out.starts_with("--- away/a.ptx\n"));
    assert!(
        sandbox
            .ok("ptxfix -i t/link.ptx t/folder && test -L t/link.ptx")
            .err
            .ends_with("1 file: 1 repaired (1 finding)\n")
    );
    assert_eq!(sandbox.read("away/a.ptx"), kernel("a_$_b"));
}

#[test]
fn a_refused_file_does_not_stop_the_others() {
    let sandbox = Sandbox::with(&[
        ("a.ptx", ambiguous()),
        ("b.ptx", kernel("b.x")),
        ("c.ptx", kernel("c.x")),
    ]);
    let ran = sandbox.exits(2, "chmod a-w b.ptx; ptxfix -i . missing.ptx --output-format concise");
    let starts: Vec<&str> = ran.err.lines().map(|line| line.split_once(": ").unwrap().0).collect();
    assert_eq!(starts, ["./a.ptx:5:18", "./b.ptx", "missing.ptx", "ptxfix", "ptxfix"]);
    assert!(
        ran.err.contains("it is read-only")
            && ran.err.ends_with("4 files: 1 repaired (1 finding), 1 refused, 2 failed\n")
    );
    assert_eq!(
        [sandbox.read("a.ptx"), sandbox.read("b.ptx"), sandbox.read("c.ptx")],
        [ambiguous(), kernel("b.x"), kernel("c_$_x")]
    );
}

#[test]
fn out_dir_never_loses_an_input_or_keeps_a_stale_output() {
    let sandbox = Sandbox::with(&[
        ("t/sub/a.ptx", kernel("a.b")),
        ("u/sub/a.ptx", kernel("k")),
        ("b.ptx", ambiguous()),
    ]);
    sandbox.fails("ptxfix --out-dir t/new/../out t", "lies inside the input");
    sandbox.fails("ln -s t link; ptxfix --out-dir link t", "lies inside the input");
    sandbox.fails("ptxfix --out-dir out t u", "would both be written");
    sandbox.fails("ptxfix --out-dir . b.ptx", "would write over the input");
    assert_eq!(sandbox.ok("ls . t").out, ".:\nb.ptx\nlink\nt\nu\n\nt:\nsub\n");

    sandbox.ok("ptxfix --out-dir out t u/sub/a.ptx --map out/map.json");
    assert_eq!(
        [sandbox.read("out/sub/a.ptx"), sandbox.read("out/a.ptx"), sandbox.read("t/sub/a.ptx")],
        [kernel("a_$_b"), kernel("k"), kernel("a.b")]
    );
    sandbox
        .fails("cp b.ptx t/sub/a.ptx; ptxfix --out-dir out t", "removed the stale out/sub/a.ptx");
    assert!(!sandbox.path("out/sub/a.ptx").exists());

    // llc has died, and left nothing or only its first lines.
    for (name, rest) in [("a.ptx", ""), ("a.ptx", "// Generated by LLVM\n"), ("b.s", "")] {
        sandbox.write(&format!("u/sub/{name}"), kernel("k"));
        sandbox.ok("ptxfix --out-dir out u");
        sandbox.write(&format!("u/sub/{name}"), rest);
        sandbox.fails("ptxfix --out-dir out u", &format!("removed the stale out/sub/{name}"));
        assert!(!sandbox.path(&format!("out/sub/{name}")).exists());
    }

    // What is no PTX is never removed.
    sandbox.ok("cp out/a.ptx u/sub/a.ptx; echo RIFF | tee u/song.ptx out/song.ptx; echo all: | tee Makefile out/Makefile; ptxfix --out-dir out u");
    sandbox.fails("ptxfix --out-dir out Makefile", "not a PTX module");
    sandbox
        .fails("chmod a-w out/a.ptx; ptxfix --out-dir out t/sub/a.ptx", "cannot remove the stale");
    assert_eq!(
        sandbox.ok("ls out out/sub").out,
        "out:\nMakefile\na.ptx\nmap.json\nsong.ptx\nsub\n\nout/sub:\na.ptx\n"
    );
}

#[test]
fn a_symbol_of_many_files_is_noted_once() {
    let kernels: String = (0..7).map(|index| format!(".entry k.{index}() {{}}\n")).collect();
    let text = format!("{HEADER}.weak .global .u32 v.a, v.b;\n{kernels}");
    let sandbox = Sandbox::with(&[("a.ptx", &text), ("b.ptx", &text), ("c.ptx", &text)]);
    let of_one = sandbox.ok("ptxfix a.ptx").err;
    assert!(of_one.contains("2 more kernels") && of_one.contains("2 variables"), "{of_one}");
    assert_eq!(
        sandbox.ok("ptxfix -i .").err,
        of_one + "ptxfix: 3 files: 3 repaired (27 findings)\n"
    );
}

#[test]
fn a_search_takes_ptx_that_is_named_as_assembly() {
    let behind_comment = "// a long licence\n".repeat(5000) + &kernel("a.b");
    let sandbox =
        Sandbox::with(&[("t/k.s", &*behind_comment), ("t/x86.s", "\t.text\n"), ("t/empty.S", "")]);
    let ran = sandbox.exits(1, "ptxfix --check t");
    assert_eq!(ran.err, "ptxfix: 1 file: 1 to repair (1 finding)\n");
    assert_eq!(sandbox.ok("ptxfix --out-dir out t && ls out").out, "k.s\n");
}

#[test]
fn a_search_that_finds_no_module_fails() {
    let sandbox = Sandbox::with(&[("t/x86.s", "\t.text\n".to_owned()), ("k.ptx", kernel("a.b"))]);
    sandbox.fails("ptxfix -q --check t", "no PTX module was found");
    sandbox.ok("gzip < k.ptx | tee t/a.ptx.gz t/b.PTX.zst t/c.tar.gz; : > t/empty.ptx");
    let messages = sandbox.exits(2, "ptxfix -i t").err;
    assert_eq!(messages.matches("it is compressed").count(), 2, "{messages}");
    assert!(sandbox.ok("cp k.ptx t; ptxfix -i t").err.ends_with("3 skipped\n"));
}

#[test]
fn a_replaced_file_keeps_its_acl_and_attributes() {
    let (Some(_), Some(_)) = (tools::on_path("setfacl"), tools::on_path("setfattr")) else {
        return;
    };
    let sandbox = Sandbox::with(&[("t/own.ptx", kernel("a.b")), ("t/plain.ptx", kernel("a.b"))]);
    sandbox.ok("chmod 600 t/own.ptx; setfacl -m u:12345:rw t/own.ptx && setfattr -n user.origin -v llc t/own.ptx && setfacl -d -m g:54321:rw t");
    let attributes = || sandbox.ok("getfacl t/*; getfattr -d t/*").out;
    let before = attributes();
    assert!(sandbox.ok("ptxfix -i t").err.contains("2 repaired"));
    assert_eq!(attributes(), before);
}

#[test]
fn a_file_is_synced_before_it_replaces_its_input() {
    let Some(_) = tools::on_path("strace") else { return };
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b")), ("b.ptx", kernel("a.b"))]);
    (0..100).for_each(|index| sandbox.write(&format!("many/{index}.ptx"), kernel("a.b")));
    let calls = |arguments: &str| {
        let trace = "strace -f -o calls -e 'trace=/sync|rename'";
        sandbox
            .ok(&format!(
                "{trace} ptxfix {arguments} && grep -oE 'sync|rename' calls | uniq -c | xargs"
            ))
            .out
    };
    assert_eq!(calls("a.ptx -o other"), "1 rename\n");
    assert_eq!(calls("a.ptx -o a.ptx"), "1 sync 1 rename\n");
    assert_eq!(calls("-i b.ptx"), "1 sync 1 rename\n");
    assert_eq!(calls("-i many"), "1 sync 100 rename\n");
}

#[test]
fn a_definition_is_not_merged_with_another_that_has_its_new_name() {
    let function =
        |linkage: &str, name: &str| format!("{HEADER}{linkage} .func {name}() {{ ret; }}\n");
    for (renamed, other) in [(".weak", ".visible"), (".visible", ".weak")] {
        let files = [("a.ptx", function(renamed, "f.x")), ("b.ptx", function(other, "f_$_x"))];
        let sandbox = Sandbox::with(&files);
        for arguments in ["-i .", "-i . --map map.json", "--out-dir ../out ."] {
            sandbox.fails(&format!("ptxfix {arguments}"), "`f_$_x`, which ./b.ptx defines already");
        }
        assert_eq!(sandbox.read("a.ptx"), files[0].1);
        assert!(!sandbox.read("map.json").contains("f.x"));

        // The map shows that an earlier run gave the name to the same symbol.
        sandbox.write("b.ptx", function(other, "f.x"));
        sandbox.ok("ptxfix -i b.ptx --map map.json && ptxfix -i . --map map.json");
        assert_eq!(sandbox.read("a.ptx"), function(renamed, "f_$_x"));
    }
    // These are what a half-repaired build has, or are no linkable definitions.
    for other in [
        function(".weak", "f_$_x"),
        function("", "f_$_x"),
        format!("{HEADER}.extern .func f_$_x(); .visible .func g() {{ call f_$_x; }}"),
    ] {
        Sandbox::with(&[("a.ptx", function(".weak", "f.x")), ("b.ptx", other)]).ok("ptxfix -i .");
    }
}

#[test]
fn out_dir_writes_a_file_under_each_of_its_names() {
    let sandbox = Sandbox::with(&[("t/k.ptx", kernel("a.b"))]);
    assert_eq!(
        sandbox
            .ok("ln -s t/k.ptx alias.ptx; ptxfix --out-dir out t alias.ptx t/k.ptx ./t && ls out")
            .out,
        "alias.ptx\nk.ptx\n"
    );
}

#[test]
fn linkable_names_that_would_meet_are_refused_before_they_are_written() {
    let private = |name: &str| kernel("k") + &format!(".func {name}() {{}}");
    let files = [
        ("a.ptx", kernel("x.y")),
        ("b.ptx", kernel("x-y")),
        ("c.ptx", private("x@y")),
        ("d.ptx", kernel("d.e")),
        ("e.ptx", kernel("d.e")),
    ];
    let sandbox = Sandbox::with(&files);
    sandbox.exits(1, "ptxfix --check .");
    sandbox.exits(2, "ptxfix --check --scheme julia .");
    sandbox.exits(2, "ptxfix --check --rename 'x-y=x_$_y' .");
    sandbox.fails(
        "ptxfix -i --scheme julia --map map.json .",
        "`x.y` would become `x_y`, and so would `x-y` in ./b.ptx",
    );
    assert_eq!(
        files.map(|(name, _)| sandbox.read(name)),
        [kernel("x.y"), kernel("x-y"), private("x_y"), kernel("d_e"), kernel("d_e")]
    );
    assert_eq!(sandbox.ok("grep -o '[a-e].ptx' map.json").out, "c.ptx\nd.ptx\ne.ptx\n");
}
