//! The options of the stand-ins. Their command line belongs to the real tool, so these come from
//! `ptxfix toolkit` and from `PTXFIX_FLAGS`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, CommandFactory, Parser, ValueHint};

use super::Common;
use crate::io::platform::{BACKSLASH_IS_SEPARATOR, os_string};

const VARIABLE: &str = "PTXFIX_FLAGS";

pub(crate) const STAND_IN_HELP: &str = "\
Stand-ins:
  `ptxfix toolkit DIR [--from CUDA] [OPTIONS]` makes DIR a toolkit of links to CUDA, whose ptxas and
  fatbinary repair a private copy of each module. Use DIR/bin/nvcc, or clang --cuda-path=DIR.
  `ptxfix-ptxas` stands in for ptxas alone, and takes ptxas's arguments.
  Neither renames a kernel or a variable that host code registers, without --rename-host-symbols.

Environment:
  PTXFIX_FLAGS  options for the stand-ins, quoted as in a shell
  PTXFIX_PTXAS  the real ptxas for ptxfix-ptxas [default: the first on PATH]";

/// The options that a toolkit can remember.
#[derive(Debug, Args)]
pub(crate) struct StandInOptions {
    #[command(flatten)]
    pub common: Common,

    /// Record the renamed module symbols of every build in FILE
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Rename kernels and variables that host code can look up
    #[arg(long)]
    pub rename_host_symbols: bool,
}

/// All options of a stand-in.
#[derive(Debug, Parser)]
#[command(name = VARIABLE, no_binary_name = true, disable_help_flag = true, args_override_self = true)]
pub(crate) struct StandInFlags {
    #[command(flatten)]
    pub options: StandInOptions,

    /// Outside a toolkit, replace a faulty input whatever its name
    #[arg(short, long)]
    pub in_place: bool,
}

impl StandInOptions {
    /// The stand-in options on `ptxfix toolkit`'s command line, spelled to hold in any directory.
    pub(crate) fn words_in(matches: &ArgMatches) -> Result<Vec<String>> {
        let (flags, mut words) = (StandInFlags::command(), Vec::new());
        for matches in [Some(matches), matches.subcommand_matches("toolkit")].into_iter().flatten()
        {
            for option in flags.get_arguments() {
                let id = option.get_id().as_str();
                if matches.ids().any(|given| given == id)
                    && matches.value_source(id) == Some(ValueSource::CommandLine)
                {
                    for value in matches.get_raw(id).into_iter().flatten() {
                        // A global option shows in both sets of matches. Of equal words the last counts.
                        let word = word(option, value)?;
                        words.retain(|earlier| *earlier != word);
                        words.push(word);
                    }
                }
            }
        }
        Ok(words)
    }
}

fn word(option: &Arg, value: &OsStr) -> Result<String> {
    let name = option.get_long().unwrap_or_default();
    if !option.get_action().takes_values() {
        return Ok(format!("--{name}"));
    }
    let is_path = option.get_value_hint() == ValueHint::AnyPath;
    let value = if is_path { std::path::absolute(value)?.into() } else { value.to_owned() };
    let value = value.to_str().with_context(|| {
        format!("--{name} {}: a toolkit can remember only UTF-8 text", value.display())
    })?;
    Ok(format!("--{name}={value}"))
}

/// Splits `text` as a shell does, but leaves the backslashes of a Windows path alone.
fn split(text: &[u8]) -> Option<Vec<Vec<u8>>> {
    // No variable can have a NUL, so one can stand in for them.
    let backslash = if BACKSLASH_IS_SEPARATOR { "\0" } else { "\\" };
    let words = shlex::bytes::split(&text.replace("\\", backslash))?;
    Some(words.iter().map(|word| word.replace("\0", "\\")).collect())
}

impl StandInFlags {
    /// The `remembered` options, and after them those of `PTXFIX_FLAGS`.
    pub(crate) fn with_environment(remembered: &[String]) -> Result<StandInFlags> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        let words = split(text.as_encoded_bytes())
            .with_context(|| format!("{VARIABLE} has an unclosed quote"))?;
        let words = remembered.iter().map(OsString::from).chain(words.into_iter().map(os_string));
        StandInFlags::try_parse_from(words).map_err(|error| {
            let message = error.to_string();
            anyhow!(
                "{VARIABLE}: {}",
                message.lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        })
    }
}
