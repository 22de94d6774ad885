//! `ptxfix --generate`

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, Generated};
use crate::status::Status;

pub(crate) fn run(what: Generated) -> Result<Status> {
    let (mut command, mut text) = (Cli::command(), Vec::new());
    let shell = match what {
        Generated::Man => None,
        Generated::Bash => Some(Shell::Bash),
        Generated::Zsh => Some(Shell::Zsh),
        Generated::Fish => Some(Shell::Fish),
        Generated::Elvish => Some(Shell::Elvish),
        Generated::Powershell => Some(Shell::PowerShell),
    };
    match shell {
        Some(shell) => clap_complete::generate(shell, &mut command, "ptxfix", &mut text),
        // The page would refer to pages of the subcommands. Its examples show them instead.
        None => clap_mangen::Man::new(command.mut_subcommands(|subcommand| subcommand.hide(true)))
            .render(&mut text)?,
    }
    io::stdout().write_all(&text)?;
    Ok(Status::Done)
}
