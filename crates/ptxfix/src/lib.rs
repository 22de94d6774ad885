//! The programs `ptxfix` and `ptxfix-ptxas`: arguments, files, threads and reports.
//!
//! This library only lets the two share their code. To repair PTX from Rust, use `ptxfix-rewrite`.

mod batch;
mod cli;
mod diff;
mod filter;
mod generate;
mod input;
pub mod map;
mod mmap;
mod names;
mod notes;
mod output;
mod paths;
pub mod rename_file;
mod report;
mod restore;
mod settings;
pub mod stand_in;
mod status;
mod threads;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Task};
use crate::status::Status;

/// Runs `ptxfix`.
pub fn main() -> ExitCode {
    output::survive_size_limit();
    status::exit_code(run(&Cli::parse()))
}

fn run(cli: &Cli) -> Result<Status> {
    match cli.task() {
        Task::Filter { input, output } => {
            filter::run(input, output, cli.map.as_deref(), &cli.common.settings()?)
        }
        Task::Batch { mode, paths } => {
            batch::run(mode, paths, cli.map.as_deref(), &cli.common.settings()?)
        }
        Task::Name { names, repair } => {
            names::run(names, &repair.apply(cli.common.settings()?.options)?)
        }
        Task::Restore(maps) => restore::run(maps, &cli.common.settings()?.reporter),
        Task::Generate(what) => what.print(Cli::command()),
    }
}
