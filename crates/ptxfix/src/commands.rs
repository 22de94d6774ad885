//! What the programs can do, one module for each command.

mod batch;
mod filter;
mod generate;
mod ir;
mod name;
mod restore;
pub(crate) mod stand_in;
mod symbols;
mod toolkit;
mod word;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};

use crate::cli::{Cli, StandInOptions, Task};
use crate::status::Status;

/// Does what `ptxfix`'s command line asks for.
pub(crate) fn run() -> Result<Status> {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    let (map, settings) = (cli.map.as_deref(), || cli.common.settings());
    match cli.task() {
        Task::Filter { input, output } => filter::run(input, output, map, &settings()?),
        Task::Batch { mode, paths } => batch::run(mode, paths, map, &settings()?),
        Task::Ir(arguments) => ir::run(arguments, settings()?),
        Task::Name { names, repair } => name::run(names, &repair.apply(settings()?.options)?),
        Task::Symbols { paths, listing, repair, requests } => {
            let mut settings = settings()?;
            settings.options = requests.apply(repair.apply(settings.options)?)?;
            symbols::run(paths, listing, &settings)
        }
        Task::Restore(maps) => restore::run(maps, &settings()?.reporter),
        Task::Toolkit { directory, from } => {
            toolkit::run(directory, from, StandInOptions::words_in(&matches)?)
        }
        Task::Generate(what) => generate::run(what),
    }
}
