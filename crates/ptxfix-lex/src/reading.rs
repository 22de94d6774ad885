//! How much of a module is read, and which names that tells the truth about.

use crate::spelling::{self, is_word_byte};

/// How much to read. Each level is several times slower than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// As `Careful`, but only the uses of names with a dot are sure to be found, and parameters
    /// with legal names are only [set aside](crate::Outline::any_set_aside).
    Quick,
    /// Leaves out the uses and the legal inner declarations of [routine](is_routine) names.
    Careful,
    /// Reads every statement.
    Full,
}

impl Reading {
    /// The level that finds every use of `name`.
    pub(crate) fn needed_for(name: &[u8], is_legal: bool) -> Reading {
        // Whether `%v.x` is a name depends on the registers in scope.
        let may_be_selected = || {
            spelling::strip_selector(name)
                .is_some_and(|base| is_routine(base) && spelling::is_legal(base))
        };
        if is_routine(name) || !is_legal && may_be_selected() {
            Reading::Full
        } else if !is_legal && name.contains(&b'.') {
            Reading::Quick
        } else {
            Reading::Careful
        }
    }
}

/// Whether `name` looks like a `%` register, a number or a `$L` label, with no dot or further `$`.
/// Such words make up most of a compiler's output, and only [`Reading::Full`] reads them.
#[inline]
pub fn is_routine(name: &[u8]) -> bool {
    if matches!(name, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]) {
        return false;
    }
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let start = name.iter().position(|&byte| is_word_byte(byte) || byte == b'%');
    let end = match &name[start.unwrap_or(name.len())..] {
        [b'%', tail @ ..] | [b'$', b'L', tail @ ..] => tail.iter().find(|byte| !is_plain(byte)),
        [b'0', next, tail @ ..] if !next.is_ascii_digit() && is_plain(&next) => {
            tail.iter().find(|byte| !is_plain(byte))
        }
        word => word.iter().find(|byte| !byte.is_ascii_digit()),
    };
    end.is_none_or(|&byte| !is_word_byte(byte))
}
