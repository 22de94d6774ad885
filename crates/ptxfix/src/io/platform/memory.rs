//! Gets a large input into memory.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Read};
use std::sync::atomic::{AtomicPtr, Ordering};

use memmap2::{Advice, Mmap, MmapMut, MmapOptions, RemapOptions};

use crate::status::Status;

const GROWTH: usize = 16 << 20;

/// What [`on_lost_page`] prints. It is never freed.
static LAST_WORDS: AtomicPtr<String> = AtomicPtr::new(std::ptr::null_mut());

/// Maps `file`. If it then shrinks or its disk fails, the process prints `last_words` and exits.
/// The caller has to make sure that it did not change, before trusting anything made from its bytes.
pub(crate) fn map(file: &File, last_words: String) -> io::Result<Mmap> {
    LAST_WORDS.store(Box::into_raw(Box::new(last_words)), Ordering::SeqCst);
    // SAFETY: the handler calls only functions that are safe in a signal handler.
    unsafe { libc::signal(libc::SIGBUS, on_lost_page as *const () as libc::sighandler_t) };
    // SAFETY: no program can keep another from changing a mapped file. The bytes are read through
    // checked slices, `Input::ensure_unchanged` discards the result of a change, and the handler
    // ends the run if pages vanish.
    unsafe { MmapOptions::new().map_copy_read_only(file) }
}

extern "C" fn on_lost_page(_signal: c_int) {
    // SAFETY: the words were stored before this handler was set, and both calls are async-signal-safe.
    unsafe {
        let words = &*LAST_WORDS.load(Ordering::SeqCst);
        libc::write(libc::STDERR_FILENO, words.as_ptr().cast(), words.len());
        libc::_exit(Status::Failed as c_int);
    }
}

/// Reads `stream` to its end, after the bytes of `start`. A `Vec` would do, but this memory can be
/// in huge pages, which are filled twice as fast.
pub(crate) fn read_rest(start: &[u8], mut stream: impl Read) -> io::Result<Mmap> {
    let resize = |memory: &mut MmapMut, len: usize| {
        // SAFETY: the mapping has no file whose end it could pass.
        unsafe { memory.remap(len, RemapOptions::new().may_move(true)) }
    };
    let mut memory = MmapMut::map_anon(start.len().next_multiple_of(GROWTH))?;
    // A system without huge pages refuses this, which does no harm.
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
