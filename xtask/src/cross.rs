//! Builds for other platforms, and tests there: Windows under Wine, and Arm under qemu.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use testkit::tools::{CUDA_13, CUDA_13_WINDOWS, output_of, search_path};

use crate::{cargo, execute, tools};

/// The targets that are only type-checked.
const CHECKED: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

struct Platform {
    name: &'static str,
    target: &'static str,
    linker: &'static str,
    emulator: &'static str,
    debian_packages: &'static [&'static str],
    program: &'static str,
    test: fn(&Platform, &[PathBuf]) -> Result<()>,
}

const PLATFORMS: [Platform; 2] = [
    Platform {
        name: "windows",
        target: "x86_64-pc-windows-gnu",
        linker: "x86_64-w64-mingw32-gcc",
        emulator: "wine",
        debian_packages: &["gcc-mingw-w64-x86-64-win32", "wine", "wine64"],
        program: "ptxfix.exe",
        test: test_on_windows,
    },
    Platform {
        name: "arm",
        target: "aarch64-unknown-linux-gnu",
        linker: "aarch64-linux-gnu-gcc",
        emulator: "qemu-aarch64",
        debian_packages: &["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user"],
        program: "ptxfix",
        test: test_on_arm,
    },
];

/// Rust's standard library needs this function of `bcryptprimitives.dll`, which Wine 8 lacks.
const PROCESS_PRNG: &str = "
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T len) { return RtlGenRandom(data, len); }";

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let is_part = |word: &str| word == "check" || PLATFORMS.iter().any(|known| known.name == word);
    let (parts, folders): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|word| is_part(word));
    let is_wanted = |part: &str| parts.is_empty() || parts.contains(&part);
    let mut modules = Vec::new();
    for folder in folders.into_iter().map(PathBuf::from).chain([testkit::root().join("testdata")]) {
        find_modules(&folder, &mut modules).with_context(|| folder.display().to_string())?;
    }

    if is_wanted("check") {
        let mut clippy = cross_cargo("clippy", &CHECKED)?;
        execute(clippy.args(["--package", "ptxfix", "--all-targets", "--", "--deny", "warnings"]))?;
    }
    for platform in PLATFORMS.iter().filter(|platform| is_wanted(platform.name)) {
        platform.install()?;
        (platform.test)(platform, &modules)?;
    }
    Ok(())
}

fn test_on_windows(windows: &Platform, modules: &[PathBuf]) -> Result<()> {
    tools::install_one(&CUDA_13_WINDOWS)?;
    let library = folder().join("wine/drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        fs::create_dir_all(folder())?;
        execute(windows.emulate(Path::new("wineboot")).arg("--init"))?;
        let mut compile = Command::new(windows.linker);
        compile.args(["-shared", "-x", "c", "-", "-o"]).arg(library);
        output_of(&mut compile, PROCESS_PRNG.as_bytes());
    }
    // Wine would start anew for each program, which takes seconds. This one ends with its input.
    let mut shell = windows.emulate(Path::new("cmd"));
    let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    execute(&mut windows.cargo_test()?)?;
    windows.compare(modules)?;
    Ok(shell.wait().map(drop)?)
}

fn test_on_arm(arm: &Platform, modules: &[PathBuf]) -> Result<()> {
    tools::install_one(&CUDA_13)?;
    // The system cannot start an Arm program, so the tests have to call the emulator themselves.
    execute(arm.cargo_test()?.env("PTXFIX_EMULATOR", arm.emulator))?;
    arm.compare(modules)
}

impl Platform {
    fn install(&self) -> Result<()> {
        if [self.linker, self.emulator].iter().all(|program| search_path(program).is_some()) {
            return Ok(());
        }
        let is_root = output_of(Command::new("id").arg("-u"), b"") == b"0\n";
        let apt_get = || {
            let mut command = Command::new(if is_root { "env" } else { "sudo" });
            command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
            command
        };
        let install = ["install", "--no-install-recommends"];
        execute(apt_get().arg("update"))
            .and_then(|()| execute(apt_get().args(install).args(self.debian_packages)))
            .with_context(|| format!("install {} and {}", self.linker, self.emulator))
    }

    fn emulate(&self, program: &Path) -> Command {
        let mut command = Command::new(self.emulator);
        set_up_emulators(&mut command).arg(program);
        command
    }

    /// Runs those tests of the programs that need no shell.
    fn cargo_test(&self) -> Result<Command> {
        let mut command = cross_cargo("test", &[self.target])?;
        command.args(["--package", "ptxfix", "--lib", "--test", "portable"]);
        for (key, value) in [("linker", self.linker), ("runner", self.emulator)] {
            command.arg(format!("--config=target.{}.{key}='{value}'", self.target));
        }
        set_up_emulators(&mut command);
        Ok(command)
    }

    /// Fails unless `ptxfix` prints the same there as here.
    fn compare(&self, modules: &[PathBuf]) -> Result<()> {
        execute(cargo().args(["build", "--quiet", "--locked", "--bin", "ptxfix"]))?;
        let native = std::env::current_exe()?.with_file_name("ptxfix");
        let emulated = folder().join(self.target).join("debug").join(self.program);
        for module in modules {
            for option in ["--verbose", "--strip-debug"] {
                let here = capture(Command::new(&native).arg(option), module)?;
                let there = capture(self.emulate(&emulated).arg(option), module)?;
                ensure!(here == there, "{}: {option} differs on {}", module.display(), self.name);
            }
        }
        eprintln!("{}: the same bytes for {} modules", self.name, modules.len());
        Ok(())
    }
}

/// The exit status of `command` on `module`, and all that it prints. That goes through a file, since
/// Wine's services would hold a pipe open.
fn capture(command: &mut Command, module: &Path) -> Result<(Option<i32>, Vec<u8>)> {
    let output = tempfile::NamedTempFile::new()?;
    let append = || fs::File::options().append(true).open(&output);
    let status =
        command.stdin(fs::File::open(module)?).stdout(append()?).stderr(append()?).status()?;
    Ok((status.code(), fs::read(output)?))
}

fn folder() -> PathBuf {
    testkit::root().join("target/cross")
}

fn set_up_emulators(command: &mut Command) -> &mut Command {
    command.env("WINEPREFIX", folder().join("wine")).envs([
        ("WINEDEBUG", "-all"),
        // It would add to the user's desktop menus.
        ("WINEDLLOVERRIDES", "winemenubuilder.exe=d"),
        // Wine reads file names by the locale.
        ("LC_ALL", "C.UTF-8"),
        ("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu"),
    ])
}

/// Cargo, building the standard library from its source. That one download serves every target.
fn cross_cargo(action: &str, targets: &[&str]) -> Result<Command> {
    let mut command = cargo();
    command.args([action, "--locked", "-Zbuild-std", "--target-dir"]).arg(folder());
    command.args(targets.iter().map(|target| format!("--target={target}")));
    command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.env("__CARGO_TESTS_ONLY_SRC_ROOT", tools::standard_library_source()?);
    Ok(command)
}

fn find_modules(path: &Path, modules: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if path.extension().is_some_and(|extension| extension == "ptx") {
        modules.push(path.to_owned());
    } else if path.metadata()?.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| find_modules(&entry?.path(), modules))?;
    }
    Ok(())
}
