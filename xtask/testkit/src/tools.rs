//! The outside programs that tests check against.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// A set of packages, installed in a folder of its own.
pub struct Toolkit {
    /// The folder under `target/tools`.
    pub name: &'static str,
    /// The pinned packages.
    pub packages: &'static [&'static str],
    /// Where they come from.
    pub registry: Registry,
    bin: &'static str,
}

/// A source of packages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Registry {
    /// With pip.
    PyPi,
    /// With pip, which takes the wheels for Windows.
    PyPiForWindows,
    /// With micromamba.
    CondaForge,
}

/// CUDA 11.8
pub const CUDA_11: Toolkit = Toolkit {
    name: "cuda-11.8",
    packages: &["nvidia-cuda-nvcc-cu11==11.8.89"],
    registry: Registry::PyPi,
    bin: "nvidia/cuda_nvcc/bin",
};
/// CUDA 12.9
pub const CUDA_12: Toolkit = Toolkit {
    name: "cuda-12.9",
    packages: &["nvidia-cuda-nvcc-cu12==12.9.86"],
    registry: Registry::PyPi,
    bin: "nvidia/cuda_nvcc/bin",
};
/// CUDA 13.5, with nvlink, nvcc and cuobjdump.
pub const CUDA_13: Toolkit = Toolkit {
    name: "cuda-13.5",
    packages: &[
        "nvidia-cuda-nvcc==13.5.79.post1",
        "nvidia-cuda-crt==13.5.79",
        "nvidia-nvvm==13.5.79",
        "nvidia-cuda-runtime==13.5.76",
        "nvidia-cuda-cuobjdump==13.5.76",
    ],
    registry: Registry::PyPi,
    bin: "nvidia/cu13/bin",
};
/// CUDA 13.5's programs for Windows.
pub const CUDA_13_WINDOWS: Toolkit = Toolkit {
    name: "cuda-13.5-windows",
    packages: &[CUDA_13.packages[0]],
    registry: Registry::PyPiForWindows,
    bin: CUDA_13.bin,
};
/// CUDA 12.9 with fatbinary, which PyPI lacks. clang 19 can use no later one.
pub const CONDA_12: Toolkit = Toolkit {
    name: "conda-12.9",
    packages: &["cuda-nvcc-tools=12.9.86"],
    registry: Registry::CondaForge,
    bin: "bin",
};
/// The Zig compiler.
pub const ZIG: Toolkit = Toolkit {
    name: "zig-0.17",
    packages: &["ziglang==0.17.1"],
    registry: Registry::PyPi,
    bin: "ziglang",
};
/// One for each version of ptxas.
pub const TOOLKITS: [Toolkit; 3] = [CUDA_11, CUDA_12, CUDA_13];

impl Toolkit {
    /// Where `cargo xtask tools` installs it.
    pub fn folder(&self) -> PathBuf {
        crate::root().join("target/tools").join(self.name)
    }

    /// The folder of its programs.
    pub fn bin(&self) -> PathBuf {
        self.folder().join(self.bin)
    }

    /// The toolkit's root, as `--cuda-path` takes it.
    pub fn root(&self) -> Option<PathBuf> {
        Some(self.program("ptxas")?.ancestors().nth(2)?.to_owned())
    }

    /// One of its programs.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let path = self.bin().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        required(
            path.exists().then_some(path),
            &format!("{name} of {} (`cargo xtask tools` installs it)", self.name),
        )
    }
}

/// Every version of ptxas.
pub fn assemblers() -> Vec<PathBuf> {
    TOOLKITS.iter().filter_map(|toolkit| toolkit.program("ptxas")).collect()
}

/// A program on PATH.
pub fn on_path(name: &str) -> Option<PathBuf> {
    required(search_path(name), name)
}

/// Each llc on PATH that can print PTX, with its major version. CI has to have 14, 19 and 22.
pub fn llcs() -> Vec<(u32, PathBuf)> {
    let versioned = (14..40).filter_map(|version| match version {
        14 | 19 | 22 => on_path(&format!("llc-{version}")),
        _ => search_path(&format!("llc-{version}")),
    });
    let with_version = |path: PathBuf| {
        let about =
            String::from_utf8(run(Command::new(&path).arg("--version"), b"").stdout).ok()?;
        let major = about.split_once("LLVM version ")?.1.split_once('.')?.0.parse().ok()?;
        (about.contains("nvptx64") && major >= 14).then_some((major, path))
    };
    let mut found: Vec<(u32, PathBuf)> =
        versioned.chain(search_path("llc")).filter_map(with_version).collect();
    found.sort();
    found.dedup_by_key(|(major, _)| *major);
    found
}

/// Runs `command` on `input`, and captures what it prints.
pub fn run(command: &mut Command, input: &[u8]) -> Output {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut stdin = child.stdin.take().expect("it is piped");
    std::thread::scope(|scope| {
        // A program need not read its input.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().expect("the child can be waited for")
    })
}

/// The standard output of `command`, which has to succeed.
pub fn output_of(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let output = run(command, input);
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// The cubin of `ptxas -c`, or its complaint.
pub fn assemble(ptxas: &Path, ptx: &[u8], arguments: &[&str]) -> Result<Vec<u8>, String> {
    let scratch = tempfile::tempdir().expect("there is a temporary directory");
    let cubin = scratch.path().join("out.cubin");
    let output = run(
        Command::new(ptxas).args(["-c", "-arch=sm_75", "-", "-o"]).arg(&cubin).args(arguments),
        ptx,
    );
    if output.status.success() {
        return Ok(std::fs::read(cubin).expect("ptxas wrote its output"));
    }
    Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)))
}

/// A program on PATH that may be missing.
pub fn search_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

/// In CI a missing tool fails the test. Elsewhere the test does without, and says so.
fn required(found: Option<PathBuf>, what: &str) -> Option<PathBuf> {
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{what} is missing");
        // Not `eprintln!`, which the test harness would hide.
        writeln!(std::io::stderr(), "SKIPPED the checks that need {what}").ok();
    }
    found
}
