//! The statements that may use names. The scan only finds where each ends.

use super::Scanner;
use crate::chunk::{Site, SiteKind};
use crate::skip::Content;
use crate::token::{self, before, skip_space_in_line, skip_trivia};
use crate::{Reading, Width, vector};

/// Elements of an initializer that lie closer than this share a site.
const JOINED_GAP: u32 = 64;

impl<'a> Scanner<'a> {
    /// `@p` or `@!p`. The instruction after it is a statement of its own.
    pub(super) fn guard(&mut self, input: &'a [u8]) -> &'a [u8] {
        let mut predicate = input;
        while let [b'@' | b'!', rest @ ..] = predicate {
            predicate = skip_trivia(rest);
        }
        let Ok((rest, word)) = token::head(predicate) else { return predicate };
        self.add_site(SiteKind::Guard, word, false);
        rest
    }

    /// An instruction, or the operands of a directive that ends in `;`.
    pub(super) fn until_semicolon(&mut self, kind: SiteKind, input: &'a [u8]) -> &'a [u8] {
        let mut rest = input;
        let mut is_notable = false;
        loop {
            rest = &rest[vector::find_any(rest, *b";(\"/#")..];
            match rest {
                [] | [b';', ..] => break,
                _ => rest = pass(rest, &mut is_notable),
            }
        }
        self.add_site(kind, before(input, rest), is_notable);
        rest.strip_prefix(b";").unwrap_or(rest)
    }

    /// What follows `=`, up to the `;` or the comma before the next variable.
    pub(super) fn initializer(&mut self, width: Width, mut input: &'a [u8]) -> &'a [u8] {
        let mut depth = 0_usize;
        let mut last_site: Option<usize> = None;
        loop {
            if depth > 0 {
                input = self.skip(Content::Elements, input);
            }
            let (mut rest, mut is_notable, mut is_property) = (input, false, false);
            loop {
                rest = &rest[vector::find_any(rest, *b",;{}=(\"/#")..];
                match rest {
                    [] | [b',' | b';' | b'{' | b'}', ..] => break,
                    // In a texture's `{ filter_mode = nearest }`, no word is a name.
                    [b'=', ..] => is_property = true,
                    _ => {}
                }
                rest = pass(rest, &mut is_notable);
            }
            let element = before(input, rest);
            if !is_property && self.may_hold_name(element) {
                let span = self.span(element);
                match last_site.map(|index| &mut self.chunk.sites[index]) {
                    Some(site) if span.start - site.span.end < JOINED_GAP => {
                        site.span.end = span.end;
                        site.is_notable |= is_notable;
                    }
                    _ => {
                        last_site = Some(self.chunk.sites.len());
                        self.add_site(SiteKind::Initializer(width), element, is_notable);
                    }
                }
            } else if is_property {
                last_site = None;
            }
            match rest.first() {
                Some(b'{') => depth += 1,
                Some(b'}') if depth > 0 => depth -= 1,
                Some(b',') if depth > 0 => {}
                _ => return rest,
            }
            input = &rest[1..];
        }
    }

    /// `.b64 a+4`, `.b8 1, 2`, or what is left of such a row after a line break.
    pub(super) fn row(&mut self, input: &'a [u8]) -> &'a [u8] {
        let rest = match token::keyword(input) {
            Ok((rest, keyword @ [_, b'b', bits @ ..])) if bits.iter().all(u8::is_ascii_digit) => {
                self.values(Width::of(keyword), skip_trivia(rest))
            }
            // A kind of row that is newer than this lexer.
            Ok((rest @ [b' ' | b'\t', ..], keyword))
                if skip_space_in_line(rest).first().is_some_and(u8::is_ascii_alphanumeric) =>
            {
                self.values(Width::of(keyword), rest)
            }
            _ => self.values(Width::Other, input),
        };
        if rest.len() < input.len() { rest } else { &input[1..] }
    }

    pub(super) fn values(&mut self, width: Width, input: &'a [u8]) -> &'a [u8] {
        let rest = skip_values(input);
        let values = before(input, rest);
        if self.may_hold_name(values) && (width != Width::Other || !is_decimal_list(values)) {
            self.add_site(SiteKind::Data(width), values, true);
        }
        rest
    }

    pub(super) fn unknown_directive(&mut self, input: &'a [u8]) -> &'a [u8] {
        if token::starts_module_statement(skip_space_in_line(input)) {
            return input;
        }
        let rest = skip_values(input);
        self.add_site(SiteKind::Unknown, before(input, rest), false);
        rest
    }

    fn may_hold_name(&self, text: &[u8]) -> bool {
        self.reading == Reading::Full || !is_decimal_list(text)
    }

    pub(super) fn add_site(&mut self, kind: SiteKind, text: &[u8], is_notable: bool) {
        self.chunk.sites.push(Site { span: self.span(text), kind, is_notable });
    }
}

fn is_decimal_list(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte.is_ascii_digit() || byte == b',' || byte <= b' ')
}

/// Passes a comment, a string or one byte, and notes a parenthesis before a `$` name.
fn pass<'a>(input: &'a [u8], is_notable: &mut bool) -> &'a [u8] {
    if input[0] == b'(' {
        let rest = skip_trivia(&input[1..]);
        *is_notable |= matches!(rest, [b'$' | b'"', ..]);
        return rest;
    }
    token::comment(input).or_else(|_| token::string(input)).map_or(&input[1..], |(rest, _)| rest)
}

/// Goes to the next line feed that is in no comment or string.
pub(super) fn skip_line(mut input: &[u8]) -> &[u8] {
    loop {
        input = &input[vector::find_any(input, *b"\n\"/#")..];
        match input {
            [] | [b'\n', ..] => return input,
            _ => input = pass(input, &mut false),
        }
    }
}

/// Passes the words on this line that commas and signs join.
fn skip_values(mut input: &[u8]) -> &[u8] {
    let mut wants_value = true;
    loop {
        let next = skip_space_in_line(input);
        (input, wants_value) = match next {
            [b',' | b'(', rest @ ..] => (rest, true),
            [b')', rest @ ..] => (rest, false),
            _ if wants_value || matches!(next, [b'+' | b'-', ..]) => match token::word(next) {
                Ok((rest, word)) => (rest, matches!(word, [.., b'+' | b'-'])),
                Err(_) => return input,
            },
            _ => return input,
        };
    }
}
