//! Maps a large input into memory. This is all the unsafe code in the project.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use memmap2::Mmap;

use crate::status::Status;

/// Maps `file`. The caller has to make sure afterwards that it did not change, before trusting
/// anything that was made from its bytes.
pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the handler calls only functions that are safe in a signal handler.
    unsafe { libc::signal(libc::SIGBUS, on_shrunken_input as *const () as libc::sighandler_t) };
    // SAFETY: no program can keep another from changing a mapped file. The bytes are read through
    // checked slices and trusted for nothing, `Input::ensure_unchanged` discards the result of a
    // change, and the handler above ends the run if pages vanish.
    unsafe { Mmap::map(file) }
}

extern "C" fn on_shrunken_input(_signal: libc::c_int) {
    let message = b"ptxfix: error: an input shrank or became unreadable while it was read\n";
    // SAFETY: `message` is valid for its length, and both calls are async-signal-safe.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(Status::Failed as libc::c_int);
    }
}
