//! The console, and running a program so that the caller cannot tell it from this one.

use std::io;
use std::process::{self, Child, Command, ExitCode, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;

/// Makes the console show colours, and not their codes.
pub(crate) fn prepare_process() {
    anstyle_query::windows::enable_ansi_colors();
}

/// No program can take the place of another here, so this one waits for `command`.
pub(crate) fn replace_process(command: &mut Command) -> io::Result<ExitCode> {
    end_like(spawn_with_signals(command)?.wait()?)
}

/// The console gives Ctrl-C to the child itself. This process outlives it, to clean up.
pub(crate) fn spawn_with_signals(command: &mut Command) -> io::Result<Child> {
    signal_hook::flag::register(SIGINT, Arc::<AtomicBool>::default())?;
    command.spawn()
}

/// A status has 32 bits here, which are more than an `ExitCode` holds.
pub(crate) fn end_like(status: ExitStatus) -> io::Result<ExitCode> {
    process::exit(status.code().unwrap_or(-1))
}
