//! Which tool this program stands in for, and whether it lies in a toolkit.

use anyhow::{Context, Result};

use super::arguments::Tool;
use crate::io::manifest::{self, Manifest};

pub(crate) struct Installation {
    pub(super) tool: Tool,
    /// That of the toolkit, or none for `ptxfix-ptxas`.
    pub(super) manifest: Option<Manifest>,
}

impl Installation {
    /// `ptxfix-ptxas`, under whatever name.
    pub(crate) fn alone() -> Installation {
        Installation { tool: Tool::Ptxas, manifest: None }
    }

    /// The toolkit that this program lies in, if its file has the name of a tool.
    pub(crate) fn in_toolkit() -> Option<Result<Installation>> {
        let path = std::env::current_exe().ok()?;
        // Linux adds " (deleted)" to the name of a program that an update has just replaced.
        let name = path.file_stem()?.to_str()?.split(' ').next()?;
        let tool = Tool::ALL.into_iter().find(|tool| name.eq_ignore_ascii_case(tool.name()))?;
        let toolkit = path.ancestors().nth(2)?;
        Some(Manifest::read(toolkit).and_then(|manifest| {
            let manifest = manifest.with_context(|| {
                let path = toolkit.join(manifest::FILE_NAME);
                format!("{} is missing; make the toolkit anew", path.display())
            })?;
            Ok(Installation { tool, manifest: Some(manifest) })
        }))
    }

    /// The options that the toolkit remembers.
    pub(super) fn options(&self) -> &[String] {
        self.manifest.as_ref().map_or(&[], |manifest| &manifest.options)
    }
}
