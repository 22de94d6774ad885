//! `ptxfix [FILE] [-o OUT]`

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use crate::io::input::Input;
use crate::io::map_file;
use crate::io::output::{Output, write_module};
use crate::io::paths::{STANDARD, display_name};
use crate::io::platform::Permissions;
use crate::report::Module;
use crate::report::notes::Notes;
use crate::settings::Settings;
use crate::status::Status;

pub(crate) fn run(
    path: &Path,
    output: Option<&Path>,
    map: Option<&Path>,
    settings: &Settings,
) -> Result<Status> {
    let Settings { planner, options, threads, reporter } = settings;
    let name = display_name(path);
    let output = output.unwrap_or(Path::new(STANDARD));
    let in_input = || name.to_str_lossy().into_owned();
    let input = Input::read(path).with_context(in_input)?;
    let (plan, reserved) = threads.alongside(
        input.len(),
        || planner(&input, options),
        || Output::reserve(output, input.len()),
    );
    input.ensure_intact().with_context(in_input)?;
    reporter.messages(&mut io::stderr(), Module::of(name, &plan, threads), &plan);
    let Ok(patch) = &plan.outcome else { return Ok(Status::Failed) };

    if let Some(map) = map {
        map_file::ensure_apart(map, [output])?;
        input.ensure_unchanged()?;
        map_file::record(map, map_file::entries(path, &plan.findings))?;
    }
    let written = write_module(&input, patch, output, || {
        reserved.map_or_else(|| Output::create(output, Permissions::DEFAULT), Ok)
    });
    written.or_else(|error| input.ensure_intact().with_context(in_input).and(Err(error)))?;
    let notes = Notes::of(&plan.findings, options);
    notes.print(options, reporter);
    // The process ends here, and freeing a million findings one by one takes time.
    std::mem::forget((plan, notes));
    Ok(Status::Done)
}
