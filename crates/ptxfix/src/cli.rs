//! The command line. Help, completions and the manual page all come from here.

mod requests;
mod stand_in;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{ArgGroup, Args, CommandFactory, Parser, Subcommand, ValueEnum};
use ptxfix_rewrite::{Options, Plan, Rule, Scheme};

use self::requests::Requests;
pub(crate) use self::stand_in::{STAND_IN_HELP, StandInFlags, StandInOptions};
use crate::io::paths::STANDARD;
use crate::io::rename_file;
use crate::report::{Format, Reporter, Verbosity};
use crate::settings::Settings;
use crate::threads::Threads;

/// Repairs PTX that ptxas rejects or miscompiles, and changes nothing else.
#[derive(Debug, Parser)]
#[command(name = "ptxfix", version, after_help = format!("{EXAMPLES}\n\n{STAND_IN_HELP}\n\n{EXIT_STATUS}"), disable_help_subcommand = true)]
#[command(group = ArgGroup::new("mode").args(["output", "in_place", "out_dir", "check", "diff", "generate"]))]
pub(crate) struct Cli {
    /// The module to filter, or files and directories for the other modes [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write the repaired module to OUT, which may be the input [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Repair files where they are; directories are searched for *.ptx and *.s
    #[arg(short, long, requires = "paths")]
    in_place: bool,

    /// Write every module, whether it needs repair or not, into DIR, relative to its PATH
    #[arg(long, value_name = "DIR", requires = "paths")]
    out_dir: Option<PathBuf>,

    /// Report what needs repair, and change nothing
    #[arg(long)]
    check: bool,

    /// Print the repair as a diff for `patch -p0`, and change nothing
    #[arg(long)]
    diff: bool,

    /// Record the renamed module symbols in FILE as JSON, beside those already there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["check", "diff"])]
    pub map: Option<PathBuf>,

    /// Print the manual page, or a shell's completions
    #[arg(long, value_name = "WHAT", conflicts_with = "paths")]
    generate: Option<Generated>,

    #[command(flatten)]
    pub common: Common,

    #[command(subcommand)]
    command: Option<Command>,
}

const EXAMPLES: &str = "\
Examples:
  llc -mcpu=sm_80 k.ll -o - | ptxfix | ptxas -arch=sm_80 -o k.cubin -
  ptxfix ir k.ll | llc -mcpu=sm_80 | ptxfix | ptxas -arch=sm_80 -o k.cubin -
  ptxfix --check build/
  ptxfix --in-place --map names.json build/
  ptxfix --max-version 7.8 --strip-debug k.ptx -o old-driver.ptx
  ptxfix name kern.el
  ptxfix symbols --undefined build/
  ptxfix restore --map names.json < link.log
  ptxfix toolkit cuda --from /usr/local/cuda && cuda/bin/nvcc -c k.cu";

const EXIT_STATUS: &str = "\
Exit status:
  0  done, or nothing found
  1  --check or --diff found something to repair, or `symbols --undefined` a symbol
  2  a module was refused, none was found, or an error occurred";

#[derive(Debug, Subcommand)]
enum Command {
    /// Rename the globals of textual LLVM IR that llc or ptxas would reject
    Ir(Ir),
    /// Print each name as a linkable symbol would be spelled
    Name {
        /// A name as the compiler printed it
        #[arg(required = true, value_name = "NAME")]
        names: Vec<OsString>,

        #[command(flatten)]
        repair: Repair,
    },
    /// List module symbols: file, kind, linkage, whether it is defined, name, and any new name
    Symbols {
        /// Files and directories [default: standard input]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,

        /// List only those that some module uses and none defines, and exit with 1 if there are any
        #[arg(short, long)]
        undefined: bool,

        #[command(flatten)]
        repair: Repair,

        #[command(flatten)]
        requests: Requests,
    },
    /// Filter a log or a profile, turning new names back into the old ones
    Restore {
        /// Maps that --map wrote
        #[arg(long = "map", required = true, num_args = 1.., value_name = "FILE")]
        maps: Vec<PathBuf>,
    },
    /// Make DIR a CUDA toolkit that repairs every module which nvcc, clang or CMake builds with it
    #[command(after_help = STAND_IN_HELP)]
    Toolkit {
        /// A new or empty directory, or one that this command made
        #[arg(value_name = "DIR")]
        directory: PathBuf,

        /// The real toolkit [default: the one with the nvcc or ptxas on PATH]
        #[arg(long, value_name = "CUDA")]
        from: Option<PathBuf>,

        #[command(flatten)]
        options: StandInOptions,
    },
}

