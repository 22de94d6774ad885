//! Gets a large input into memory.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::sync::Once;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use memmap2::{Advice, Mmap, MmapMut, MmapOptions, RemapOptions};

const GROWTH: usize = 16 << 20;

/// A multiple of every system's page size.
const PAGE_MULTIPLE: usize = 64 << 10;

/// A file in memory. If the file shrinks or its disk fails, the lost bytes read as zeros.
pub(crate) struct Mapping {
    bytes: Mmap,
    slot: &'static Slot,
}

/// Where a [`Mapping`] lies, in a form that a signal handler can read.
struct Slot {
    /// Zero if the slot is free.
    start: AtomicUsize,
    len: AtomicUsize,
    has_lost_bytes: AtomicBool,
}

static SLOTS: [Slot; 256] = [const {
    Slot {
        start: AtomicUsize::new(0),
        len: AtomicUsize::new(0),
        has_lost_bytes: AtomicBool::new(false),
    }
}; 256];

impl Mapping {
    /// Maps `file`, if the system can. Before trusting anything that was made from the bytes, the
    /// caller has to make sure that the file did not change and that none were lost.
    pub(crate) fn of(file: &File) -> Option<Mapping> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(handle_lost_pages);
        // SAFETY: no program can keep another from changing a mapped file. The bytes are read
        // through checked slices, and `Input::ensure_unchanged` discards the result of a change.
        let bytes = unsafe { MmapOptions::new().map_copy_read_only(file) }.ok()?;
        let claim = |slot: &&Slot| {
            slot.start.compare_exchange(0, bytes.as_ptr().addr(), SeqCst, SeqCst).is_ok()
        };
        let slot = SLOTS.iter().find(claim)?;
        slot.len.store(bytes.len(), SeqCst);
        Some(Mapping { bytes, slot })
    }

    pub(crate) fn has_lost_bytes(&self) -> bool {
        self.slot.has_lost_bytes.load(SeqCst)
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.slot.has_lost_bytes.store(false, SeqCst);
        self.slot.len.store(0, SeqCst);
        self.slot.start.store(0, SeqCst);
    }
}

fn handle_lost_pages() {
    // SAFETY: zeros are a valid `sigaction`, and the handler uses only atomics and system calls.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_lost_page as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &raw const action, std::ptr::null_mut());
    }
    // A panic that the zeros cause is reported as the input's error, by `Input::catch_change`.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !SLOTS.iter().any(|slot| slot.has_lost_bytes.load(SeqCst)) {
            report(panic);
        }
    }));
}

/// Puts zeros in place of the rest of the mapping, so that the read goes on and only this input fails.
extern "C" fn on_lost_page(signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
    // SAFETY: the system passes a valid `info` to a handler that has `SA_SIGINFO`.
    let address = unsafe { (*info).si_addr() }.addr();
    let is_replaced = SLOTS.iter().any(|slot| {
        let (start, len) = (slot.start.load(SeqCst), slot.len.load(SeqCst));
        if !(start..start + len).contains(&address) || start != slot.start.load(SeqCst) {
            return false;
        }
        slot.has_lost_bytes.store(true, SeqCst);
        let kept = (address - start) / PAGE_MULTIPLE * PAGE_MULTIPLE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
        // SAFETY: the range lies in a `Mapping`, which the interrupted read keeps alive.
        let zeros = unsafe {
            libc::mmap((start + kept) as *mut c_void, len - kept, libc::PROT_READ, flags, -1, 0)
        };
        zeros != libc::MAP_FAILED
    });
    if !is_replaced {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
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
