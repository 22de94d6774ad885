//! The programs `ptxfix` and `ptxfix-ptxas`: arguments, files, threads and reports.
//!
//! This library only lets the two share their code. To repair PTX from Rust, use `ptxfix-rewrite`.

mod cli;
mod commands;
mod io;
mod report;
mod settings;
mod status;
mod threads;

use std::process::ExitCode;

pub use crate::commands::stand_in::arguments;
use crate::commands::stand_in::{self, Installation};
use crate::io::platform;
pub use crate::io::rename_file;

/// Runs `ptxfix`. A toolkit's `ptxas` and `fatbinary` are copies of this program.
pub fn main() -> ExitCode {
    platform::prepare_process();
    match Installation::in_toolkit() {
        Some(installation) => stand_in::main(installation),
        None => status::exit_code(commands::run()),
    }
}

/// Runs `ptxfix-ptxas`.
pub fn stand_in_main() -> ExitCode {
    platform::prepare_process();
    stand_in::main(Ok(Installation::alone()))
}
