//! Reads one value. A use is the longest declared spelling that starts there.

use nom::Parser;

use super::role::Role;
use super::scopes::Binding;
use super::search::Reader;
use crate::bytes::is_word_byte;
use crate::grammar::token::{self, before, skip_space_in_line};
use crate::index::Key;
use crate::span::Span;
use crate::spelling;
use crate::syntax::Width;

pub(super) struct Term<'r> {
    pub rest: &'r [u8],
    pub is_declared: bool,
}

/// The start of some text, read as a declared name.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub binding: Binding,
    /// The length of the name, or of the prefix of a range's member.
    name_len: usize,
    /// The length with the member's number and any selector.
    len: usize,
}

impl<'r> Reader<'r> {
    /// Reads and reports the value that `input` starts with. It takes no operator but in a name.
    pub(super) fn term(&mut self, input: &'r [u8], role: Role) -> Term<'r> {
        let run = first_run(input);
        // The scan may have ended the site at a comma or a space in the name.
        let text = self.search.text;
        let onward = if self.search.names.extremes.has_separators {
            &text[Span::of(input, text).start as usize..]
        } else {
            input
        };
        let found = if self.search.rules_out(run, role) {
            None
        } else {
            self.longest_name_from(run, onward, role)
        };
        if role == Role::Target
            && let Some(rest) = label_range(input)
            && found.is_none_or(|found| found.len < before(input, rest).len())
        {
            self.report(before(input, rest), Role::TargetRange);
            return Term { rest, is_declared: false };
        }
        if let Some(found) = found {
            self.report_name(&onward[..found.len], found.name_len, role, found.binding);
            return Term { rest: &input[found.len.min(input.len())..], is_declared: true };
        }
        let number =
            if matches!(run, [b'0'..=b'9' | b'.', ..]) { token::number(input).ok() } else { None };
        let word = match number {
            Some((_, number)) if number.len() >= run.len() => number,
            _ if role.is_debug_data() && !run.is_empty() => self.undeclared_data(run, input, role),
            _ => run,
        };
        let is_number = number.is_some_and(|(_, number)| number.len() == word.len());
        if (!is_number || role == Role::Subtracted) && !word.is_empty() {
            self.report(word, role);
        }
        Term { rest: &input[word.len()..], is_declared: false }
    }

    pub(super) fn longest_name(&mut self, input: &'r [u8], role: Role) -> Option<Match> {
        self.longest_name_from(first_run(input), input, role)
    }

    /// `run` is the [`first_run`] of `input`.
    fn longest_name_from(&mut self, run: &'r [u8], input: &'r [u8], role: Role) -> Option<Match> {
        let mut best = self.whole_name(run, input, role);
        let mut len = run.len();
        for _ in 0..self.search.punctuation {
            let is_separator = self.search.names.extremes.has_separators
                && input.get(len).copied().is_some_and(spelling::is_separator);
            if token::ends_word(&input[len..]) && !is_separator {
                break;
            }
            len += 1 + input[len + 1..].iter().take_while(|&&byte| is_word_byte(byte)).count();
            best = self.whole_name(&input[..len], input, role).or(best);
        }
        // `1.5e-3` is a float even if `1.5e` is declared. In an address, `1e+8` is a name and an offset.
        let is_in_number = |found: &Match| {
            matches!(input[0], b'0'..=b'9' | b'.')
                && !is_address(role)
                && token::number(input).is_ok_and(|(_, number)| number.len() > found.len)
        };
        // In debug data, `tab@v2` is one undeclared word even if `tab` is declared.
        let is_in_reference = |found: &Match| {
            role.is_debug_data() && found.len >= run.len() && !ends_value(&input[found.len..])
        };
        best.filter(|found| !is_in_number(found) && !is_in_reference(found))
    }

    /// Reads all of `word`, the start of `input`, as a name with any suffix that PTX allows.
    fn whole_name(&mut self, word: &'r [u8], input: &'r [u8], role: Role) -> Option<Match> {
        if takes_selector(role)
            && let Some(register) =
                spelling::strip_selector(word).and_then(|base| self.name_or_member(base, role))
            && self.scopes.is_register(register.binding)
        {
            return Some(Match { len: word.len(), ..register });
        }
        self.name_or_member(word, role).or_else(|| {
            let base = self.strip_next_row(word, input, role)?;
            self.name_or_member(base, role)
        })
    }

    fn name_or_member(&mut self, word: &[u8], role: Role) -> Option<Match> {
        if word.is_empty() {
            return None;
        }
        let len = word.len();
        let name = spelling::unquote(word);
        let plain = self.lookup(Key::plain(&name), role).map(|binding| Match {
            binding,
            name_len: len,
            len,
        });
        if !self.search.names.extremes.has_ranges {
            return plain;
        }
        let (stem, digits) = spelling::split_digits(word);
        let member = (stem.len()..len).take(MAX_PREFIX_DIGITS + 1).find_map(|name_len| {
            let binding = self.lookup(Key::range(&word[..name_len]), role)?;
            // ptxas finds no member of `r1<5>`, but the compiler that printed `r.1<5>` meant some.
            let is_found = name_len == stem.len() || !self.search.names[binding.name].is_legal;
            let index = spelling::decimal(&digits[name_len - stem.len()..])?;
            (is_found && Some(index) < binding.range).then_some(Match { binding, name_len, len })
        });
        [member, plain].into_iter().flatten().max_by_key(|found| found.binding.declaration)
    }

    #[inline]
    fn lookup(&mut self, key: Key, role: Role) -> Option<Binding> {
        if role.is_debug_data() {
            self.scopes.anywhere(key)
        } else {
            self.scopes.in_code(key, role)
        }
    }

    /// The extent of an undeclared word in debug data: `a@b` is one, `a+4` and `a-b` are not.
    fn undeclared_data(&self, run: &'r [u8], input: &'r [u8], role: Role) -> &'r [u8] {
        if let Some(base) = self.strip_next_row(run, input, role) {
            return base;
        }
        let mut len = run.len();
        while !ends_value(&input[len..]) {
            len += 1 + first_run(&input[len + 1..]).len();
        }
        &input[..len]
    }

