//! Installs NVIDIA's own programs from PyPI. None of them needs a GPU.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use testkit::tools::TOOLKITS;

use crate::execute;

pub(crate) fn install(_arguments: &[String]) -> Result<()> {
    for toolkit in TOOLKITS {
        let (folder, pins) = (toolkit.folder(), toolkit.packages.join("\n"));
        // It is written last, so an install that was cut short is done again.
        let receipt = folder.join("installed.txt");
        if fs::read_to_string(&receipt).is_ok_and(|installed| installed == pins) {
            continue;
        }
        eprintln!("installing {} into {}", toolkit.name, folder.display());
        let pip = [
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--upgrade",
            "--disable-pip-version-check",
            "--target",
        ];
        execute(
            Command::new("python3")
                .args(pip)
                .arg(&folder)
                .args(toolkit.packages)
                .env("PIP_ROOT_USER_ACTION", "ignore"),
        )
        .context("NVIDIA's tools need Linux, and python3 with pip")?;
        fs::write(receipt, pins)?;
    }
    Ok(())
}
