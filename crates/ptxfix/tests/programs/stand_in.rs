//! `ptxfix-ptxas`, first with a script in the place of ptxas, and then inside real compilers.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use testkit::cubin;
use testkit::inputs::HEADER;
use testkit::tools::{self, CUDA_12, CUDA_13};

use crate::toolkit::{CAPTURED_NAME, assert_repaired, build_60_times};
use crate::{Sandbox, ambiguous, kernel};

/// Prints its arguments, and then each of them that can be read.
const ECHO: &str = r#"printf '[%s]' "$@"; for word; do if [ "$word" = - ] || [ -f "$word" ]; then cat -- "$word"; fi; done"#;

fn function(name: &str) -> String {
    format!("{HEADER}.func {name}() {{ ret; }}\n")
}

fn with_ptxas(script: &str, files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    // Another process writes it, or a child of this one could inherit it open and keep it from running.
    sandbox.write("script", format!("#!/bin/sh\n{script}\n"));
    sandbox.ok("install script ../bin/ptxas");
    sandbox
}

#[test]
fn an_options_file_may_be_a_pipe() {
    let sandbox = with_ptxas(ECHO, &[("a.ptx", function("a.b")), ("sound.ptx", function("f"))]);
    assert!(sandbox.ok("ptxfix-ptxas -optf <(echo a.ptx)").out.ends_with(&function("a_$_b")));
    assert_eq!(
        sandbox.ok("ptxfix-ptxas -optf <(echo -c sound.ptx)").out,
        format!("[-c][sound.ptx]{}", function("f"))
    );
}

#[test]
fn sound_input_and_strangers_pass_through() {
    let sandbox = with_ptxas(
        ECHO,
        &[
            ("a.s", kernel("k")),
            ("b", "not PTX".to_owned()),
            ("out", function("a.b")),
            ("options", "-O3 a.s".to_owned()),
        ],
    );
    for arguments in [
        "--version",
        "",
        "--new=1 -O3 --other 2 a.s b missing -e k",
        "-o out -optf options",
        "-ias text",
        "out --version",
        "- < a.s",
        "- < b",
    ] {
        let (direct, through) = (
            sandbox.ok(&format!("ptxas {arguments}")),
            sandbox.ok(&format!("ptxfix-ptxas {arguments}")),
        );
        assert_eq!((through.out, through.err), (direct.out, direct.err));
    }
}

#[test]
fn only_a_compilers_intermediate_is_replaced_unasked() {
    let sandbox = with_ptxas(ECHO, &[("mine.ptx", function("a.b"))]);
    for name in [
        "../tmp/tmpxft_000062d8_00000000-6_my-k.compute_75.ptx",
        "elsewhere/my-k-sm_90a-08ce95.s",
        "k-cuda-nvptx64-nvidia-cuda-sm_75.s",
    ] {
        sandbox.write(name, function("a.b") + "\0");
        let ran = sandbox.ok(&format!("ptxfix-ptxas {name}"));
        assert_eq!(
            (ran.out, ran.err, sandbox.read(name)),
            (format!("[{name}]{}", function("a_$_b")), String::new(), function("a_$_b"))
        );
    }

    sandbox.ok("rm ../tmp/*; ln -s $PWD/mine.ptx link-sm_75-08ce95.s");
    for name in ["../tmp/k.ptx", "k-sm_75.s", "k-facade.s", "tmpxft_k.ptx", "link-sm_75-08ce95.s"] {
        sandbox.write(name, function("a.b"));
        let ran = sandbox.ok(&format!("ptxfix-ptxas {name}"));
        assert!(
            ran.out.ends_with(&function("a_$_b")) && ran.err.contains("ptxas gets a repaired copy"),
            "{ran:?}"
        );
        assert_eq!(
            sandbox.ok(&format!("cat {name}; ls -A ../tmp")).out,
            function("a.b") + "k.ptx\n"
        );
    }
    assert_eq!(
        sandbox.ok("PTXFIX_FLAGS='--in-place --scheme julia' ptxfix-ptxas mine.ptx").err,
        ""
    );
    assert_eq!(sandbox.read("mine.ptx"), function("a_b"));
}

