//! The programs with no shell, so that these tests run on Windows too. Every path is awkward.

use std::ffi::OsStr;
use std::fs;
use std::path::{self, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use testkit::inputs::{HEADER, Style, module};
use testkit::tools::{self, CUDA_13, CUDA_13_WINDOWS, Toolkit};
use testkit::{cubin, testdata};

const PTXFIX: &str = env!("CARGO_BIN_EXE_ptxfix");
const STAND_IN: &str = env!("CARGO_BIN_EXE_ptxfix-ptxas");
const CUDA: Toolkit = if cfg!(windows) { CUDA_13_WINDOWS } else { CUDA_13 };

/// A module with line ends of both kinds.
fn function(name: &str) -> String {
    format!("{HEADER}.visible .func {name}()\r\n{{\n\tret;\r\n}}")
}

/// `path` with the system's separator.
fn native(path: &str) -> String {
    path.replace('/', MAIN_SEPARATOR_STR)
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// A folder to work in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::TempDir::with_prefix("a b").unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(native(name))
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `cargo xtask cross` names an emulator where the system cannot start our programs.
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let program = path::absolute(program).unwrap();
        let mut words = std::env::var_os("PTXFIX_EMULATOR").into_iter().chain([program.into()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.path("")).env_remove("PTXFIX_FLAGS");
        command
    }

    #[track_caller]
    fn ptxfix(&self, status: i32, arguments: &[impl AsRef<OsStr>]) -> Output {
        let output = tools::run(self.command(PTXFIX).args(arguments), b"");
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        output
    }

    fn stand_in(&self, ptxas: &Path) -> Command {
        let mut command = self.command(STAND_IN);
        command.env("PTXFIX_PTXAS", path::absolute(ptxas).unwrap());
        command.args(["-c", "-arch=sm_75", "-o", "out.cubin"]);
        command
    }

    /// The symbols of `out.cubin`, which is then removed.
    fn take_symbols(&self) -> Vec<String> {
        let symbols = cubin::symbols(&fs::read(self.path("out.cubin")).unwrap());
        fs::remove_file(self.path("out.cubin")).unwrap();
        symbols
    }
}

#[test]
fn every_way_in_and_out_keeps_every_byte() {
    let large = module(Style::Rustc, 2 << 20, 1.0).replace('\n', "\r\n");
    // In text mode, Windows would take this byte for the end.
    for before in [format!("// \x1A\n{}", function("a.b")), large] {
        let after = ptxfix_rewrite::repair(before.as_bytes(), &Default::default()).unwrap().text;
        let names = ["σ 漢/in.ptx", "σ 漢/own.ptx", "σ 漢/batch/k.PTX"];
        let folder = Folder::with(&names.map(|name| (name, &*before)));
        assert!(tools::output_of(&mut folder.command(PTXFIX), before.as_bytes()) == *after);
        let (input, own) = (folder.path(names[0]), folder.path(names[1]));
        assert!(folder.ptxfix(0, &[&input]).stdout == *after);

        let mut redirected = folder.command(PTXFIX);
        redirected.stdin(fs::File::open(input).unwrap()).stderr(Stdio::null());
        redirected.stdout(fs::File::create(folder.path("stdout")).unwrap());
        assert!(redirected.status().unwrap().success());
        folder.ptxfix(0, &[&own, Path::new("-o"), &own]);
        folder.ptxfix(0, &["--out-dir", &native("ü/v"), &native("σ 漢/batch/")]);
        folder.ptxfix(0, &["--in-place", "σ 漢/batch"]);
        for name in ["stdout", names[1], names[2], "ü/v/k.PTX"] {
            assert!(folder.read(name).as_bytes() == &*after, "{name}");
        }
        assert_eq!(fs::read_dir(folder.path("σ 漢")).unwrap().count(), 3);
    }
}

#[test]
fn reports_spell_a_path_as_their_readers_take_it() {
    let folder = Folder::with(&[("σ 漢/k.ptx", &function("a.b"))]);
    let name = native("./σ 漢/k.ptx");
    let report = |format| folder.ptxfix(1, &["--check", ".", "--output-format", format]).stdout;
    assert!(text(&report("full")).contains(&format!("--> {name}:")));
    assert!(text(&report("concise")).starts_with(&format!("{name}:")));
    assert!(text(&report("github")).starts_with("::error file=σ 漢/k.ptx,"));
    assert_eq!(serde_json::from_slice::<Value>(&report("json")).unwrap()["file"], *name);
    assert!(text(&folder.ptxfix(0, &["symbols", "."]).stdout).starts_with(&name));
    for path in [PathBuf::from(&name), folder.path("σ 漢")] {
        let diff = folder.ptxfix(1, &[Path::new("--diff"), &path]).stdout;
        assert!(text(&diff).starts_with("--- σ 漢/k.ptx\t\n"), "{}", text(&diff));
    }
}

#[test]
fn no_file_is_lost_under_another_spelling_of_its_name() {
    let faulty = function("a.b");
    let folder = Folder::with(&[("in/k.ptx", &faulty), ("other/K.ptx", &faulty)]);
    let fails = |arguments: &[&str], cause: &str| {
        let errors = folder.ptxfix(2, arguments).stderr;
        assert!(text(&errors).contains(cause), "{}", text(&errors));
    };
    let absolute = folder.path("other/../in");
    fails(&["--out-dir", absolute.to_str().unwrap(), "in/k.ptx"], "write over the input");
    fails(&["--out-dir", &native("in/new"), "in"], "lies inside");
    fails(&["in/k.ptx", "-o", &native("new/")], "names a directory");
    fails(&["in/k.ptx", "--map", "-"], "written there too");
    if cfg!(windows) {
        fails(&["--out-dir", "IN", "in/k.ptx"], "write over the input");
        fails(&["--out-dir", "out", "in", "other"], "would both be written");
        fails(&["in/k.ptx", "-o", "new", "--map", "NEW"], "written there too");
    }
    let writable = fs::metadata(folder.path("in/k.ptx")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(folder.path("in/k.ptx"), read_only).unwrap();
    fails(&["--in-place", "in"], "read-only");
    fs::set_permissions(folder.path("in/k.ptx"), writable).unwrap();
    assert_eq!(folder.read("in/k.ptx"), faulty);
}

#[test]
fn the_null_device_takes_a_module_and_its_map() {
    let folder = Folder::with(&[("k.ptx", &function("a.b"))]);
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    folder.ptxfix(0, &["k.ptx", "-o", null, "--map", null]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    assert!(text(&folder.ptxfix(2, &[null]).stderr).contains("PTX module"));
}

#[test]
fn parallel_runs_share_a_map() {
    let folder = Folder::with(&[]);
    let start = |index| {
        let name = format!("σ {index}.ptx");
        folder.write(&name, function(&format!("f.{index}")));
        folder.command(PTXFIX).args(["-qi", &name, "--map", "σ.json"]).spawn().unwrap()
    };
    for mut run in (0..16).map(start).collect::<Vec<_>>() {
        assert!(run.wait().unwrap().success());
    }
    let log = |dot: &str| (0..16).map(|index| format!("f{dot}{index}\r\n")).collect::<String>();
    let mut restore = folder.command(PTXFIX);
    restore.args(["restore", "--map", "σ.json"]);
    assert_eq!(text(&tools::output_of(&mut restore, log("_$_").as_bytes())), log("."));
}

#[test]
fn each_case_goes_through_ptxas_by_the_filter_and_by_the_stand_in() {
    let Some(ptxas) = CUDA.program("ptxas") else { return };
    let folder = Folder::with(&[]);
    for path in [testdata("rejected", "ptx"), testdata("miscompiled", "ptx")].concat() {
        let (path, what) = (path::absolute(&path).unwrap(), path.display().to_string());
        let filtered = tools::assemble(&ptxas, &folder.ptxfix(0, &[&path]).stdout, &[]).unwrap();
        let mut stand_in = folder.stand_in(&ptxas);
        tools::output_of(stand_in.env("PTXFIX_FLAGS", "--rename-host-symbols").arg(&path), b"");
        cubin::assert_same_program(&fs::read(folder.path("out.cubin")).unwrap(), &filtered, &what);
    }
}

#[test]
fn the_stand_in_finds_its_inputs_and_its_options() {
    let Some(ptxas) = CUDA.program("ptxas") else { return };
    let (faulty, intermediate) = (function("a.b"), "t/k-sm_75-08ce95.s");
    let options = format!("\"{}\"\r\n", native("in/k 1.ptx"));
    let folder =
        Folder::with(&[("in/k 1.ptx", &faulty), (intermediate, &faulty), ("options", &options)]);
    for arguments in [&["-"][..], &["-optf", "options"], &[&native(intermediate)]] {
        let mut stand_in = folder.stand_in(&ptxas);
        stand_in.env("PTXFIX_FLAGS", format!("--map \"{}\"", folder.path("t/map").display()));
        tools::output_of(stand_in.args(arguments), faulty.as_bytes());
        assert!(folder.take_symbols().contains(&"a_$_b".to_owned()), "{arguments:?}");
    }
    assert_eq!([folder.read("in/k 1.ptx"), folder.read(intermediate)], [faulty, function("a_$_b")]);
    assert_eq!(folder.read("t/map").matches("a_$_b").count(), 3);

    let mut by_path = folder.command(STAND_IN);
    let bin = path::absolute(CUDA.bin()).unwrap();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([bin].into_iter().chain(std::env::split_paths(&path))).unwrap();
    by_path.env_remove("PTXFIX_PTXAS").env("PATH", path).arg("--version");
    assert!(text(&tools::output_of(&mut by_path, b"")).contains("NVIDIA"));
}

#[test]
fn the_status_and_the_messages_of_ptxas_pass_through() {
    let Some(ptxas) = CUDA.program("ptxas") else { return };
    let (folder, name) = (Folder::with(&[]), native("in/k.ptx"));
    let invalid = |function_name| function(function_name).replace("ret;", "nonsense;");
    folder.write(&name, invalid("f"));
    let mut direct = Command::new(path::absolute(&ptxas).unwrap());
    let direct = tools::run(direct.args(["-arch=sm_75", &name]).current_dir(folder.path("")), b"");
    assert!(!direct.status.success());
    for function_name in ["f", "a.b"] {
        folder.write(&name, invalid(function_name));
        let mut stand_in = folder.stand_in(&ptxas);
        assert_eq!(tools::run(stand_in.env("PTXFIX_FLAGS", "-q").arg(&name), b""), direct);
    }
}

#[test]
fn a_toolkit_repairs_for_both_tools_and_updates_only_itself() {
    let Some(cuda) = CUDA.root() else { return };
    let cuda = path::absolute(cuda).unwrap();
    let folder = Folder::with(&[("k.ptx", &function("a.b")), ("other/lib/deep/file", "real")]);
    let program = |name: &str| format!("{name}{}", std::env::consts::EXE_SUFFIX);
    folder.write(&program("other/bin/ptxas"), "");
    let make = |status, from: &Path| {
        folder.ptxfix(status, &[Path::new("toolkit"), "σ cuda".as_ref(), "--from".as_ref(), from])
    };
    make(0, Path::new("other"));
    assert_eq!(folder.read("σ cuda/lib/deep/file"), "real");
    make(0, &cuda);
    make(0, &cuda);
    assert_eq!(folder.read("other/lib/deep/file"), "real");
    assert!(!folder.path("σ cuda/lib/deep").exists());
    assert!(folder.path("σ cuda/include/fatbinary_section.h").is_file());

    let tool = |name: &str| folder.command(folder.path(&program(&format!("σ cuda/bin/{name}"))));
    tools::output_of(tool("ptxas").args(["-c", "-arch=sm_75", "k.ptx", "-o", "out.cubin"]), b"");
    assert!(folder.take_symbols().contains(&"a_$_b".to_owned()));
    let image = "--image3=kind=ptx,sm=75,file=k.ptx";
    tools::output_of(tool("fatbinary").args(["--create=out", "--compress=false", image]), b"");
    let fatbin = fs::read(folder.path("out")).unwrap();
    assert!(String::from_utf8_lossy(&fatbin).contains(".func a_$_b"));
    let mut nvlink = Command::new(folder.path(&program("σ cuda/bin/nvlink")));
    assert!(text(&tools::output_of(nvlink.arg("--version"), b"")).contains("NVIDIA"));

    let own = program("σ cuda/bin/nvlink");
    fs::remove_file(folder.path(&own)).unwrap();
    folder.write(&own, "mine");
    assert!(text(&make(2, &cuda).stderr).contains("did not put there"));
    assert_eq!(folder.read(&own), "mine");
}
