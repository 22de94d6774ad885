//! Reads ptxas's command line, as far as it takes to find the inputs and the kernel names.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use bstr::ByteSlice;

/// An options file can name itself.
const MAX_OPTIONS_FILES: usize = 64;

/// The other options whose value may be the next word. `-O3` and `-m64` are always one.
const WITH_VALUE: &[&str] = &[
    "--Ofast-compile",
    "-Ofc",
    "--allow-expensive-optimizations",
    "-allow-expensive-optimizations",
    "--device-function-maxrregcount",
    "-func-maxrregcount",
    "--device-stack-protector",
    "-device-stack-protector",
    "--enable-func-clone-sc",
    "-enable-func-clone-sc",
    "--fmad",
    "-fmad",
    "--gpu-name",
    "-arch",
    "--machine",
    "--maxntid",
    "-maxntid",
    "--maxrregcount",
    "-maxrregcount",
    "--minnctapersm",
    "-minnctapersm",
    "--opt-level",
    "--output-file",
    "-o",
    "--position-independent-code",
    "-pic",
    "--register-usage-level",
    "-regUsageLevel",
    "--sanitize",
    "-sanitize",
    "--split-compile",
    "-split-compile",
];

/// One word of the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The `--option=` before the value, if they are one word.
    prefix: OsString,
    /// The rest of the word.
    pub value: OsString,
    /// What the value is.
    pub role: Role,
}

/// What ptxas takes a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The path of an input, or `-`.
    File,
    /// A module, after `--input-as-string`.
    Text,
    /// Kernel names between commas, after `--entry`.
    Entries,
    /// Anything that is passed on unread.
    Other,
}

impl Argument {
    fn whole(value: OsString, role: Role) -> Argument {
        Argument { prefix: OsString::new(), value, role }
    }

    /// Whether it makes ptxas print something, and read no input.
    pub(super) fn asks_only_for_text(&self) -> bool {
        self.prefix.is_empty()
            && matches!(self.value.as_bytes(), b"--version" | b"-V" | b"--help" | b"-h")
    }

    /// The word as ptxas is to get it.
    pub fn to_word(&self) -> OsString {
        [&*self.prefix, &self.value].into_iter().collect()
    }
}

/// Reads `words`. Each options file that `read` can supply is replaced by the words in it.
pub fn parse(words: &[OsString], mut read: impl FnMut(&Path) -> Option<Vec<u8>>) -> Vec<Argument> {
    let mut arguments = Vec::new();
    let mut files_left = MAX_OPTIONS_FILES;
    // The words to come, last first.
    let mut pending: Vec<OsString> = words.iter().rev().cloned().collect();
    while let Some(word) = pending.pop() {
        let bytes = word.as_bytes();
        if bytes == b"-" || !bytes.starts_with(b"-") {
            arguments.push(Argument::whole(word, Role::File));
            continue;
        }
        let (option, attached) = bytes
            .split_once_str("=")
            .map_or((bytes, None), |(option, value)| (option, Some(value)));
        let role = match option {
            b"--input-as-string" | b"-ias" => Role::Text,
            b"--entry" | b"-e" => Role::Entries,
            b"--options-file" | b"-optf" => {
                let paths =
                    attached.or(pending.last().map(|word| word.as_bytes())).unwrap_or_default();
                let texts = paths.split_str(",").map(|path| {
                    files_left = files_left.checked_sub(1)?;
                    read(Path::new(OsStr::from_bytes(path)))
                });
                if let Some(texts) = texts.collect::<Option<Vec<Vec<u8>>>>() {
                    pending.truncate(pending.len().saturating_sub(usize::from(attached.is_none())));
                    pending.extend(texts.iter().flat_map(|text| split_words(text)).rev());
                    continue;
                }
                Role::Other
            }
            _ if WITH_VALUE.iter().any(|known| known.as_bytes() == option) => Role::Other,
            _ => {
                arguments.push(Argument::whole(word, Role::Other));
                continue;
            }
        };
        if let Some(value) = attached {
            let prefix = OsStr::from_bytes(&bytes[..=option.len()]).to_owned();
            arguments.push(Argument { prefix, value: OsStr::from_bytes(value).to_owned(), role });
        } else {
            arguments.push(Argument::whole(word, Role::Other));
            arguments.extend(pending.pop().map(|value| Argument::whole(value, role)));
        }
    }
    arguments
}

/// Unlike a shell, ptxas knows no single quotes and no comments, and `\` escapes any byte anywhere.
fn split_words(text: &[u8]) -> Vec<OsString> {
    let mut words = vec![Vec::new()];
    let mut is_quoted = false;
    let mut bytes = text.iter().copied();
    while let (Some(byte), Some(word)) = (bytes.next(), words.last_mut()) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => word.extend(bytes.next()),
            _ if byte.is_ascii_whitespace() && !is_quoted => words.push(Vec::new()),
            _ => word.push(byte),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).map(OsString::from_vec).collect()
}
