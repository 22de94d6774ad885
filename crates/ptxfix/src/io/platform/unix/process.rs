//! Signals, and running a program so that the caller cannot tell it from this one.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// Turns a write beyond `ulimit -f` into an error. Otherwise it kills, and leaves a temporary file.
pub(crate) fn prepare_process() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::<AtomicBool>::default());
}

/// Runs `command` in place of this process.
pub(crate) fn replace_process(command: &mut Command) -> io::Result<ExitCode> {
    Err(command.exec())
}

/// Starts `command`, and from then on passes it the signals that would end this process.
pub(crate) fn spawn_with_signals(command: &mut Command) -> io::Result<Child> {
    let ending = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
    let mut signals = Signals::new(ending.into_iter().filter(|&signal| !is_ignored(signal)))?;
    let child = command.spawn()?;
    let pid = Pid::from_child(&child);
    std::thread::spawn(move || {
        signals
            .forever()
            .filter_map(Signal::from_named_raw)
            .try_for_each(|signal| kill_process(pid, signal))
    });
    Ok(child)
}

/// Ends as a child did: with its exit code, or by its signal.
pub(crate) fn end_like(status: ExitStatus) -> io::Result<ExitCode> {
    if let Some(signal) = status.signal() {
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    Ok(ExitCode::from(status.code().unwrap_or(255) as u8))
}

/// A signal that `nohup` has switched off has to stay off, for the child too.
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
