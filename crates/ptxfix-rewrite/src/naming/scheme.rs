//! How new names are spelled. Users link against these spellings, so they never change.

use std::fmt;

use bstr::ByteSlice;

use super::itanium;
use super::substitute::{dollars, replace};
use crate::ptx::reserved::is_allowed;

/// A way to spell a faulty name legally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// `a.b-c` becomes `a_$_b$2dc`. Different names never meet.
    #[default]
    Escape,
    /// `a.b-c` becomes `a_$_b_$_c`, as in LLVM's own pass.
    Llvm,
    /// `a.b-c` becomes `a$b$c`, which keeps the length.
    Openmp,
    /// `a.b-c` becomes `a_b_c`, as in GPUCompiler.jl.
    Julia,
    /// `a.b-c` becomes a C++ name that demangles as `a<b$c>`.
    Itanium,
}

impl Scheme {
    /// Every scheme.
    pub const ALL: &[Scheme] =
        &[Scheme::Escape, Scheme::Llvm, Scheme::Openmp, Scheme::Julia, Scheme::Itanium];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Scheme::Escape => "escape",
            Scheme::Llvm => "llvm",
            Scheme::Openmp => "openmp",
            Scheme::Julia => "julia",
            Scheme::Itanium => "itanium",
        }
    }

    /// Whether different faulty names always get different spellings.
    pub fn keeps_names_apart(self) -> bool {
        self == Scheme::Escape
    }

    /// The new name of `name` unless that is taken. Only a faulty name is spelled anew.
    pub(crate) fn first_choice(self, name: &[u8]) -> String {
        if is_allowed(name) { name.to_str_lossy().into_owned() } else { self.spell(name) }
    }

    /// Spells a faulty name.
    pub(crate) fn spell(self, name: &[u8]) -> String {
        let (mut spelled, prefix) = match self {
            Scheme::Escape => (escape(name), "_$$"),
            Scheme::Llvm => (llvm_spelling(name), "_"),
            Scheme::Openmp => (dollars(name), "_"),
            Scheme::Julia => (julia(name), "_"),
            Scheme::Itanium if itanium::is_rust(name) => (dollars(name), "_"),
            Scheme::Itanium => return itanium::mangle(name),
        };
        while !is_allowed(spelled.as_bytes()) {
            spelled.insert_str(0, prefix);
        }
        spelled
    }

    /// Another spelling for `name`, whose first choice `spelled` is taken.
    pub(crate) fn number(self, name: &[u8], spelled: &str, number: u64) -> String {
        if self == Scheme::Itanium && spelled.as_bytes() != name {
            // Digits after a mangled name would keep it from demangling.
            return self.spell(&[name, format!(".{number}").as_bytes()].concat());
        }
        format!("{spelled}{number}")
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// What LLVM's clean-up of local names makes of `name`, legal or not.
pub(crate) fn llvm_spelling(name: &[u8]) -> String {
    replace(name, |_, spelled| spelled.push_str("_$_"))
}

fn escape(name: &[u8]) -> String {
    let hex_digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    let write = |byte: u8, spelled: &mut String| match byte {
        b'.' => spelled.push_str("_$_"),
        _ => spelled.extend(['$', hex_digit(byte >> 4), hex_digit(byte & 15)]),
    };
    if memchr::memchr(b'$', name).is_none() {
        return replace(name, write);
    }
    let mut parts = name.split(|&byte| byte == b'$').map(|part| replace(part, write));
    let first = parts.next().unwrap_or_default();
    parts.fold(first, |spelled, part| spelled + "$24" + &part)
}

fn julia(name: &[u8]) -> String {
    name.chars()
        .map(|character| if character.is_ascii_alphanumeric() { character } else { '_' })
        .collect()
}
