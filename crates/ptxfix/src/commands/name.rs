//! `ptxfix name`

use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::Result;
use ptxfix_rewrite::{Options, Printable, new_name};

use crate::status::Status;

pub(crate) fn run(names: &[OsString], options: &Options) -> Result<Status> {
    let mut stdout = io::stdout().lock();
    for name in names {
        writeln!(stdout, "{}", Printable(&new_name(name.as_encoded_bytes(), options)))?;
    }
    Ok(Status::Done)
}
