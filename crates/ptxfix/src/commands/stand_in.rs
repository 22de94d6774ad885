//! The stand-ins for `ptxas` and `fatbinary`: they repair the modules on the tool's command line,
//! and then run the real tool.

pub mod arguments;
mod handover;
mod host_symbols;
mod installation;
mod intermediates;
mod real_tool;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use ptxfix_rewrite::{Options, Plan, Rule, new_name};

use self::arguments::{Argument, Role};
use self::handover::{Handover, Replace};
pub(crate) use self::installation::Installation;
use self::real_tool::RealTool;
use crate::cli::{STAND_IN_HELP, StandInFlags, StandInOptions};
use crate::io::input::{Input, Source};
use crate::io::map_file;
use crate::io::paths::{display_name, is_standard};
use crate::io::platform::os_string;
use crate::report::notes::Notes;
use crate::report::{Diagnostic, Module};
use crate::settings::Settings;
use crate::status::{self, Status};

const MAX_OPTIONS_FILES: usize = 1024;

pub(crate) fn main(installation: Result<Installation>) -> ExitCode {
    installation.and_then(run).unwrap_or_else(|error| status::exit_code(Err(error)))
}

/// One input of the tool.
struct Unit<'u> {
    /// The index of the argument, and of the item in it, that names or holds the input.
    place: (usize, usize),
    path: &'u Path,
    text: Text<'u>,
}

enum Text<'u> {
    File(Box<Input>),
    /// The value of `--input-as-string`.
    Inline(&'u [u8]),
}

impl Text<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Text::File(input) => input,
            Text::Inline(bytes) => bytes,
        }
    }
}

fn run(installation: Installation) -> Result<ExitCode> {
    let given: Vec<OsString> = env::args_os().skip(1).collect();
    let name = env::args_os().next().unwrap_or_default();
    // Under ptxas's name, the help has to be ptxas's alone.
    if Path::new(&name).file_stem().is_some_and(|name| name == "ptxfix-ptxas")
        && given == ["--help"]
    {
        eprintln!("{STAND_IN_HELP}\n");
    }
    let real_tool = RealTool::find(&installation)?;
    if real_tool.follows_a_stand_in() {
        return real_tool.run(given, Handover::default());
    }
    let StandInFlags { options: flags, in_place } =
        StandInFlags::with_environment(installation.options())?;
    let (arguments, given) = read_arguments(&installation, given)?;
    if arguments.iter().any(Argument::asks_only_for_text) {
        return real_tool.run(given, Handover::default());
    }
    let mut defaults = Options::default().enable(Rule::TrailingNul);
    if arguments::ask_to_optimize(&arguments) {
        defaults = defaults.enable(Rule::DebugTarget);
    }
    let settings = flags.common.settings_from(defaults)?;
    let units = read_units(&arguments)?;
    let plans: Vec<Plan> = units.iter().map(|unit| settings.plan(unit.text.bytes())).collect();

    // Every input is judged before any is written.
    let mut are_all_accepted = true;
    for (unit, plan) in units.iter().zip(&plans) {
        if let Text::File(input) = &unit.text {
            input.ensure_intact().with_context(|| unit.path.display().to_string())?;
        }
        are_all_accepted &= judge(unit.path, plan, &flags, &settings);
    }
    if !are_all_accepted {
        return Ok(status::exit_code(Ok(Status::Failed)));
    }
    if let (Some(path), false) = (&flags.map, units.is_empty()) {
        let entries = units
            .iter()
            .zip(&plans)
            .map(|(unit, plan)| map_file::entries(unit.path, &plan.findings));
        map_file::record(path, entries.collect())?;
    }

    let replace = match (&installation.manifest, in_place) {
        (Some(_), _) => Replace::Nothing,
        (None, false) => Replace::Intermediates,
        (None, true) => Replace::Everything,
    };
    let mut handover = Handover::default();
    let mut passed = arguments.clone();
    for (unit, plan) in units.iter().zip(&plans) {
        let patch = plan.outcome.as_ref().ok();
        let value = &mut passed[unit.place.0].items[unit.place.1].value;
        match &unit.text {
            Text::File(input) => handover
                .file(value, input, patch, replace, &settings)
                .with_context(|| unit.path.display().to_string())?,
            Text::Inline(_) => handover::string(value, patch),
        }
    }
    let mut notes = Notes::default();
    for plan in &plans {
        let registered =
            plan.findings.iter().filter(|finding| host_symbols::is_registered(finding));
        notes.merge(Notes::of(registered, &settings.options));
    }
    notes.print_host_symbols(&settings.reporter);
    follow_kernel_names(&mut passed, &settings.options);
    let words =
        if passed == arguments { given } else { passed.iter().map(Argument::to_word).collect() };
    real_tool.run(words, handover)
}

