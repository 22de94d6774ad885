//! Notes the text that may use names, for the search to read later.

use super::fast::Content;
use super::scanner::Scanner;
use crate::bytes::find_any;
use crate::grammar::operands::skip_to;
use crate::grammar::token::{self, before, skip_trivia};
use crate::index::{Site, SiteKind};
use crate::span::Span;
use crate::syntax::{Row, Width};

/// Elements of an initializer that lie closer than this share a site.
const JOINED_GAP: u32 = 64;

impl<'a> Scanner<'a, '_> {
    #[inline]
    pub(super) fn add_site(&mut self, kind: SiteKind, text: &[u8]) {
        let is_always_read = match kind {
            SiteKind::Initializer(_) | SiteKind::Data(_) | SiteKind::FunctionName => true,
            _ => may_have_parenthesized_name(text),
        };
        self.chunk.sites.push(Site { span: self.span(text), kind, is_always_read });
    }

    /// For text that has no use that is always reported.
    pub(super) fn add_if_needed(&mut self, kind: SiteKind, text: &[u8]) {
        if self.coverage.may_need(text) {
            self.add_site(kind, text);
        }
    }

    #[inline]
    pub(super) fn add_instruction(&mut self, text: &[u8]) {
        let operands = token::run(text).map_or(text, |(rest, _)| rest);
        if self.coverage.may_need(operands) || may_have_parenthesized_name(operands) {
            self.add_site(SiteKind::Instruction, text);
        }
    }

    pub(super) fn add_row(&mut self, Row { width, values }: Row) {
        // No name fits in a row that is too narrow for an address.
        if !is_decimal_list(values) || width != Width::Other && self.coverage.has_numbers {
            self.add_site(SiteKind::Data(width), values);
        }
    }

    /// An initializer can have millions of elements, so only those that may be names are noted.
    pub(super) fn add_initializer(&mut self, width: Width, initializer: &'a [u8]) {
        let Span { start, end } = self.span(initializer);
        let (mut at, end) = (start as usize, end as usize);
        let mut last_site: Option<usize> = None;
        while at < end {
            let input = &self.text[at..end];
            let element = before(input, skip_to(input, *b",{}\"/#"));
            let span = self.span(element);
            // In a texture's `{ filter_mode = nearest }`, no word is a name.
            if !skip_to(element, *b"=\"/#").is_empty() {
                last_site = None;
            } else if !is_decimal_list(element) || self.coverage.has_numbers {
                match last_site.map(|index| &mut self.chunk.sites[index]) {
                    Some(site) if span.start - site.span.end < JOINED_GAP => {
                        site.span.end = span.end
                    }
                    _ => {
                        last_site = Some(self.chunk.sites.len());
                        self.add_site(SiteKind::Initializer(width), element);
                    }
                }
            }
            at = span.end as usize + 1;
            if at < end {
                at = self.skipper.skip(self.text, Content::Elements, at);
            }
        }
    }
}

fn is_decimal_list(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte.is_ascii_digit() || byte == b',' || byte <= b' ')
}

#[inline]
fn may_have_parenthesized_name(mut text: &[u8]) -> bool {
    if find_any(text, *b"$\"") == text.len() {
        return false;
    }
    while let [_, rest @ ..] = skip_to(text, *b"(\"/#") {
        text = skip_trivia(rest);
        if matches!(text, [b'$' | b'"', ..]) {
            return true;
        }
    }
    false
}
