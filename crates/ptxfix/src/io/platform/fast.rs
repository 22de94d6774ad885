//! Linux's quick ways to get a large input into memory, and files onto the disk.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Deref;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, Ordering};

use foldhash::HashSet;
use memmap2::{Advice, Mmap, MmapMut, MmapOptions, RemapOptions};
use rayon::prelude::*;
use rustix::fs::{FallocateFlags, fallocate, statfs, syncfs};

use crate::status::Status;

/// The bytes of a large input.
pub(crate) type Memory = Mmap;

const GROWTH: usize = 16 << 20;

/// How much of a file one thread copies at a time.
const SHARE_LEN: usize = 4 << 20;

/// What `statfs` calls tmpfs.
const TMPFS: u64 = 0x0102_1994;

/// Syncing a whole file system takes one trip to the disk, but also waits for other programs' data.
/// So up to this many files are synced one by one.
const MAX_SINGLE_SYNCS: usize = 16;

/// What [`on_lost_page`] prints. It is never freed.
static LAST_WORDS: AtomicPtr<String> = AtomicPtr::new(std::ptr::null_mut());

/// Maps `file`. If it then shrinks or its disk fails, the process prints `last_words` and exits.
/// The caller has to make sure that it did not change, before trusting anything made from its bytes.
pub(crate) fn map(file: &File, last_words: String) -> io::Result<Memory> {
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

/// A file's bytes in huge pages. Clearing those takes longer than filling them, so the next copy
/// takes them over.
pub(crate) struct FileCopy(Option<MmapMut>);

static SPARE: Mutex<Option<MmapMut>> = Mutex::new(None);

impl Deref for FileCopy {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl Drop for FileCopy {
    fn drop(&mut self) {
        if let Ok(mut spare) = SPARE.lock() {
            *spare = self.0.take();
        }
    }
}

/// Copies the first `len` bytes of `file`. Inside a thread pool, it uses that.
pub(crate) fn read_file(file: &File, len: usize) -> io::Result<FileCopy> {
    let spare = SPARE.lock().ok().and_then(|mut spare| spare.take());
    let mut memory = spare.map_or_else(|| allocate(len), Ok)?;
    resize(&mut memory, len)?;
    if rayon::current_thread_index().is_some() {
        let shares = memory.par_chunks_mut(SHARE_LEN).enumerate();
        shares
            .try_for_each(|(index, share)| file.read_exact_at(share, (index * SHARE_LEN) as u64))?;
    } else {
        file.read_exact_at(&mut memory, 0)?;
    }
    Ok(FileCopy(Some(memory)))
}

fn allocate(len: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(len.next_multiple_of(GROWTH))?;
    // A system without huge pages refuses this, which does no harm.
    let _ = memory.advise(Advice::HugePage);
    Ok(memory)
}

fn resize(memory: &mut MmapMut, len: usize) -> io::Result<()> {
    // SAFETY: the mapping has no file whose end it could pass.
    unsafe { memory.remap(len, RemapOptions::new().may_move(true)) }
}

/// Reads `stream` to its end, after the bytes of `start`. A `Vec` would do, but this memory can be
/// in huge pages, which are filled twice as fast.
pub(crate) fn read_rest(start: &[u8], mut stream: impl Read) -> io::Result<Memory> {
    let mut memory = allocate(start.len())?;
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

/// Lets the writer of a pipe run `len` bytes ahead. It does nothing to other files.
pub(crate) fn widen_pipe(pipe: &File, len: usize) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, len);
}

/// Whether the files of `directory` are kept in memory.
pub(crate) fn is_in_memory(directory: &Path) -> bool {
    statfs(directory).is_ok_and(|system| system.f_type as u64 == TMPFS)
}

/// Finds room for `len` bytes, without changing the file's length.
pub(crate) fn preallocate(file: &File, len: usize) -> io::Result<()> {
    Ok(fallocate(file, FallocateFlags::KEEP_SIZE, 0, len as u64)?)
}

/// Waits until the contents of all `paths` are on the disk.
pub(crate) fn sync_files(paths: &[&Path]) -> io::Result<()> {
    if paths.len() <= MAX_SINGLE_SYNCS {
        return paths.iter().try_for_each(|path| File::open(path)?.sync_all());
    }
    let mut devices = HashSet::default();
    for path in paths {
        if devices.insert(fs::metadata(path)?.dev()) {
            syncfs(File::open(path)?)?;
        }
    }
    Ok(())
}
