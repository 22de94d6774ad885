//! `ptxfix ir [FILE] [-o OUT]`: the filter and `--check`, for LLVM IR.

use std::slice;

use anyhow::{Result, ensure};
use ptxfix_rewrite::Plan;

use super::{batch, filter};
use crate::cli::{Ir, Mode};
use crate::settings::Settings;
use crate::status::Status;

pub(crate) fn run(arguments: &Ir, settings: Settings) -> Result<Status> {
    let Ir { input, output, check, map, naming } = arguments;
    ensure!(!input.is_dir(), "{} is a directory; `ptxfix ir` takes one file", input.display());
    let settings = Settings {
        planner: |text, options| Plan::for_ir(text, options),
        options: naming.apply(settings.options)?,
        ..settings
    };
    if *check {
        return batch::run(Mode::Check, slice::from_ref(input), None, &settings);
    }
    filter::run(input, output.as_deref(), map.as_deref(), &settings)
}
