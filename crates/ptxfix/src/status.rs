//! Exit statuses, and how an error ends a run.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use ptxfix_rewrite::Printable;

/// How a run ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done = 0,
    /// `--check` or `--diff` found something to repair, or `symbols --undefined` a symbol.
    Found = 1,
    Failed = 2,
}

pub(crate) fn exit_code(result: Result<Status>) -> ExitCode {
    let status = result.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Done;
        }
        // If this fails too, the status is all that is left to say it.
        let _ =
            writeln!(io::stderr(), "ptxfix: error: {}", Printable(format!("{error:#}").as_bytes()));
        Status::Failed
    });
    ExitCode::from(status as u8)
}

/// Whether the reader of our output has closed it, as `head` does.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
