//! Finds the real tool and runs it, so that the caller cannot tell the difference.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::handover::Handover;
use super::installation::Installation;
use crate::io::manifest::program;
use crate::io::platform;

const CHOICE: &str = "PTXFIX_PTXAS";

/// The programs that the stand-ins above this process have run. If it is set, one of them was no
/// real tool, but another stand-in or a script that calls one.
const TRIED: &str = "PTXFIX_TRIED";

pub(super) struct RealTool {
    path: PathBuf,
    tried: Vec<PathBuf>,
}

impl RealTool {
    pub(super) fn find(installation: &Installation) -> Result<RealTool> {
        let tried: Vec<PathBuf> = env::var_os(TRIED).iter().flat_map(env::split_paths).collect();
        let own = env::current_exe().ok();
        let is_real = |candidate: &Path| {
            !own.iter()
                .chain(&tried)
                .any(|known| same_file::is_same_file(known, candidate).unwrap_or(false))
        };
        let choice = env::var_os(CHOICE).filter(|choice| !choice.is_empty());
        let path = match (&installation.manifest, choice) {
            (Some(manifest), _) => {
                let path = manifest.cuda.join(program(installation.tool.name()));
                ensure!(
                    path.is_file() && is_real(&path),
                    "{} is gone, or leads back to this stand-in; run `ptxfix toolkit` again with --from",
                    path.display()
                );
                path
            }
            (None, Some(choice)) => {
                let path = which::which(&choice).ok().with_context(|| {
                    format!("{CHOICE} names {}, which is no program", choice.display())
                })?;
                ensure!(
                    is_real(&path),
                    "{CHOICE} leads back to this stand-in; set it to the path of NVIDIA's ptxas"
                );
                path
            }
            (None, None) => which::which_all("ptxas")
                .into_iter()
                .flatten()
                .find(|candidate| is_real(candidate))
                .with_context(|| {
                    format!("no real ptxas is on PATH; set {CHOICE} to the path of NVIDIA's ptxas")
                })?,
        };
        Ok(RealTool { path, tried })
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
            return platform::replace_process(&mut command).with_context(context);
        }

        // This process stays, to put the inputs' names into the messages and to remove the copies.
        let (reader, writer) = io::pipe()?;
        let mut own_stream = if platform::TOOLS_REPORT_ON_STDOUT {
            command.stdout(writer);
            platform::as_file(io::stdout())
        } else {
            command.stderr(writer);
            platform::as_file(io::stderr())
        }?;
        let mut child = platform::spawn_with_signals(&mut command).with_context(context)?;
        // It holds the pipe open.
        drop(command);
        let mut messages = BufReader::new(reader);
        let mut line = Vec::new();
        while messages.read_until(b'\n', &mut line)? > 0 {
            let shown = handover.copies.iter().fold(std::mem::take(&mut line), |line, copy| {
                line.replace(copy.path.as_os_str().as_encoded_bytes(), &copy.name)
            });
            let _ = own_stream.write_all(&shown);
        }
        let status = child.wait()?;
        drop(handover.copies);
        Ok(platform::end_like(status)?)
    }
}