#[derive(Debug, Args)]
pub(crate) struct Ir {
    /// The module, or - for standard input
    #[arg(value_name = "FILE", default_value = STANDARD)]
    pub input: PathBuf,

    /// Write the repaired module to OUT, which may be the input [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Report what needs repair, and change nothing
    #[arg(long, conflicts_with_all = ["output", "map"])]
    pub check: bool,

    /// Record the renamed symbols in FILE as JSON, beside those already there
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    #[command(flatten)]
    pub naming: Naming,
}

/// The options that decide new names.
#[derive(Debug, Args)]
pub(crate) struct Naming {
    /// How new names are spelled [default: escape]
    #[arg(long, value_name = "NAME", overrides_with = "scheme")]
    #[arg(value_parser = by_name(Scheme::ALL, Scheme::name))]
    scheme: Option<Scheme>,

    /// Choose the name of a module symbol, faulty or not
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<OsString>,

    /// Read such choices from FILE, one `old new` pair a line
    #[arg(long, value_name = "FILE")]
    rename_file: Vec<PathBuf>,
}

/// The options that decide the repair.
#[derive(Debug, Args)]
pub(crate) struct Repair {
    #[command(flatten)]
    naming: Naming,

    /// Switch a rule on; trailing-nul and debug-target are off by default
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    #[arg(value_parser = by_name(Rule::ALL, Rule::name))]
    enable: Vec<Rule>,

    /// Switch a rule off, even if --enable names it
    #[arg(long, value_name = "RULE", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = by_name(Rule::ALL, Rule::name))]
    disable: Vec<Rule>,
}

/// The options that the stand-in has too.
#[derive(Debug, Args)]
pub(crate) struct Common {
    #[command(flatten)]
    repair: Repair,

    #[command(flatten)]
    requests: Requests,

    /// How findings, warnings and refusals are shown
    #[arg(long, global = true, value_name = "FORMAT", default_value = "full")]
    #[arg(overrides_with = "output_format")]
    output_format: Format,

    /// Use at most N threads [default: one for each core]
    #[arg(short = 'j', long, global = true, value_name = "N", overrides_with = "threads")]
    threads: Option<NonZeroUsize>,

    /// Print no warnings, notes or summary
    #[arg(short, long, global = true, overrides_with_all = ["quiet", "verbose"])]
    quiet: bool,

    /// List each repair on standard error
    #[arg(short, long, global = true, overrides_with_all = ["quiet", "verbose"])]
    verbose: bool,
}

/// What `--generate` prints.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Elvish,
    Powershell,
}

/// What a batch does with each file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode<'m> {
    InPlace,
    OutDir(&'m Path),
    Check,
    Diff,
}

impl Mode<'_> {
    pub(crate) fn writes(self) -> bool {
        matches!(self, Mode::InPlace | Mode::OutDir(_))
    }
}

/// Which symbols `ptxfix symbols` lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    All,
    Undefined,
}

