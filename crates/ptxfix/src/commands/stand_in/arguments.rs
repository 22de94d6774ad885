//! Reads the command line of ptxas or fatbinary, as far as it takes to find the inputs, the kernel
//! names and the level of optimization. Both tools have the same syntax.

use std::ffi::OsString;
use std::path::Path;

use bstr::ByteSlice;

use crate::io::platform::{BACKSLASH_IS_SEPARATOR, os_string};

/// ptxas's other options whose value may be the next word. `-O3` and `-m64` are always one word.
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

/// A program that has a stand-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// The assembler.
    Ptxas,
    /// The packer, which embeds PTX beside the cubins.
    Fatbinary,
}

impl Tool {
    /// Both.
    pub const ALL: [Tool; 2] = [Tool::Ptxas, Tool::Fatbinary];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Tool::Ptxas => "ptxas",
            Tool::Fatbinary => "fatbinary",
        }
    }

    /// What the value of `option` is, if it is known to take one.
    fn value_of(self, option: &[u8]) -> Option<Syntax> {
        match (self, option) {
            (Tool::Ptxas, b"--input-as-string" | b"-ias") => Some(Syntax::One(Role::Text)),
            (Tool::Ptxas, b"--entry" | b"-e") => Some(Syntax::Kernels),
            (Tool::Ptxas, b"--opt-level" | b"-O") => Some(Syntax::One(Role::OptimizationLevel)),
            (Tool::Ptxas, _) => WITH_VALUE
                .iter()
                .any(|known| known.as_bytes() == option)
                .then_some(Syntax::One(Role::Other)),
            (Tool::Fatbinary, b"--cmdline" | b"-cmdline") => Some(Syntax::One(Role::PtxasOptions)),
            (Tool::Fatbinary, _) => {
                let name = option.strip_prefix(b"--").unwrap_or(&option[1..]);
                matches!(name, b"image" | b"im" | b"image2" | b"image3").then_some(Syntax::Image)
            }
        }
    }
}

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    One(Role),
    /// `k,"j"`
    Kernels,
    /// `kind=ptx,sm=75,file=k.ptx`
    Image,
}

/// One word of the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    word: OsString,
    /// The length of the `--option=` before the value, if they are one word.
    prefix_len: usize,
    syntax: Syntax,
    /// The value, or the items of a list. Changing one changes [`Argument::to_word`].
    pub(super) items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Item {
    /// The `file=` before the path in an image.
    key: &'static str,
    pub value: OsString,
    pub role: Role,
}

/// What the tool takes a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The path of an input, or `-`.
    File,
    /// A module, after `--input-as-string`.
    Text,
    /// A name after `--entry`.
    Kernel,
    OptimizationLevel,
    /// The options with which the driver will assemble an embedded module.
    PtxasOptions,
    /// Anything that is passed on unread.
    Other,
}

impl Syntax {
    fn items(self, value: &[u8]) -> Vec<Item> {
        let item = |key, value: &[u8], role| Item { key, value: os_string(value), role };
        let in_image = |text: Vec<u8>| match text.strip_prefix(b"file=") {
            Some(path) => item("file=", path, Role::File),
            None => item("", &text, Role::Other),
        };
        match self {
            Syntax::One(role) => vec![item("", value, role)],
            Syntax::Kernels => {
                split_list(value).map(|name| item("", &name, Role::Kernel)).collect()
            }
            Syntax::Image => split_list(value).map(in_image).collect(),
        }
    }
}

impl Argument {
    fn new(word: OsString, prefix_len: usize, syntax: Syntax) -> Argument {
        let items = syntax.items(&word.as_encoded_bytes()[prefix_len..]);
        Argument { word, prefix_len, syntax, items }
    }

    /// Whether it makes the tool print something, and read no input.
    pub(super) fn asks_only_for_text(&self) -> bool {
        matches!(self.word.as_encoded_bytes(), b"--version" | b"-V" | b"--help" | b"-h")
    }

    /// The word as the real tool is to get it.
    pub fn to_word(&self) -> OsString {
        let (prefix, value) = self.word.as_encoded_bytes().split_at(self.prefix_len);
        if self.items == self.syntax.items(value) {
            return self.word.clone();
        }
        let is_list = !matches!(self.syntax, Syntax::One(_));
        let items = self.items.iter().map(|Item { key, value, .. }| {
            let value = value.as_encoded_bytes();
            let quote: &[u8] =
                if is_list && value.find_byteset(", ").is_some() { b"\"" } else { b"" };
            [key.as_bytes(), quote, value, quote].concat()
        });
        os_string([prefix, &bstr::join(",", items)].concat())
    }
}

