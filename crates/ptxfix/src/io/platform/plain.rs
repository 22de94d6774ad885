//! The plain ways to do what `fast` does on Linux.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

/// The bytes of a large input.
pub(crate) type Memory = Vec<u8>;

pub(crate) type FileCopy = Vec<u8>;

/// Files are read instead. Windows could not replace a mapped one.
pub(crate) fn map(_file: &File, _last_words: String) -> io::Result<Memory> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn read_file(mut file: &File, len: usize) -> io::Result<FileCopy> {
    let mut bytes = vec![0; len];
    file.rewind()?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read_rest(start: &[u8], mut stream: impl Read) -> io::Result<Memory> {
    let mut bytes = start.to_vec();
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn widen_pipe(_pipe: &File, _len: usize) {}

pub(crate) fn is_in_memory(_directory: &Path) -> bool {
    false
}

pub(crate) fn preallocate(_file: &File, _len: usize) -> io::Result<()> {
    Ok(())
}

pub(crate) fn sync_files(paths: &[&Path]) -> io::Result<()> {
    // Windows syncs only a file that is open for writing.
    paths.iter().try_for_each(|path| File::options().write(true).open(path)?.sync_all())
}
