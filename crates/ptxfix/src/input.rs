//! Reads one module, and notices if the file changes meanwhile.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::ops::Deref;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use memmap2::Mmap;
use ptxfix_rewrite::MAX_TEXT_LEN;

use crate::mmap;
use crate::paths::{is_descriptor, is_standard};

/// A smaller file is copied sooner than it is mapped.
const MIN_MAPPED_LEN: u64 = 256 << 10;

const LONG_STREAM_LEN: usize = 1 << 20;

/// An open input that is not read yet.
pub(crate) struct Source {
    path: PathBuf,
    file: File,
    pub metadata: Metadata,
}

/// The bytes of an input.
pub(crate) struct Input {
    pub source: Source,
    bytes: Bytes,
}

enum Bytes {
    Mapped(Mmap),
    Copied(Vec<u8>),
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Source> {
        let open = || {
            let file = if is_standard(path) {
                io::stdin().as_fd().try_clone_to_owned()?.into()
            } else {
                File::open(path)?
            };
            io::Result::Ok(Source { path: path.to_owned(), metadata: file.metadata()?, file })
        };
        open().context("cannot open it")
    }

    pub(crate) fn read(mut self) -> Result<Input> {
        let bytes = self.bytes().context("cannot read it")?;
        Ok(Input { source: self, bytes })
    }

    fn bytes(&mut self) -> io::Result<Bytes> {
        // Standard input can be a file that has been read in part.
        if self.metadata.is_file()
            && self.metadata.len() >= MIN_MAPPED_LEN
            && self.file.stream_position()? == 0
        {
            return mmap::map(&self.file).map(Bytes::Mapped);
        }
        let mut bytes = Vec::with_capacity(self.metadata.len().min(MIN_MAPPED_LEN) as usize + 1);
        if (&self.file).take(LONG_STREAM_LEN as u64).read_to_end(&mut bytes)? < LONG_STREAM_LEN {
            return Ok(Bytes::Copied(bytes));
        }
        // A wider pipe lets the writer run on. Not every stream is a pipe.
        let _ = rustix::pipe::fcntl_setpipe_size(&self.file, LONG_STREAM_LEN);
        // Whatever is beyond the limit is refused anyway.
        mmap::read_rest(&bytes, (&self.file).take(MAX_TEXT_LEN as u64)).map(Bytes::Mapped)
    }
}

impl Input {
    pub(crate) fn read(path: &Path) -> Result<Input> {
        Source::open(path)?.read()
    }

    /// Fails if the file has been written to or replaced since it was opened.
    pub(crate) fn ensure_unchanged(&self) -> Result<()> {
        let Source { path, file, metadata } = &self.source;
        let now = if is_descriptor(path) { file.metadata() } else { path.metadata() };
        ensure!(
            !metadata.is_file() || now.is_ok_and(|now| Stamp::of(&now) == Stamp::of(metadata)),
            "the input changed while it was read"
        );
        Ok(())
    }
}

/// What tells one state of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    identity: (u64, u64),
    len: u64,
    modified: (i64, i64),
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        Stamp {
            identity: (metadata.dev(), metadata.ino()),
            len: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
        }
    }
}

impl Deref for Input {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Mapped(bytes) => bytes,
            Bytes::Copied(bytes) => bytes,
        }
    }
}
