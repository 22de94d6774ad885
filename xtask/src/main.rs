//! The project's tasks. Run `cargo xtask` for the list.

mod bench;
mod cross;
mod differ;
mod fuzz;
mod python;
mod tools;

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

type Task = fn(&[String]) -> Result<()>;

const TASKS: [(&str, &str, Task); 7] = [
    ("test", "[ARG...]  install the tools, and run the tests with these arguments", test),
    (
        "bench",
        "[producers|shapes|options|commands|batch|python|phases]...  time ptxfix beside cat, wc and sed",
        bench::run,
    ),
    (
        "cross",
        "[check|windows|arm]... [PATH...]  type-check for Windows and macOS, test under Wine and qemu",
        cross::run,
    ),
    (
        "differ",
        "[COUNT [SEED]] [FILE...]  check the repair on variants of valid modules that ptxas accepts",
        differ::run,
    ),
    ("fuzz", "[SECONDS [TARGET...]]  fuzz each target, for five minutes by default", fuzz::run),
    ("python", "test|lint  build the wheel and test it, or run ruff and mypy", python::run),
    ("tools", " install NVIDIA's tools and Zig under target/tools", tools::install),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match TASKS.iter().find(|(name, ..)| arguments.first().is_some_and(|asked| asked == name)) {
        Some((.., task)) => task(&arguments[1..]),
        None => bail!(
            "usage:\n{}",
            TASKS.map(|(name, help, _)| format!("  cargo xtask {name} {help}")).join("\n")
        ),
    }
}

fn test(arguments: &[String]) -> Result<()> {
    tools::install(&[])?;
    execute(cargo().args(["test", "--workspace", "--locked"]).args(arguments))?;
    // Arguments choose among the Rust tests.
    if arguments.is_empty() { python::test() } else { Ok(()) }
}

fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(testkit::root());
    command
}

fn execute(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
