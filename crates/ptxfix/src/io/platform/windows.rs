//! Windows.

mod files;
mod links;
mod process;

use std::ffi::OsString;

pub(crate) use self::files::*;
pub(crate) use self::links::*;
pub(crate) use self::process::*;

/// The reverse of `as_encoded_bytes`, for bytes that were cut or joined at ASCII characters.
pub(crate) fn os_string(bytes: impl Into<Vec<u8>>) -> OsString {
    String::from_utf8_lossy(&bytes.into()).into_owned().into()
}
