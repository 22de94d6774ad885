//! `--in-place` and `--out-dir`.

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
        ("t/b.s", kernel("a.b")),
        ("t/.gitignore", "*".to_owned()),
        ("t/song.ptx", "RIFF".to_owned()),
        ("t/z.ptx", kernel("k")),
    ];
    let sandbox = Sandbox::with(&files);
    let ran = sandbox.ok("ptxfix -i t t/.hidden ./t/z.ptx t/ --output-format concise");
    assert!(ran.err.starts_with("t/song.ptx: warning: skipped, not a PTX module"), "{ran:?}");
    assert!(
        ran.err.ends_with("ptxfix: 3 files: 1 repaired (1 finding), 1 sound, 1 skipped\n"),
        "{ran:?}"
    );
    assert_eq!(
        [sandbox.read("t/.hidden/A.Ptx"), sandbox.read("t/b.s"), sandbox.read("t/song.ptx")],
        [kernel("a_$_b"), kernel("a.b"), "RIFF".to_owned()]
    );

    sandbox.fails("ptxfix -i t t/song.ptx t/b.s", "not a PTX module");
    assert_eq!(sandbox.read("t/b.s"), kernel("a_$_b"));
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
        ran.err.contains("follows no link") && ran.err.ends_with("1 sound, 1 skipped\n"),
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

    // A run that succeeds removes nothing, and none removes what is no PTX.
    sandbox.ok("ptxfix --out-dir out u && : > u/sub/a.ptx && echo all: | tee Makefile out/Makefile && ptxfix --out-dir out u");
    sandbox.fails("ptxfix --out-dir out Makefile", "not a PTX module");
    sandbox
        .fails("chmod a-w out/a.ptx; ptxfix --out-dir out t/sub/a.ptx", "cannot remove the stale");
    assert_eq!(
        sandbox.ok("ls out out/sub").out,
        "out:\nMakefile\na.ptx\nmap.json\nsub\n\nout/sub:\na.ptx\n"
    );
}

#[test]
fn a_kernel_of_many_files_is_noted_once() {
    let sandbox = Sandbox::with(&[("a.ptx", kernel("a.b")), ("b.ptx", kernel("a.b"))]);
    assert_eq!(
        sandbox.ok("ptxfix -i .").err,
        "ptxfix: note: kernel `a.b` is now `a_$_b`\nptxfix: 2 files: 2 repaired (2 findings)\n"
    );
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
