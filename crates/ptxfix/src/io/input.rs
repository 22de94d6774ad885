//! Reads one module, and notices if the file changes meanwhile.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use ptxfix_rewrite::{MAX_TEXT_LEN, Printable, is_module, may_start_ir};

use super::paths::{display_name, is_descriptor, is_standard};
use super::platform::{self, FileCopy, FileInfo, Memory};

/// Copying a smaller file is quicker than mapping it.
const MIN_MAPPED_LEN: u64 = 256 << 10;

const LONG_STREAM_LEN: usize = 1 << 20;

/// How much is read at a time while looking for the first token.
const BLOCK_LEN: usize = 8 << 10;

/// A block that is searched while it is still in the processor's cache.
const CACHED_LEN: u64 = 128 << 10;

pub(super) const CHANGED: &str = "the input changed while it was read";

/// An open input that is not read yet.
pub(crate) struct Source {
    path: PathBuf,
    file: File,
    pub info: FileInfo,
}

/// The bytes of an input.
pub(crate) struct Input {
    path: PathBuf,
    /// Of the file when it was opened.
    pub info: FileInfo,
    bytes: Bytes,
}

enum Bytes {
    Short(Vec<u8>),
    Long(Memory),
    Copied(FileCopy),
    /// Only this keeps its file open, since Windows cannot always replace an open one.
    Mapped(Memory, File),
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Source> {
        let open = || {
            let file =
                if is_standard(path) { platform::as_file(io::stdin())? } else { File::open(path)? };
            io::Result::Ok(Source { path: path.to_owned(), info: FileInfo::of(&file)?, file })
        };
        open().context("cannot open it")
    }

    /// Reads a module the quickest way, by mapping a large file. If that shrinks, the process ends,
    /// so this suits only a run's one input.
    pub(crate) fn map(mut self) -> Result<Input> {
        // Standard input can be a file that has been read in part.
        if self.info.is_file()
            && self.info.stamp.len >= MIN_MAPPED_LEN
            && self.file.stream_position().is_ok_and(|position| position == 0)
        {
            let name = Printable(display_name(&self.path));
            let error = "the input shrank or became unreadable while it was read";
            // Some file systems cannot map.
            if let Ok(bytes) =
                platform::map(&self.file, format!("ptxfix: error: {name}: {error}\n"))
            {
                let Source { path, file, info } = self;
                return Ok(Input { path, info, bytes: Bytes::Mapped(bytes, file) });
            }
        }
        self.read()
    }

    /// Copies a module of PTX or IR into memory. Of anything else, it may read only enough to show that.
    pub(crate) fn read(self) -> Result<Input> {
        if self.info.is_file() && self.info.stamp.len < MIN_MAPPED_LEN {
            return self.read_all();
        }
        let start = read_first_token(&self.file).context("cannot read it")?;
        if !is_module(&start) && !may_start_ir(&start) {
            return self.with_copy(Bytes::Short(start));
        }
        let len = self.info.stamp.len.min(MAX_TEXT_LEN as u64 + 1) as usize;
        if !self.info.is_file() || len < LONG_STREAM_LEN || is_descriptor(&self.path) {
            return self.read_after(start);
        }
        let bytes = platform::read_file(&self.file, len);
        ensure!(is_intact(&self.file, &self.info), CHANGED);
        self.with_copy(Bytes::Copied(bytes.context("cannot read it")?))
    }

    /// Copies the input into memory, whatever it is.
    pub(crate) fn read_all(self) -> Result<Input> {
        self.read_after(Vec::new())
    }

    /// Whether it is a PTX module, by its start alone.
    pub(crate) fn is_module(&self) -> Result<bool> {
        Ok(is_module(&read_first_token(&self.file)?))
    }

    /// Whether `test` passes for some block of the file. What it leaves in one starts the next.
    pub(crate) fn any_block(&self, test: impl Fn(&mut Vec<u8>) -> bool) -> io::Result<bool> {
        let (mut block, mut buffer) =
            (Vec::new(), vec![0; self.info.stamp.len.clamp(1, CACHED_LEN) as usize]);
        loop {
            let len = (&self.file).read(&mut buffer)?;
            block.extend_from_slice(&buffer[..len]);
            if len == 0 || test(&mut block) {
                return Ok(len > 0);
            }
        }
    }

