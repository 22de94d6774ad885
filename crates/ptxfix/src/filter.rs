//! `ptxfix [FILE] [-o OUT]`

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use ptxfix_rewrite::Plan;

use crate::input::Input;
use crate::map::{self, Entry};
use crate::notes::Notes;
use crate::output::{DEFAULT_MODE, Output, write_module};
use crate::paths::{STANDARD, display_name};
use crate::report::Module;
use crate::settings::Settings;
use crate::status::Status;

pub(crate) fn run(
    path: &Path,
    output: Option<&Path>,
    map: Option<&Path>,
    settings: &Settings,
) -> Result<Status> {
    let Settings { options, threads, reporter } = settings;
    let name = display_name(path);
    let output = output.unwrap_or(Path::new(STANDARD));
    let input = Input::read(path).with_context(|| name.to_str_lossy().into_owned())?;
    let (plan, reserved) = threads.alongside(
        input.len(),
        || Plan::new(&input, options, threads),
        || Output::reserve(output, input.len()),
    );
    reporter.messages(&mut io::stderr(), Module { name, lines: &plan.lines }, &plan, threads);
    let Ok(patch) = &plan.outcome else { return Ok(Status::Failed) };

    if let Some(map) = map {
        map::ensure_apart(map, [output])?;
        input.ensure_unchanged()?;
        map::record(map, Entry::all(path, &plan.findings))?;
    }
    write_module(&input, patch, output, || {
        reserved.map_or_else(|| Output::create(output, DEFAULT_MODE), Ok)
    })?;
    Notes::of(&plan.findings, options).print(options, reporter);
    // The process ends here, and freeing a million findings one by one takes time.
    std::mem::forget(plan);
    Ok(Status::Done)
}
