//! Gets a large input into memory. This is all the unsafe code in the project.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read};

use memmap2::{Advice, Mmap, MmapMut, RemapOptions};

use crate::status::Status;

const GROWTH: usize = 16 << 20;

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

/// Reads `stream` to its end, after the bytes of `start`. A `Vec` would do, but this memory can be
/// in huge pages, which are filled twice as fast.
pub(crate) fn read_rest(start: &[u8], mut stream: impl Read) -> io::Result<Mmap> {
    let resize = |memory: &mut MmapMut, len: usize| {
        // SAFETY: the mapping has no file whose end it could pass.
        unsafe { memory.remap(len, RemapOptions::new().may_move(true)) }
    };
    let mut memory = MmapMut::map_anon(start.len().next_multiple_of(GROWTH))?;
    // It is only a wish, which a system without huge pages turns down.
    let _ = memory.advise(Advice::HugePage);
    memory[..start.len()].copy_from_slice(start);
    let mut len = start.len();
    loop {
        if len == memory.len() {
            resize(&mut memory, len + GROWTH)?;
        }
        match stream.read(&mut memory[len..]) {
            Ok(0) => break,
            Ok(more) => len += more,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    resize(&mut memory, len)?;
    memory.make_read_only()
}

extern "C" fn on_shrunken_input(_signal: libc::c_int) {
    let message = b"ptxfix: error: an input shrank or became unreadable while it was read\n";
    // SAFETY: `message` is valid for its length, and both calls are async-signal-safe.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(Status::Failed as libc::c_int);
    }
}
