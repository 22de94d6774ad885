//! Linux and macOS.

mod files;
mod process;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

pub(crate) use self::files::*;
pub(crate) use self::process::*;

/// The reverse of `as_encoded_bytes`, for bytes that were cut or joined at ASCII characters.
pub(crate) fn os_string(bytes: impl Into<Vec<u8>>) -> OsString {
    OsString::from_vec(bytes.into())
}