    /// In `.b64 g.b8 1`, the next row starts within the word.
    fn strip_next_row(&self, word: &'r [u8], input: &[u8], role: Role) -> Option<&'r [u8]> {
        if !role.is_debug_data() {
            return None;
        }
        let base = [&b".b8"[..], b".b16", b".b32", b".b64"]
            .iter()
            .find_map(|row| word.strip_suffix(*row))?;
        let end = Span::of(input, self.search.text).start as usize + word.len();
        let value = first_run(skip_space_in_line(&self.search.text[end..]));
        (!base.is_empty() && !value.is_empty() && !value.starts_with(b".b")).then_some(base)
    }
}

/// How many digits at the end of an illegal prefix the search tries, to find a range's members.
const MAX_PREFIX_DIGITS: usize = 24;

/// The word bytes and quoted parts that `input` starts with.
fn first_run(input: &[u8]) -> &[u8] {
    let mut rest = token::run(input).map_or(input, |(rest, _)| rest);
    while let Ok((after, _)) = token::string(rest) {
        rest = &after[after.iter().take_while(|&&byte| is_word_byte(byte)).count()..];
    }
    before(input, rest)
}

fn ends_value(input: &[u8]) -> bool {
    token::ends_word(input) || matches!(input, [b'+' | b'-', ..])
}

/// Reads `L<2>`.
fn label_range(input: &[u8]) -> Option<&[u8]> {
    let (rest, word) = token::word(input).ok()?;
    let suffix = memchr::memrchr(b'<', word).map_or(rest, |at| &input[at..]);
    let (rest, _) = (token::trivia, token::range_count).parse(suffix).ok()?;
    (suffix.len() < input.len()).then_some(rest)
}

fn is_address(role: Role) -> bool {
    use Width::Bits64;
    matches!(
        role,
        Role::Address
            | Role::ParamAddress
            | Role::Wrapped
            | Role::Converted(_)
            | Role::Data(_)
            | Role::Moved(Bits64)
            | Role::Initializer(Bits64)
    )
}

fn takes_selector(role: Role) -> bool {
    matches!(
        role,
        Role::Guard
            | Role::Destination
            | Role::Element
            | Role::Operand
            | Role::CallList
            | Role::Moved(_)
            | Role::FrameBase(_)
            | Role::Converted(_)
    )
}
