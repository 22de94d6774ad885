//! Finds the real ptxas and runs it, so that the caller cannot tell the difference.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::handover::Handover;

const CHOICE: &str = "PTXFIX_PTXAS";

/// The programs that stand-ins further up have run. One of them led back here: a copy of the
/// stand-in, or a script that calls it.
const TRIED: &str = "PTXFIX_TRIED";

pub(super) struct Ptxas {
    path: PathBuf,
    tried: Vec<PathBuf>,
}

impl Ptxas {
    pub(super) fn find() -> Result<Ptxas> {
        let tried: Vec<PathBuf> = env::var_os(TRIED).iter().flat_map(env::split_paths).collect();
        let own = env::current_exe().ok();
        let is_real = |candidate: &Path| {
            !own.iter()
                .chain(&tried)
                .any(|known| same_file::is_same_file(known, candidate).unwrap_or(false))
        };
        let path = match env::var_os(CHOICE).filter(|choice| !choice.is_empty()) {
            Some(choice) => {
                let path = which::which(&choice).ok().with_context(|| {
                    format!("{CHOICE} names {}, which is no program", choice.display())
                })?;
                ensure!(
                    is_real(&path),
                    "{CHOICE} leads back to this stand-in; set it to the path of NVIDIA's ptxas"
                );
                path
            }
            None => which::which_all("ptxas")
                .into_iter()
                .flatten()
                .find(|candidate| is_real(candidate))
                .with_context(|| {
                    format!("no real ptxas is on PATH; set {CHOICE} to the path of NVIDIA's ptxas")
                })?,
        };
        Ok(Ptxas { path, tried })
    }

    /// Whether the inputs have been repaired already.
    pub(super) fn follows_a_stand_in(&self) -> bool {
        !self.tried.is_empty()
    }

    pub(super) fn run(self, words: Vec<OsString>, handover: Handover) -> Result<ExitCode> {
        let context = || format!("cannot run {}", self.path.display());
        let mut command = Command::new(&self.path);
        command.args(words).env(
            TRIED,
            env::join_paths(self.tried.iter().chain([&self.path])).with_context(context)?,
        );
        if let Some(stdin) = handover.stdin {
            command.stdin(stdin);
        }
        if handover.copies.is_empty() {
            return Err(command.exec()).with_context(context);
        }

        // The copies have to be removed afterwards, so this process stays, and passes signals on.
        let mut signals = Signals::new(
            [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)),
        )?;
        let mut child = command.stderr(Stdio::piped()).spawn().with_context(context)?;
        let pid = Pid::from_child(&child);
        std::thread::spawn(move || {
            signals
                .forever()
                .filter_map(Signal::from_named_raw)
                .try_for_each(|signal| kill_process(pid, signal))
        });
        let mut messages =
            BufReader::new(child.stderr.take().context("ptxas has no standard error")?);
        let mut line = Vec::new();
        while messages.read_until(b'\n', &mut line)? > 0 {
            let shown = handover.copies.iter().fold(std::mem::take(&mut line), |line, copy| {
                line.replace(copy.path.as_os_str().as_encoded_bytes(), &copy.name)
            });
            let _ = io::stderr().write_all(&shown);
        }
        let status = child.wait()?;
        drop(handover.copies);
        if let Some(signal) = status.signal() {
            signal_hook::low_level::emulate_default_handler(signal)?;
        }
        Ok(ExitCode::from(status.code().unwrap_or(255) as u8))
    }
}

/// What `nohup` has switched off has to stay off, for ptxas too.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
