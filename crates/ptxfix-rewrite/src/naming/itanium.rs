//! Names that C++ demanglers accept.

use bstr::ByteSlice;
use cpp_demangle::{BorrowedSymbol, ParseOptions};
use ptxfix_lex::spelling::is_name_byte;

use super::substitute::dollars;

/// Enough for templates nested some thirty deep. Like all else here, it is frozen.
const MAX_RECURSION: u32 = 256;

/// In a conversion operator, the parser's time doubles with each nested template parameter.
const MAX_NESTED_IN_CONVERSION: usize = 12;

/// Whether `name` has Rust's v0 mangling: `_R`, then the letter that opens a path.
pub(super) fn is_rust(name: &[u8]) -> bool {
    matches!(name, [b'_', b'R', b'C' | b'M' | b'X' | b'Y' | b'N' | b'I', ..])
}

pub(super) fn mangle(name: &[u8]) -> String {
    keep_mangled(name).unwrap_or_else(|| mangle_plain(name))
}

/// `_Z1fv.1` becomes `_ZZ1fvE2$1`, which reads as `f()::$1`.
fn keep_mangled(name: &[u8]) -> Option<String> {
    let is_costly = name
        .split_once_str("cv")
        .is_some_and(|(_, rest)| rest.find_iter("_I").count() > MAX_NESTED_IN_CONVERSION);
    if !name.starts_with(b"_Z") || is_costly {
        return None;
    }
    // Lengths stay, and with no dot left the parser stops where the suffix starts.
    let legal = dollars(name);
    let options = ParseOptions::default().recursion_limit(MAX_RECURSION);
    let (_, tail) = BorrowedSymbol::with_tail_and_options(legal.as_bytes(), &options).ok()?;
    let (encoding, suffix) = legal[2..].split_at(legal.len() - 2 - tail.len());
    match name.get(name.len() - suffix.len()) {
        None => Some(legal),
        Some(&byte) if !is_name_byte(byte) || byte == b'$' => {
            Some(format!("_ZZ{encoding}E{}{suffix}", suffix.len()))
        }
        Some(_) => None,
    }
}

/// `saxpy.f32.128` becomes `_Z5saxpyI3f32Li128EE`, which reads as `saxpy<f32, 128>`.
fn mangle_plain(name: &[u8]) -> String {
    // Leading dots belong to the first part, so that `.str.1` reads as `$str<1>`.
    let leading_dots = name.iter().take_while(|&&byte| byte == b'.').count();
    let Some(dot) = memchr::memchr(b'.', &name[leading_dots..]).map(|at| leading_dots + at) else {
        return format!("_Z{}", identifier(name));
    };
    let arguments: String = name[dot + 1..].split(|&byte| byte == b'.').map(argument).collect();
    format!("_Z{}I{arguments}E", identifier(&name[..dot]))
}

fn argument(part: &[u8]) -> String {
    match part {
        [b'0'] | [b'1'..=b'9', ..] if part.iter().all(u8::is_ascii_digit) => {
            format!("Li{}E", dollars(part))
        }
        _ => identifier(part),
    }
}

fn identifier(part: &[u8]) -> String {
    match part {
        [] => "1$".to_owned(),
        // A digit would run into the length.
        [b'0'..=b'9', ..] => format!("{}_{}", part.len() + 1, dollars(part)),
        _ => format!("{}{}", part.len(), dollars(part)),
    }
}