/// Reads `words`. Each options file that `read` can supply is replaced by the words in it.
/// A file can name itself, so `read` has to give up at some point.
pub fn parse(
    tool: Tool,
    words: &[OsString],
    mut read: impl FnMut(&Path) -> Option<Vec<u8>>,
) -> Vec<Argument> {
    let unread = Syntax::One(Role::Other);
    let mut arguments = Vec::new();
    // The words to come, last first.
    let mut pending: Vec<OsString> = words.iter().rev().cloned().collect();
    while let Some(word) = pending.pop() {
        let bytes = word.as_encoded_bytes();
        if bytes == b"-" || !bytes.starts_with(b"-") {
            let syntax = if tool == Tool::Ptxas { Syntax::One(Role::File) } else { unread };
            arguments.push(Argument::new(word, 0, syntax));
            continue;
        }
        let (option, attached) = match (bytes, bytes.split_once_str("=")) {
            (_, Some((option, value))) => (option, Some(value)),
            ([b'-', b'O', level @ ..], _) if level.iter().all(u8::is_ascii_digit) => {
                (&bytes[..2], Some(level))
            }
            _ => (bytes, None),
        };
        let mut syntax = tool.value_of(option);
        if matches!(option, b"--options-file" | b"-optf") {
            let next = pending.last().map(|word| word.as_encoded_bytes());
            let texts = split_list(attached.or(next).unwrap_or_default())
                .map(|path| read(Path::new(&os_string(path))));
            let texts = texts.collect::<Option<Vec<Vec<u8>>>>();
            if let Some(texts) = texts.filter(|texts| !texts.is_empty()) {
                pending.truncate(pending.len().saturating_sub(usize::from(attached.is_none())));
                pending.extend(texts.iter().flat_map(|text| split_words(text)).rev());
                continue;
            }
            syntax = Some(unread);
        }
        match (syntax, attached.map(|value| bytes.len() - value.len())) {
            (None, _) => arguments.push(Argument::new(word, 0, unread)),
            (Some(syntax), Some(prefix_len)) => {
                arguments.push(Argument::new(word, prefix_len, syntax))
            }
            (Some(syntax), None) => {
                arguments.push(Argument::new(word, 0, unread));
                arguments.extend(pending.pop().map(|value| Argument::new(value, 0, syntax)));
            }
        }
    }
    arguments
}

/// Whether ptxas is told to optimize, now or when an embedded module is loaded. The last level counts.
pub(super) fn ask_to_optimize(arguments: &[Argument]) -> bool {
    let mut items = arguments.iter().flat_map(|argument| &argument.items).rev();
    let says = |Item { value, role, .. }: &Item| match role {
        Role::OptimizationLevel => Some(value.to_str()?.parse::<u32>().ok()? > 0),
        Role::PtxasOptions => {
            let words = split_words(value.as_encoded_bytes());
            Some(ask_to_optimize(&parse(Tool::Ptxas, &words, |_| None)))
        }
        _ => None,
    };
    items.find_map(says).unwrap_or(false)
}

/// Splits a value at its commas. Double quotes protect commas, and spaces around an item.
fn split_list(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut is_quoted = false;
    let items = text.split(move |&byte| {
        is_quoted ^= byte == b'"';
        byte == b',' && !is_quoted
    });
    items.map(|item| item.trim_ascii().replace("\"", "")).filter(|item| !item.is_empty())
}

/// Splits an options file. It has no single quotes and no comments, and `\` escapes any byte. On
/// Windows it stays, and only keeps a quote from closing.
fn split_words(text: &[u8]) -> Vec<OsString> {
    let mut words = vec![Vec::new()];
    let mut is_quoted = false;
    let mut bytes = text.iter().copied().peekable();
    while let (Some(byte), Some(word)) = (bytes.next(), words.last_mut()) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if BACKSLASH_IS_SEPARATOR => {
                word.push(byte);
                word.extend(bytes.next_if(|&next| is_quoted && next == b'"'));
            }
            b'\\' => word.extend(bytes.next()),
            _ if byte.is_ascii_whitespace() && !is_quoted => words.push(Vec::new()),
            _ => word.push(byte),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).map(os_string).collect()
}