#[test]
fn inputs_are_found_wherever_ptxas_takes_them() {
    let files = [
        ("a b", function("a.b")),
        ("outer", "-O3\r\n--options-file=inner,empty".to_owned()),
        ("inner", "\"a b\" a\\ b".to_owned()),
        ("empty", String::new()),
        ("in,ner", "a\\ b".to_owned()),
    ];
    let sandbox = with_ptxas(ECHO, &files);
    for (arguments, count) in [
        ("'a b' ./'a b'", 2),
        ("- < 'a b'", 1),
        ("/dev/stdin < 'a b'", 1),
        ("<(cat 'a b')", 1),
        ("-ias \"$(cat 'a b')\"", 1),
        ("--input-as-string=\"$(cat 'a b')\"", 1),
        ("-optf outer", 2),
        (r#"-optf '"in,ner", inner,'"#, 3),
    ] {
        let out = sandbox.ok(&format!("ptxfix-ptxas {arguments}")).out;
        assert_eq!(
            (out.matches(".func a_$_b()").count(), out.matches("a.b").count()),
            (count, 0),
            "{arguments}: {out}"
        );
    }
    sandbox.fails("echo -optf loop > loop; ptxfix-ptxas -optf loop", "name itself");
    // Even root cannot read the start of this file.
    sandbox.fails("ptxfix-ptxas /proc/self/mem", "cannot read it");
    sandbox.fails("ptxfix-ptxas -optf /proc/self/mem", "cannot read it");
}

#[test]
fn what_the_host_looks_up_is_not_renamed_unasked() {
    let files = [
        ("../tmp/f", function("a.b")),
        ("../tmp/k", kernel("k.x")),
        ("../tmp/v", format!("{HEADER}.const .u32 v.x;")),
        ("../tmp/bad", ambiguous()),
    ];
    let sandbox = with_ptxas(ECHO, &files);
    sandbox.fails("ptxfix-ptxas ../tmp/f ../tmp/k", "rename `k.x` in the source");
    sandbox.fails("PTXFIX_FLAGS=-q ptxfix-ptxas ../tmp/v", "rename `v.x` in the source");
    sandbox.fails("PTXFIX_FLAGS=--rename-host-symbols ptxfix-ptxas ../tmp/bad", "`64`");
    sandbox
        .fails("PTXFIX_FLAGS=--check ptxfix-ptxas ../tmp/f", "PTXFIX_FLAGS: unexpected argument");
    assert_eq!(sandbox.read("../tmp/f"), function("a.b"));

    let out =
        sandbox.ok("PTXFIX_FLAGS='--rename k.x=mine' ptxfix-ptxas -e other,k.x - < ../tmp/k").out;
    assert_eq!(out, format!("[-e][other,mine][-]{}", kernel("mine")));
    let out = sandbox
        .ok(r#"PTXFIX_FLAGS='--rename k.x=mine' ptxfix-ptxas -e '"k.x", other' - < ../tmp/k"#)
        .out;
    assert!(out.starts_with("[-e][mine,other]"), "{out}");
    let out = sandbox
        .ok("PTXFIX_FLAGS='-i --rename-host-symbols --map map.json' ptxfix-ptxas --entry=k.x ../tmp/k")
        .out;
    assert!(
        out.starts_with("[--entry=k_$_x][../tmp/k]") && sandbox.read("map.json").contains("k_$_x"),
        "{out}"
    );
}

#[test]
fn a_variable_that_the_compiler_named_is_repaired_unasked() {
    let variables =
        |dot: &str| format!("{HEADER}.visible .global .u32 anon{dot}0, table{dot}llvm{dot}77;");
    let sandbox = with_ptxas(ECHO, &[("v", variables(".")), ("k", kernel("k.llvm.77"))]);
    let ran = sandbox.ok("ptxfix-ptxas - < v");
    assert_eq!((ran.out, ran.err), (format!("[-]{}", variables("_$_")), String::new()));
    sandbox.fails("ptxfix-ptxas k", "rename `k.llvm.77` in the source");
}

#[test]
fn the_debug_target_goes_only_if_ptxas_is_to_optimize() {
    let sandbox = with_ptxas(
        ECHO,
        &[("a", ".version 7.0\n.target sm_75, debug\n.section .d { }".to_owned())],
    );
    let keeps = |script: String| sandbox.ok(&format!("{script} - < a")).out.contains("debug");
    for level in ["-O3", "-O=1", "--opt-level 2", "--opt-level=2", "-O0 -O3", "-optf <(echo -O2)"] {
        assert!(!keeps(format!("ptxfix-ptxas {level}")), "{level}");
    }
    for level in ["", "-O0", "-O3 --opt-level 0", "-Ofc max", "-o -O3"] {
        assert!(keeps(format!("ptxfix-ptxas {level}")), "{level}");
    }
    assert!(keeps("PTXFIX_FLAGS='--disable debug-target' ptxfix-ptxas -O3".to_owned()));
}

#[test]
fn a_run_goes_on_when_a_parallel_one_has_replaced_its_input() {
    let name = "k-sm_75-08ce95.s";
    let faulty: String = (0..5000).map(|index| format!(".func f.{index}() {{}}\n")).collect();
    let sandbox = with_ptxas(ECHO, &[(name, format!("{HEADER}{faulty}"))]);
    // What `-v` prints fills the pipe, which holds the first run between reading and writing.
    let mut first = sandbox
        .command(&format!("PTXFIX_FLAGS=-v ptxfix-ptxas {name}"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    first.stderr.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    sandbox.ok(&format!("ptxfix-ptxas {name}"));
    let (first, repaired) = (first.wait_with_output().unwrap(), sandbox.read(name));
    assert!(
        repaired.contains("f_$_0")
            && first.status.success()
            && first.stdout.ends_with(repaired.as_bytes())
    );
}

#[test]
fn status_signals_and_messages_pass_through() {
    let sandbox = with_ptxas(
        r#"echo "ptxas $1, line 4" >&2; eval "$END""#,
        &[("sound.ptx", kernel("k")), ("mine.ptx", function("a.b"))],
    );
    for file in ["sound.ptx", "mine.ptx"] {
        assert_eq!(
            sandbox.exits(255, &format!("END='exit 255' PTXFIX_FLAGS=-q ptxfix-ptxas {file}")).err,
            format!("ptxas {file}, line 4\n")
        );
        let status = tools::run(
            &mut sandbox
                .command(&format!("ulimit -c 0; END='kill -SEGV $$' exec ptxfix-ptxas {file}")),
            b"",
        )
        .status;
        assert_eq!(std::os::unix::process::ExitStatusExt::signal(&status), Some(11));
    }
    // A signal for the stand-in reaches ptxas, and the copy is removed.
    sandbox.exits(143, "END='kill $PPID; exec sleep 60' ptxfix-ptxas mine.ptx; exit");
    assert_eq!(sandbox.ok("ls -A ../tmp").out, "");
    sandbox.ok("END='kill -HUP $PPID $$' nohup ptxfix-ptxas mine.ptx");
    // `ptxas -g` records the name, so a random one would make builds differ.
    assert_eq!(sandbox.ok("END='basename $1' ptxfix-ptxas ./mine.ptx").out, "mine.ptx\n");
}

#[test]
fn it_never_runs_itself() {
    let sandbox = with_ptxas(ECHO, &[("wrapper", "#!/bin/sh\nexec \"$OWN\" \"$@\"\n".to_owned())]);
    let set_up = "export OWN=$(type -P ptxfix-ptxas); mkdir -p link copy script.d; ln -sf $OWN link/ptxas; cp $OWN copy/ptxas; install wrapper script.d/ptxas;";
    assert_eq!(
        sandbox
            .ok(&format!("{set_up} PATH=$PWD/link:$PWD/copy:$PWD/script.d:$PATH ptxas --version"))
            .out,
        "[--version]"
    );
    sandbox.fails(
        &format!("{set_up} PATH=$PWD/link:$PWD/copy:$PWD/script.d ptxas --version"),
        "set PTXFIX_PTXAS",
    );
    sandbox.fails(&format!("{set_up} PTXFIX_PTXAS=link/ptxas ptxfix-ptxas"), "leads back");
    sandbox.fails(&format!("{set_up} PTXFIX_PTXAS=script.d/ptxas ptxfix-ptxas"), "leads back");
    sandbox.fails("PTXFIX_PTXAS=missing ptxfix-ptxas", "no program");
    assert_eq!(sandbox.ok("PTXFIX_PTXAS=echo ptxfix-ptxas chosen").out, "chosen\n");
}

#[test]
fn clang_builds_with_debug_info_only_through_the_stand_in() {
    let (Some(_), Some(ptxas)) = (tools::on_path("clang-19"), CUDA_12.program("ptxas")) else {
        return;
    };
    let sandbox = Sandbox::with(&[(
        "k.cu",
        "extern \"C\" __attribute__((global)) void k(const char** out) { *out = __func__; }",
    )]);
    sandbox.install("ptxas", &ptxas);
    let build = |ptxas: &str| {
        format!(
            "clang-19 -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 -g -O0 -fgpu-rdc \
         -c k.cu -o k.cubin --ptxas-path=$(type -P {ptxas})"
        )
    };
    assert!(sandbox.exits(1, &build("ptxas")).err.contains("Parsing error near '.k'"));
    sandbox.ok(&build("ptxfix-ptxas"));
    assert!(cubin::symbols(&fs::read(sandbox.path("k.cubin")).unwrap()).contains(&"k".to_owned()));
}

#[test]
fn nvcc_embeds_the_repaired_module() {
    let Some(nvcc) = CUDA_13.program("nvcc") else { return };
    let sandbox = Sandbox::with(&[
        ("k.cu", CAPTURED_NAME),
        ("reserved.cu", "extern \"C\" __global__ void inlined_at() {}"),
    ]);
    sandbox.install("nvcc", &nvcc);
    let set_up = format!(
        "ln -s '{}' linked; CUDA=$PWD/linked\n{}",
        CUDA_13.bin().parent().unwrap().display(),
        crate::docs::example("integrations.md", "cp -rs")
    );
    // Only once the copy is known to be no link is it safe to replace a file in it.
    sandbox.ok(&format!(
        "{}\ntest ! -L cuda -a ! -L cuda/bin && rm -r cuda linked",
        set_up.split("ln -sf").next().unwrap()
    ));
    sandbox.ok(&set_up.replace("-c k.cu", "-rdc=true -c k.cu"));
    assert_repaired(&sandbox, "k.o");
    let ptxas = CUDA_13.bin().join("ptxas");
    build_60_times(&sandbox, &format!("PTXFIX_PTXAS='{}' cuda/bin/nvcc", ptxas.display()));

    let ran = sandbox.run(&format!(
        "PTXFIX_PTXAS='{}' cuda/bin/nvcc -c reserved.cu",
        CUDA_13.bin().join("ptxas").display()
    ));
    assert!(ran.status != 0 && ran.err.contains("rename `inlined_at` in the source"), "{ran:?}");
}
