//! `ptxfix-ptxas`: repairs the inputs on ptxas's command line, and then runs the real one.

pub mod arguments;
mod flags;
mod handover;
mod ptxas;

use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, Result};
use foldhash::HashMap;
use ptxfix_rewrite::{Finding, Kind, Options, Plan, Printable, Rule};

use self::arguments::{Argument, Role};
use self::flags::Flags;
use self::handover::Handover;
use self::ptxas::Ptxas;
use crate::input::Input;
use crate::map::{self, Entry};
use crate::notes::Notes;
use crate::paths::display_name;
use crate::report::{Diagnostic, Level, Module};
use crate::settings::Settings;
use crate::status::{self, Status};

/// Runs `ptxfix-ptxas`.
pub fn main() -> ExitCode {
    crate::output::survive_size_limit();
    run().unwrap_or_else(|error| status::exit_code(Err(error)))
}

/// One input of ptxas.
struct Unit<'u> {
    /// Which argument names it or holds it.
    index: usize,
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

fn run() -> Result<ExitCode> {
    let given: Vec<_> = std::env::args_os().skip(1).collect();
    let ptxas = Ptxas::find()?;
    if ptxas.follows_a_stand_in() {
        return ptxas.run(given, Handover::default());
    }
    let flags = Flags::from_environment()?;
    let settings = flags.common.settings_from(Options::default().enable(Rule::TrailingNul))?;
    let mut has_drained_pipe = false;
    let arguments = arguments::parse(&given, |path| {
        fs::read(path).ok().inspect(|_| has_drained_pipe |= !path.is_file())
    });
    let given =
        if has_drained_pipe { arguments.iter().map(Argument::to_word).collect() } else { given };
    if arguments.iter().any(Argument::asks_only_for_text) {
        return ptxas.run(given, Handover::default());
    }
    let units: Vec<Unit> = arguments
        .iter()
        .enumerate()
        .filter_map(|(index, argument)| unit(index, argument))
        .collect();
    let plans: Vec<Plan> = units
        .iter()
        .map(|unit| Plan::new(unit.text.bytes(), &settings.options, &settings.threads))
        .collect();

    // Every input is judged before any is written.
    let mut are_all_accepted = true;
    for (unit, plan) in units.iter().zip(&plans) {
        are_all_accepted &= judge(unit.path, plan, &flags, &settings);
    }
    if !are_all_accepted {
        return Ok(status::exit_code(Ok(Status::Failed)));
    }
    if let (Some(path), false) = (&flags.map, units.is_empty()) {
        map::record(
            path,
            units
                .iter()
                .zip(&plans)
                .flat_map(|(unit, plan)| Entry::all(unit.path, &plan.findings))
                .collect(),
        )?;
    }

    let mut handover = Handover::default();
    let mut passed = arguments.clone();
    for (unit, plan) in units.iter().zip(&plans) {
        let (patch, value) = (plan.outcome.as_ref().ok(), &mut passed[unit.index].value);
        match &unit.text {
            Text::File(input) => handover
                .file(value, input, patch, flags.in_place, &settings)
                .with_context(|| unit.path.display().to_string())?,
            Text::Inline(_) => handover::string(value, patch),
        }
        Notes::of(&plan.findings, &settings.options).print_host_symbols(&settings.reporter);
    }
    follow_entries(&mut passed, &plans);
    let words =
        if passed == arguments { given } else { passed.iter().map(Argument::to_word).collect() };
    ptxas.run(words, handover)
}

/// A file that cannot be read is left for ptxas to complain of.
fn unit(index: usize, argument: &Argument) -> Option<Unit<'_>> {
    match argument.role {
        Role::File => {
            let path = Path::new(&argument.value);
            Some(Unit { index, path, text: Text::File(Input::read(path).ok()?.into()) })
        }
        Role::Text => Some(Unit {
            index,
            path: Path::new("<string>"),
            text: Text::Inline(argument.value.as_encoded_bytes()),
        }),
        Role::Entries | Role::Other => None,
    }
}

/// Reports on `plan`, and says whether ptxas may go on.
fn judge(path: &Path, plan: &Plan, flags: &Flags, settings: &Settings) -> bool {
    if plan.not_ptx().is_some() {
        return true;
    }
    let Settings { options, threads, reporter } = settings;
    let module = Module { name: display_name(path), lines: &plan.lines };
    let unasked = plan.findings.iter().filter(|_| !flags.rename_host_symbols);
    let refusals: Vec<Diagnostic> =
        unasked.filter_map(|finding| refuse_host_symbol(finding, options)).collect();
    if refusals.is_empty() {
        reporter.messages(&mut io::stderr(), module, plan, threads);
        return plan.outcome.is_ok();
    }
    reporter.on_stderr(
        &mut io::stderr(),
        module,
        Diagnostic::troubles(plan).chain(refusals).collect(),
        threads,
    );
    false
}

/// The compiler registers the old name in host code, so the build would pass and the launch fail.
fn refuse_host_symbol(finding: &Finding, options: &Options) -> Option<Diagnostic<'static>> {
    let (rename, symbol) = finding.renamed_symbol()?;
    (symbol.is_host_addressable() && options.chosen_name(&rename.old).is_none()).then(|| Diagnostic::Other {
        level: Level::Error,
        span: Some(finding.span.clone()),
        message: format!("{}, and host code finds it by that name", finding.problem()),
        help: Some(format!(
            "rename `{}` in the source; if the host looks up `{}` instead, or nothing, add --rename-host-symbols to PTXFIX_FLAGS",
            Printable(&rename.old),
            rename.new
        )),
    })
}

/// Gives `--entry` the kernels' new names.
fn follow_entries(arguments: &mut [Argument], plans: &[Plan]) {
    for argument in arguments.iter_mut().filter(|argument| argument.role == Role::Entries) {
        let renames =
            plans.iter().flat_map(|plan| &plan.findings).filter_map(Finding::renamed_symbol);
        let kernels = renames.filter(|(_, symbol)| symbol.kind == Kind::Kernel);
        let new_names: HashMap<&[u8], &[u8]> =
            kernels.map(|(rename, _)| (&rename.old[..], rename.new.as_bytes())).collect();
        let names = argument.value.as_encoded_bytes().split(|&byte| byte == b',');
        let names: Vec<&[u8]> =
            names.map(|name| new_names.get(name).copied().unwrap_or(name)).collect();
        argument.value = std::os::unix::ffi::OsStringExt::from_vec(names.join(&b','));
    }
}
