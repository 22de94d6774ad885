//! The file in which a toolkit remembers how it was made.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::output::Output;
use super::platform::Permissions;

pub(crate) const FILE_NAME: &str = "ptxfix-toolkit.json";

#[derive(Deserialize, Serialize)]
pub(crate) struct Manifest {
    /// The real toolkit.
    pub cuda: PathBuf,
    /// The options of the stand-ins.
    pub options: Vec<String>,
    /// The links that were made, relative to either toolkit.
    pub links: Vec<PathBuf>,
}

impl Manifest {
    /// The manifest of `toolkit`, if it has one.
    pub(crate) fn read(toolkit: &Path) -> Result<Option<Manifest>> {
        let path = toolkit.join(FILE_NAME);
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        let manifest = path.exists().then(read).transpose();
        manifest.with_context(|| format!("cannot read {}", path.display()))
    }

    pub(crate) fn write(&self, toolkit: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self)?;
        let output = Output::create(&toolkit.join(FILE_NAME), Permissions::DEFAULT)?;
        writeln!(output.file(), "{json}")?;
        output.commit()
    }
}

/// Where the program `name` lies, relative to a toolkit.
pub(crate) fn program(name: &str) -> PathBuf {
    Path::new("bin").join(format!("{name}{EXE_SUFFIX}"))
}
