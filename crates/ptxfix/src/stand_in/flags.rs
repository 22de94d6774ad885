use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Parser;

use crate::cli::Common;

const VARIABLE: &str = "PTXFIX_FLAGS";

/// The stand-in's own options. Its command line belongs to ptxas.
#[derive(Debug, Parser)]
#[command(name = VARIABLE, no_binary_name = true, disable_help_flag = true)]
pub(super) struct Flags {
    #[command(flatten)]
    pub common: Common,

    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Replace a faulty input wherever it is
    #[arg(short, long)]
    pub in_place: bool,

    /// Rename kernels and variables that host code can look up
    #[arg(long)]
    pub rename_host_symbols: bool,
}

impl Flags {
    pub(super) fn from_environment() -> Result<Flags> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        let words = shlex::bytes::split(text.as_encoded_bytes())
            .with_context(|| format!("{VARIABLE} has an unclosed quote"))?;
        Flags::try_parse_from(words.into_iter().map(OsString::from_vec)).map_err(|error| {
            let message = error.to_string();
            anyhow!(
                "{VARIABLE}: {}",
                message.lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        })
    }
}