    fn read_after(self, mut bytes: Vec<u8>) -> Result<Input> {
        let read = || {
            bytes.reserve(self.info.stamp.len.min(LONG_STREAM_LEN as u64) as usize + 1);
            if (&self.file).take(LONG_STREAM_LEN as u64).read_to_end(&mut bytes)? < LONG_STREAM_LEN
            {
                return Ok(Bytes::Short(bytes));
            }
            platform::widen_pipe(&self.file, LONG_STREAM_LEN);
            // Whatever is beyond the limit is refused anyway.
            platform::read_rest(&bytes, (&self.file).take(MAX_TEXT_LEN as u64)).map(Bytes::Long)
        };
        let bytes = read().context("cannot read it")?;
        self.with_copy(bytes)
    }

    fn with_copy(self, bytes: Bytes) -> Result<Input> {
        ensure!(is_intact(&self.file, &self.info), CHANGED);
        Ok(Input { path: self.path, info: self.info, bytes })
    }
}

/// Whether nothing has been written to `file` since `info` was taken.
fn is_intact(file: &File, info: &FileInfo) -> bool {
    !info.is_file() || FileInfo::of(file).is_ok_and(|now| now.stamp == info.stamp)
}

/// Reads until the first token shows whether this is a module, or to the end.
fn read_first_token(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let (mut start, mut block, mut judged_len) = (Vec::new(), [0; BLOCK_LEN], 0);
    while start.len() <= MAX_TEXT_LEN {
        match stream.read(&mut block) {
            Ok(0) => break,
            Ok(len) => start.extend_from_slice(&block[..len]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        }
        // Judging a long comment only when its length has doubled keeps the time linear.
        if start.len() <= BLOCK_LEN || start.len() >= 2 * judged_len {
            judged_len = start.len();
            if is_module(&start) || !could_become_module(&start) {
                break;
            }
        }
    }
    Ok(start)
}

/// Whether more text could make a module of `start`, which is none so far.
fn could_become_module(start: &[u8]) -> bool {
    // No module has a NUL before its first token.
    if start.contains(&0) {
        return false;
    }
    let (lines, open_line) = start.split_at(start.rfind_byte(b'\n').map_or(0, |end| end + 1));
    let is_module_with = |more: &[u8]| is_module(&[lines, more, b"\n.version "].concat());
    let is_in_comment = is_module_with(b"*/");
    is_in_comment
        || match open_line.trim_ascii_start().first() {
            // These start a comment, a line marker, `.version` and a byte order mark.
            None | Some(b'/' | b'#' | b'.' | 0xEF) => is_module_with(b""),
            Some(&other) => is_module_with(&[other]),
        }
}

impl Input {
    /// Reads a run's one input, or a stream.
    pub(crate) fn read(path: &Path) -> Result<Input> {
        Source::open(path)?.map()
    }

    /// Fails if the file has been written to or replaced since it was opened.
    pub(crate) fn ensure_unchanged(&self) -> Result<()> {
        ensure!(!self.is_outdated(), CHANGED);
        self.ensure_intact()
    }

    /// Fails if a mapped file has been written to, so that the bytes may be of no one version.
    pub(crate) fn ensure_intact(&self) -> Result<()> {
        if let Bytes::Mapped(_, file) = &self.bytes {
            ensure!(is_intact(file, &self.info), CHANGED);
        }
        Ok(())
    }

    /// Whether the path has come to name another text, or none.
    pub(crate) fn is_outdated(&self) -> bool {
        self.info.is_file() && !is_descriptor(&self.path) && !self.info.stamp.holds_for(&self.path)
    }
}

impl Deref for Input {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Short(bytes) => bytes,
            Bytes::Copied(bytes) => bytes,
            Bytes::Long(bytes) | Bytes::Mapped(bytes, _) => bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_start_of_a_module_is_given_up() {
        let text = "\u{FEFF} // a */\r\n/* b\nc *\n*/ /**/\t\n# 1 \"k.cu\"\n/*\n*/ .version 7.0";
        for len in 0..=text.len() {
            let start = &text.as_bytes()[..len];
            assert!(is_module(start) || could_become_module(start), "{:?}", start.as_bstr());
        }
        for start in ["y", "\0", "// a\n/* b */\n.text\n", "/* a\n*/ b\n"] {
            assert!(!could_become_module(start.as_bytes()), "{start:?}");
        }
    }
}
