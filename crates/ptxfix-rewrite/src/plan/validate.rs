//! What has to hold before any rule runs: the input is one whole PTX module, within the limits.

use std::borrow::Cow;

use bstr::ByteSlice;
use ptxfix_lex::spelling::{self, MAX_PUNCTUATION, starts_statement};
use ptxfix_lex::syntax::Form;
use ptxfix_lex::{MAX_DEPTH, MAX_TEXT_LEN, Module, Span, first_token, ir};

use crate::diagnostic::{Refusal, RefusalKind};

/// The longest illegal name. No ptxas is known to take a longer legal one.
const MAX_NAME_LEN: usize = 1 << 20;

/// Whether `text` starts as a PTX module does: with `.version`, after any comments.
pub fn is_module(text: &[u8]) -> bool {
    let rest = first_token(text).strip_prefix(b".version");
    rest.is_some_and(|rest| !rest.first().is_some_and(|&byte| spelling::is_name_byte(byte)))
}

/// Judges the input by its first bytes and its size.
pub(super) fn text(text: &[u8]) -> Result<(), Refusal> {
    if !is_module(text) {
        let start = &text[..text.len().min(1 << 16)];
        if let Some(first) =
            start.find_byte(b'\r').filter(|_| is_module(&start.replace("\r", "\n")))
        {
            return Err(lone_carriage_return(Span::new(first, first + 1)));
        }
        let (what, help) = identify(text);
        return Err(Refusal::new(
            RefusalKind::NotPtx,
            Span::default(),
            format!("not a PTX module: {what}"),
            help,
        ));
    }
    if text.len() > MAX_TEXT_LEN {
        return Err(Refusal::too_large());
    }
    Ok(())
}

pub(super) fn module(module: &Module) -> Result<(), Refusal> {
    if let Some(nul) = module.first_nul().filter(|&nul| has_text(&module.text()[nul..])) {
        let help = "ptxas would drop or reject the rest; remove the NUL, or split the file there";
        return Err(Refusal::new(
            RefusalKind::HiddenText,
            Span::new(nul, nul + 1),
            "a NUL byte has text after it",
            help,
        ));
    }
    let comments = module.statements().iter().filter(|statement| statement.form == Form::Comment);
    if let Some(line_end) =
        comments.filter_map(|comment| hidden_line_end(module, comment.text)).next()
    {
        return Err(lone_carriage_return(line_end));
    }
    if let Some(brace) = module.too_deep() {
        return Err(Refusal::beyond_limit(brace, "the depth of braces", MAX_DEPTH));
    }
    let beyond_limit = module.pick_names(|id, name| {
        // A quoted name is found by its quotes, whatever is between them.
        let is_unquoted = matches!(name.spelling, Cow::Borrowed(_));
        if !name.is_legal && name.spelling.len() > MAX_NAME_LEN {
            return Some((id, "the length of an illegal name", MAX_NAME_LEN));
        }
        (is_unquoted && usize::from(name.punctuation) > MAX_PUNCTUATION).then_some((
            id,
            "the number of punctuation marks in a name",
            MAX_PUNCTUATION,
        ))
    });
    match beyond_limit.first() {
        Some(&(id, what, limit)) => {
            Err(Refusal::beyond_limit(module.declarations_of(&[id])[0].1.span, what, limit))
        }
        None => Ok(()),
    }
}

fn has_text(bytes: &[u8]) -> bool {
    bytes.iter().any(|&byte| byte > b' ')
}

/// The first CR in a `//` comment, if it was meant to end a line. Quoted source code can have a
/// stray one, so the comment has to swallow a directive, or code up to the end of the file.
fn hidden_line_end(module: &Module, comment: &[u8]) -> Option<Span> {
    let first = comment.find_byte(b'\r').filter(|_| !comment.starts_with(b"/*"))?;
    let is_last = !has_text(&module.text()[module.span(comment).end as usize..]);
    let is_code = |line: &[u8]| {
        is_last && has_text(line) && !line.starts_with(b"//") || starts_statement(line)
    };
    comment[first..]
        .split_str("\r")
        .map(<[u8]>::trim_ascii)
        .any(is_code)
        .then(|| module.span(&comment[first..=first]))
}

fn lone_carriage_return(span: Span) -> Refusal {
    let message = "the line ends are lone CRs, so ptxas takes all that follows this one for part of a comment";
    Refusal::new(RefusalKind::HiddenText, span, message, "save the file with LF or CRLF line ends")
}

/// What `text` is, and how to get PTX from it.
fn identify(text: &[u8]) -> (&'static str, &'static str) {
    recognize(text).unwrap_or(if ir::is_module(text) {
        ("it is LLVM IR", "compile it with llc first; `ptxfix ir` repairs its names before that")
    } else {
        (
            "its first token is not `.version`",
            "ptxfix reads NVIDIA's PTX text, not other formats that end in .ptx",
        )
    })
}

/// The same for input that is neither PTX nor IR, if it is of a known kind.
pub(crate) fn recognize(text: &[u8]) -> Option<(&'static str, &'static str)> {
    const EXTRACT: &str = "take the PTX out with `cuobjdump -xptx all`";
    let start = &text[..text.len().min(4096)];
    Some(match start {
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => ("it is UTF-16 text", "save it as UTF-8 or ASCII"),
        [0x7F, b'E', b'L', b'F', ..] => ("it is an ELF file, such as a cubin", EXTRACT),
        [0x50, 0xED, 0x55, 0xBA, ..] => ("it is a fatbin", EXTRACT),
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => (
            "it is LLVM bitcode",
            "turn it into text first: `llvm-dis -o - FILE | ptxfix ir | llc | ptxfix`",
        ),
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
        _ => return None,
    })
}
