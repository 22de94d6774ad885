//! Installs NVIDIA's own programs, and Zig, from PyPI and conda-forge. None of them needs a GPU.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use testkit::tools::{CONDA_12, Registry, TOOLKITS, Toolkit, ZIG, search_path};

use crate::execute;

pub(crate) fn install(_arguments: &[String]) -> Result<()> {
    for toolkit in TOOLKITS.into_iter().chain([CONDA_12, ZIG]) {
        let (folder, pins) = (toolkit.folder(), toolkit.packages.join("\n"));
        // It is written last, so an install that was cut short is done again.
        let receipt = folder.join("installed.txt");
        if fs::read_to_string(&receipt).is_ok_and(|installed| installed == pins) {
            continue;
        }
        if toolkit.registry == Registry::CondaForge && search_path("micromamba").is_none() {
            // The tests that need it say so, and fail in CI.
            eprintln!("not installing {}, which needs micromamba", toolkit.name);
            continue;
        }
        eprintln!("installing {} into {}", toolkit.name, folder.display());
        execute(installer(&toolkit).arg(&folder).args(toolkit.packages))
            .context("NVIDIA's tools need Linux, and python3 with pip")?;
        fs::write(receipt, pins)?;
    }
    Ok(())
}

/// The command that installs `toolkit`, up to the folder and the packages.
fn installer(toolkit: &Toolkit) -> Command {
    let (program, arguments) = match toolkit.registry {
        Registry::PyPi => (
            "python3",
            "-m pip install --quiet --no-deps --upgrade --disable-pip-version-check --target",
        ),
        Registry::CondaForge => {
            ("micromamba", "create --quiet --yes --no-deps --channel conda-forge --prefix")
        }
    };
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).env("PIP_ROOT_USER_ACTION", "ignore");
    command
}
