//! Builds the wheel, installs it in an environment under `target/python`, and runs Python on that.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use testkit::inputs::{Style, module};
use testkit::tools::CUDA_13;

use crate::{execute, tools};

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    match arguments.join(" ").as_str() {
        "test" => tools::install(&[]).and_then(|()| test()),
        "lint" => lint(),
        _ => bail!("expected test or lint"),
    }
}

pub(crate) fn test() -> Result<()> {
    install_wheel("dev")?;
    execute(python("-m pytest --quiet").env("PTXAS", CUDA_13.bin().join("ptxas")))?;
    execute(&mut python("-m mypy.stubtest --mypy-config-file pyproject.toml ptxfix._native"))
}

fn lint() -> Result<()> {
    install_requirements()?;
    let linters = ["-m ruff check", "-m ruff format --check", "-m mypy"];
    linters.into_iter().try_for_each(|linter| execute(&mut python(linter)))
}

/// Prints the module's time beside that of the program, and of `re.sub`.
pub(crate) fn bench() -> Result<()> {
    install_wheel("release")?;
    let inputs = tempfile::tempdir()?;
    let [small, large] = ["small.ptx", "large.ptx"].map(|name| inputs.path().join(name));
    fs::write(&small, module(Style::Rustc, 8000, 1.0))?;
    fs::write(&large, module(Style::Rustc, 100_000_000, 0.25))?;
    execute(python("crates/ptxfix-python/bench.py").args([small, large]))
}

fn install_wheel(profile: &str) -> Result<()> {
    install_requirements()?;
    let wheels = tempfile::tempdir()?;
    execute(python("-m maturin build --profile").args([profile, "--out"]).arg(wheels.path()))?;
    let wheel = fs::read_dir(&wheels)?.next().context("maturin made no wheel")??;
    execute(pip_install().arg("--force-reinstall").arg(wheel.path()))
}

fn install_requirements() -> Result<()> {
    if !environment().join("bin/pip").exists() {
        execute(Command::new("python3").args(["-m", "venv"]).arg(environment()))
            .context("the Python module needs python3 3.10 or later, with venv")?;
    }
    execute(pip_install().args(["--requirement", "crates/ptxfix-python/requirements.txt"]))
}

fn pip_install() -> Command {
    python("-m pip install --quiet --disable-pip-version-check")
}

fn python(arguments: &str) -> Command {
    let mut command = Command::new(environment().join("bin/python"));
    command.args(arguments.split(' ')).current_dir(testkit::root());
    command
}

fn environment() -> PathBuf {
    testkit::root().join("target/python/environment")
}