pub(crate) enum Task<'c> {
    Filter { input: &'c Path, output: Option<&'c Path> },
    Batch { mode: Mode<'c>, paths: &'c [PathBuf] },
    Ir(&'c Ir),
    Name { names: &'c [OsString], repair: &'c Repair },
    Symbols { paths: &'c [PathBuf], listing: Listing, repair: &'c Repair, requests: &'c Requests },
    Restore(&'c [PathBuf]),
    Toolkit { directory: &'c Path, from: Option<&'c Path> },
    Generate(Generated),
}

impl Cli {
    /// What to do. It exits with the usage if the arguments do not say.
    pub(crate) fn task(&self) -> Task<'_> {
        let mode = match (&self.out_dir, self.in_place, self.check, self.diff) {
            (Some(directory), ..) => Some(Mode::OutDir(directory)),
            (_, true, ..) => Some(Mode::InPlace),
            (.., true, _) => Some(Mode::Check),
            (.., true) => Some(Mode::Diff),
            _ => None,
        };
        let has_job =
            mode.is_some() || self.output.is_some() || self.map.is_some() || !self.paths.is_empty();
        let misuse =
            |message: &str| Cli::command().error(ErrorKind::ArgumentConflict, message).exit();
        match (&self.command, self.generate, mode, &self.paths[..]) {
            (Some(_), ..) if has_job => misuse(
                "a command goes with no mode, and with no path before it; write ./name for a file named like one",
            ),
            (Some(Command::Ir(_)), ..) if self.common.requests != Requests::default() => misuse(
                "versions, targets, --strip-debug and --stub are for PTX; give them to the ptxfix after llc",
            ),
            (Some(Command::Ir(arguments)), ..) => Task::Ir(arguments),
            (Some(Command::Name { names, repair }), ..) => Task::Name { names, repair },
            (Some(Command::Symbols { paths, undefined, repair, requests }), ..) => {
                let listing = if *undefined { Listing::Undefined } else { Listing::All };
                Task::Symbols { paths, listing, repair, requests }
            }
            (Some(Command::Restore { maps }), ..) => Task::Restore(maps),
            (Some(Command::Toolkit { directory, from, .. }), ..) => {
                Task::Toolkit { directory, from: from.as_deref() }
            }
            (_, Some(what), ..) => Task::Generate(what),
            (.., Some(mode), paths) => Task::Batch { mode, paths },
            (.., []) => Task::Filter { input: Path::new(STANDARD), output: self.output.as_deref() },
            (.., [input]) if !input.is_dir() => {
                Task::Filter { input, output: self.output.as_deref() }
            }
            _ => misuse(
                "the filter takes one file; for more, use --in-place, --out-dir, --check or --diff",
            ),
        }
    }
}

impl Repair {
    pub(crate) fn apply(&self, options: Options) -> Result<Options> {
        let options = self.enable.iter().copied().fold(options, Options::enable);
        self.naming.apply(self.disable.iter().copied().fold(options, Options::disable))
    }
}

impl Naming {
    pub(crate) fn apply(&self, options: Options) -> Result<Options> {
        let mut options = self.scheme.into_iter().fold(options, Options::scheme);
        for path in &self.rename_file {
            let read = || rename_file::apply(&std::fs::read(path)?, options);
            options = read().with_context(|| format!("--rename-file {}", path.display()))?;
        }
        for pair in &self.rename {
            let context = || format!("--rename {}", pair.display());
            let (old, new) = pair
                .as_encoded_bytes()
                .rsplit_once_str("=")
                .context("expected OLD=NEW")
                .with_context(context)?;
            options = options.rename(old, new).with_context(context)?;
        }
        Ok(options)
    }
}

impl Common {
    pub(crate) fn settings(&self) -> Result<Settings> {
        self.settings_from(Options::default())
    }

    pub(crate) fn settings_from(&self, defaults: Options) -> Result<Settings> {
        let options = self.requests.apply(self.repair.apply(defaults)?)?;
        let verbosity = match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        Ok(Settings {
            planner: |text, options| Plan::new(text, options),
            options,
            threads: Threads::new(self.threads),
            reporter: Reporter::new(self.output_format, verbosity),
        })
    }
}

fn by_name<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |text| {
        all.iter().copied().find(|&value| name(value) == text).ok_or("unknown name")
    })
}
