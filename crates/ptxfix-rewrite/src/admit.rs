//! What has to hold before any rule runs: the input is one whole PTX module, within the limits.

use std::borrow::Cow;

use bstr::ByteSlice;
use ptxfix_lex::spelling::{self, MAX_PUNCTUATION};
use ptxfix_lex::{Directive, MAX_DEPTH, MAX_TEXT_LEN, Outline, Span, first_token};

use crate::{Reason, Refusal};

/// The longest illegal name. No ptxas is known to take a longer legal one.
const MAX_NAME_LEN: usize = 1 << 20;

/// Whether `text` starts as a PTX module does: with `.version`, after any comments.
pub fn is_module(text: &[u8]) -> bool {
    let rest = first_token(text).strip_prefix(b".version");
    rest.is_some_and(|rest| !rest.first().is_some_and(|&byte| spelling::is_name_byte(byte)))
}

/// Judges the input by its first bytes and its size.
pub(crate) fn text(text: &[u8]) -> Result<(), Refusal> {
    if !is_module(text) {
        let (what, help) = identify(text);
        return Err(Refusal { span: 0..0, reason: Reason::NotPtx { what, help } });
    }
    if text.len() > MAX_TEXT_LEN {
        return Err(beyond(Span::default(), "the module's size in bytes", MAX_TEXT_LEN));
    }
    Ok(())
}

pub(crate) fn outline(outline: &Outline) -> Result<(), Refusal> {
    if let Some(nul) = outline.first_nul
        && outline.text[nul..].iter().any(|&byte| byte > b' ')
    {
        return Err(Refusal { span: nul..nul + 1, reason: Reason::InteriorNul });
    }
    for directive in &outline.directives {
        if let Directive::TooDeep(span) = directive {
            return Err(beyond(*span, "the depth of braces", MAX_DEPTH));
        }
    }
    for (_, name) in outline.names.iter().filter(|(_, name)| !name.is_legal) {
        // A quoted name is found by its quotes, whatever is between them.
        let unquoted = match name.spelling {
            Cow::Borrowed(word) => Some(word),
            Cow::Owned(_) => None,
        };
        let span = unquoted.map_or(Span::default(), |word| Span::of(word, outline.text));
        if name.spelling.len() > MAX_NAME_LEN {
            return Err(beyond(span, "the length of an illegal name", MAX_NAME_LEN));
        }
        if unquoted.is_some() && usize::from(name.punctuation) > MAX_PUNCTUATION {
            return Err(beyond(span, "the number of punctuation marks in a name", MAX_PUNCTUATION));
        }
    }
    Ok(())
}

fn beyond(span: Span, what: &'static str, limit: usize) -> Refusal {
    Refusal { span: span.range(), reason: Reason::Limit { what, limit } }
}

/// What `text` is, and how to get PTX from it.
fn identify(text: &[u8]) -> (&'static str, &'static str) {
    const EXTRACT: &str = "take the PTX out with `cuobjdump -xptx all`";
    const COMPILE: &str = "compile it with llc first";
    let start = &text[..text.len().min(4096)];
    match start {
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => ("it is UTF-16 text", "save it as UTF-8 or ASCII"),
        [0x7F, b'E', b'L', b'F', ..] => ("it is an ELF file, such as a cubin", EXTRACT),
        [0x50, 0xED, 0x55, 0xBA, ..] => ("it is a fatbin", EXTRACT),
        [b'B', b'C', 0xC0, 0xDE, ..] => ("it is LLVM bitcode", COMPILE),
        [0x1F, 0x8B, ..] => ("it is compressed with gzip", "decompress it first"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => ("it is compressed with zstd", "decompress it first"),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => ("it is compressed with xz", "decompress it first"),
        [b'B', b'Z', b'h', ..] => ("it is compressed with bzip2", "decompress it first"),
        [0x04, 0x22, 0x4D, 0x18, ..] => ("it is compressed with LZ4", "decompress it first"),
        [b'P', b'K', 3, 4, ..] => ("it is a compressed zip archive", "unpack it first"),
        _ if text.trim_ascii().is_empty() => {
            ("it is empty", "check that the compiler before ptxfix succeeded")
        }
        _ if start.contains_str("Fatbin ") => ("it is a `cuobjdump` listing", EXTRACT),
        _ if start.contains_str("target triple") || start.contains_str("; ModuleID") => {
            ("it is LLVM IR", COMPILE)
        }
        _ if start.contains_str("\r.version") => {
            ("its lines end in a lone CR, so a comment hides all", "save it with LF or CRLF")
        }
        _ => (
            "its first token is not `.version`",
            "ptxfix reads NVIDIA's PTX text, not other formats that end in .ptx",
        ),
    }
}
