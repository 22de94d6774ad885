//! `ptxfix --generate`

use std::io::{self, Write};

use anyhow::Result;
use clap::{Command, ValueEnum};
use clap_complete::Shell;

use crate::status::Status;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Elvish,
    Powershell,
}

impl Generated {
    pub(crate) fn print(self, mut command: Command) -> Result<Status> {
        let mut text = Vec::new();
        let shell = match self {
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
            None => {
                clap_mangen::Man::new(command.mut_subcommands(|subcommand| subcommand.hide(true)))
                    .render(&mut text)?
            }
        }
        io::stdout().write_all(&text)?;
        Ok(Status::Done)
    }
}
