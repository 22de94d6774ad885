//! The options that change a module which need have no fault.

use std::ffi::OsString;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use ptxfix_rewrite::{Architecture, OptionError, Options, Version};

#[derive(Debug, Default, PartialEq, Args)]
pub(crate) struct Requests {
    /// Lower a higher .version, for an older driver or ptxas
    #[arg(long, value_name = "X.Y", overrides_with = "max_version")]
    max_version: Option<Version>,

    /// Raise a lower .version
    #[arg(long, value_name = "X.Y", overrides_with = "min_version")]
    min_version: Option<Version>,

    /// Set the architecture in .target, and raise .version if it needs that
    #[arg(long, value_name = "sm_NN", overrides_with = "target")]
    target: Option<Architecture>,

    /// Remove all debug data
    #[arg(long, overrides_with = "strip_debug")]
    strip_debug: bool,

    /// Give the undefined function NAME a weak body that traps
    #[arg(long, value_name = "NAME", value_parser = OsStringValueParser::new().try_map(name))]
    stub: Vec<OsString>,
}

fn name(text: OsString) -> Result<OsString, &'static str> {
    if text.is_empty() { Err("expected the name of a function") } else { Ok(text) }
}

impl Requests {
    pub(crate) fn apply(&self, mut options: Options) -> Result<Options, OptionError> {
        options = self.max_version.into_iter().try_fold(options, Options::max_version)?;
        options = self.min_version.into_iter().try_fold(options, Options::min_version)?;
        options = self.target.iter().cloned().try_fold(options, Options::target)?;
        options = self.stub.iter().map(|name| name.as_encoded_bytes()).fold(options, Options::stub);
        Ok(if self.strip_debug { options.strip_debug() } else { options })
    }
}