/// The arguments, and the words that the real tool gets if nothing needs repair.
fn read_arguments(
    installation: &Installation,
    given: Vec<OsString>,
) -> Result<(Vec<Argument>, Vec<OsString>)> {
    let (mut has_drained_pipe, mut files, mut failure) = (false, 0, Ok(()));
    let arguments = arguments::parse(installation.tool, &given, |path| {
        let mut read = || {
            (has_drained_pipe, files) = (has_drained_pipe || !path.is_file(), files + 1);
            ensure!(
                files <= MAX_OPTIONS_FILES,
                "there are too many options files; does one name itself?"
            );
            fs::read(path).context("cannot read it")
        };
        let text = is_input(path).then(&mut read)?.with_context(|| path.display().to_string());
        text.map_err(|error| failure = Err(error)).ok()
    });
    failure?;
    let words =
        if has_drained_pipe { arguments.iter().map(Argument::to_word).collect() } else { given };
    Ok((arguments, words))
}

/// A word that names nothing may be the value of an option that we do not know. If it is not, the
/// real tool complains of it.
fn is_input(path: &Path) -> bool {
    path.exists() && !path.is_dir()
}

/// Reads every input. One that cannot be read is an error: the real tool might read it, unrepaired.
fn read_units(arguments: &[Argument]) -> Result<Vec<Unit<'_>>> {
    let mut units = Vec::new();
    for (argument_index, argument) in arguments.iter().enumerate() {
        for (item_index, item) in argument.items.iter().enumerate() {
            let path = Path::new(&item.value);
            let (path, text) = match item.role {
                Role::File if is_standard(path) || is_input(path) => {
                    let input = Source::open(path).and_then(Source::read_all);
                    (path, Text::File(input.with_context(|| path.display().to_string())?.into()))
                }
                Role::Text => (Path::new("<string>"), Text::Inline(item.value.as_encoded_bytes())),
                _ => continue,
            };
            units.push(Unit { place: (argument_index, item_index), path, text });
        }
    }
    Ok(units)
}

/// Reports on `plan`, and says whether the real tool may go on.
fn judge(path: &Path, plan: &Plan, flags: &StandInOptions, settings: &Settings) -> bool {
    if plan.not_ptx().is_some() {
        return true;
    }
    let Settings { options, threads, reporter, .. } = settings;
    let module = Module::of(display_name(path), plan, threads);
    let unasked = plan.findings.iter().filter(|_| !flags.rename_host_symbols);
    let refusals: Vec<Diagnostic> =
        unasked.filter_map(|finding| host_symbols::refusal(finding, options)).collect();
    if refusals.is_empty() {
        reporter.messages(&mut io::stderr(), module, plan);
        return plan.outcome.is_ok();
    }
    let diagnostics = Diagnostic::refusals_and_warnings(plan).chain(refusals).collect();
    reporter.on_stderr(&mut io::stderr(), module, diagnostics);
    false
}

/// Gives `--entry` the kernels' new names.
fn follow_kernel_names(arguments: &mut [Argument], options: &Options) {
    let items = arguments.iter_mut().flat_map(|argument| &mut argument.items);
    for item in items.filter(|item| item.role == Role::Kernel) {
        item.value = os_string(new_name(item.value.as_encoded_bytes(), options));
    }
}
