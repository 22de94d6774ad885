//! Installs NVIDIA's own programs, Zig and Rust's source from PyPI and conda-forge. None needs a GPU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use testkit::tools::{CONDA_12, Registry, TOOLKITS, Toolkit, ZIG, output_of, search_path};

use crate::execute;

pub(crate) fn install(_arguments: &[String]) -> Result<()> {
    for toolkit in TOOLKITS.into_iter().chain([CONDA_12, ZIG]) {
        if toolkit.registry == Registry::CondaForge && search_path("micromamba").is_none() {
            // The tests that need it say so, and fail in CI.
            eprintln!("not installing {}, which needs micromamba", toolkit.name);
            continue;
        }
        install_one(&toolkit)?;
    }
    Ok(())
}

pub(crate) fn install_one(toolkit: &Toolkit) -> Result<()> {
    install_packages(toolkit.registry, toolkit.packages, &toolkit.folder())
        .context("NVIDIA's tools need Linux, and python3 with pip")
}

/// The folder `library` of this Rust's source: rustup's, or else conda-forge's.
pub(crate) fn standard_library_source() -> Result<PathBuf> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    let ask = |option| String::from_utf8(output_of(Command::new("rustc").arg(option), b""));
    let installed = Path::new(ask("--print=sysroot")?.trim()).join(LIBRARY);
    if installed.exists() {
        return Ok(installed);
    }
    let about = ask("--version")?;
    let version = about.split(' ').nth(1).context("rustc gives no version")?;
    let folder = testkit::root().join(format!("target/tools/rust-src-{version}"));
    install_packages(Registry::CondaForge, &[&format!("rust-src={version}")], &folder)
        .context("run `rustup component add rust-src`, or install micromamba")?;
    Ok(folder.join(LIBRARY))
}

fn install_packages(registry: Registry, packages: &[&str], folder: &Path) -> Result<()> {
    // It is written last, so an install that was cut short is done again.
    let (receipt, pins) = (folder.join("installed.txt"), packages.join("\n"));
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == pins) {
        return Ok(());
    }
    eprintln!("installing into {}", folder.display());
    execute(installer(registry).arg(folder).args(packages))?;
    Ok(fs::write(receipt, pins)?)
}

/// The command that installs from `registry`, up to the folder and the packages.
fn installer(registry: Registry) -> Command {
    let pip = "-m pip install --quiet --no-deps --upgrade --disable-pip-version-check";
    let (program, arguments) = match registry {
        Registry::PyPi => ("python3", format!("{pip} --target")),
        Registry::PyPiForWindows => ("python3", format!("{pip} --platform win_amd64 --target")),
        Registry::CondaForge => {
            ("micromamba", "create --quiet --yes --no-deps --channel conda-forge --prefix".into())
        }
    };
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).env("PIP_ROOT_USER_ACTION", "ignore");
    command
}
