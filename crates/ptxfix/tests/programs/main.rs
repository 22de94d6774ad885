//! The programs, run as users run them in a Linux shell.

#![cfg(target_os = "linux")]

mod batch;
mod cases;
mod compilers;
mod docs;
mod faults;
mod filter;
mod ir;
mod maps;
mod repairs;
mod reports;
mod requests;
mod stand_in;
mod symbols;
mod toolkit;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use testkit::inputs::HEADER;
use testkit::tools;

const PTXFIX: &str = env!("CARGO_BIN_EXE_ptxfix");

/// A module with one kernel of this name.
fn kernel(name: &str) -> String {
    format!("{HEADER}.visible .entry {name}()\n{{\n\tret;\n}}\n")
}

/// A module that is refused.
fn ambiguous() -> String {
    format!("{HEADER}.global .u32 64;\n.global .u64 p = 64;\n")
}

/// The command that compiles CUDA to PTX without CUDA's headers and libraries.
fn clang_to_ptx(version: u32) -> String {
    format!(
        "clang-{version} -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 -S"
    )
}

/// A directory to work in, with both programs on PATH and a temporary directory of its own.
struct Sandbox {
    root: tempfile::TempDir,
}

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Sandbox {
    fn new() -> Sandbox {
        let root = tempfile::tempdir().unwrap();
        ["work", "tmp", "bin"]
            .iter()
            .for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
        Sandbox { root }
    }

    fn with<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Sandbox {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8(fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// Puts `program` on PATH as `name`.
    fn install(&self, name: &str, program: &Path) {
        std::os::unix::fs::symlink(program, self.root.path().join("bin").join(name)).unwrap();
    }

    fn command(&self, script: &str) -> Command {
        let own = Path::new(PTXFIX).parent().unwrap().display();
        let path = format!(
            "{}:{own}:{}",
            self.root.path().join("bin").display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", script]).current_dir(self.path(""));
        command.env("PATH", path).env("TMPDIR", self.root.path().join("tmp")).env("LC_ALL", "C");
        for variable in ["PTXFIX_FLAGS", "PTXFIX_PTXAS", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    fn run(&self, script: &str) -> Ran {
        let output = tools::run(&mut self.command(script), b"");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    #[track_caller]
    fn exits(&self, status: i32, script: &str) -> Ran {
        let ran = self.run(script);
        assert_eq!(ran.status, status, "{script}\n{}{}", ran.out, ran.err);
        ran
    }

    #[track_caller]
    fn ok(&self, script: &str) -> Ran {
        self.exits(0, script)
    }

    /// Expects status 2, no output, and `cause` in the message.
    #[track_caller]
    fn fails(&self, script: &str, cause: &str) {
        let ran = self.exits(2, script);
        assert!(ran.out.is_empty() && ran.err.contains(cause), "{script}\n{ran:?}");
    }
}
