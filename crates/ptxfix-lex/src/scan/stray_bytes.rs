//! Bytes that matter wherever they stand: line feeds, NULs, lone CRs, and those above 0x7F.

use super::scanner::Scanner;
use crate::bytes::has_stray_byte;
use crate::grammar::token::{self, before};
use crate::lines;
use crate::span::Span;
use crate::syntax::{Form, Statement};

impl Scanner<'_, '_> {
    /// Looks at the text from `from` up to where the scanner stands.
    pub(super) fn check_bytes(&mut self, from: usize) {
        self.chunk.line_feeds.extend(lines::count_blocks(self.text, from..self.position));
        // The byte after a CR tells whether it is a lone one.
        if has_stray_byte(&self.text[from..self.text.len().min(self.position + 1)]) {
            self.has_stray_bytes = true;
            let nul = memchr::memchr(0, &self.text[from..self.position]);
            self.chunk.first_nul = self.chunk.first_nul.or(nul.map(|at| from + at));
        }
    }

    /// Comments can stand anywhere and are seldom at fault, so they get a pass of their own.
    pub(super) fn keep_stray_comments(&mut self) {
        if !self.has_stray_bytes {
            return;
        }
        let mut from = self.start;
        for unread in std::mem::take(&mut self.unread)
            .into_iter()
            .chain([Span::new(self.position, self.position)])
        {
            let mut rest = &self.text[from..unread.start as usize];
            while let Some(at) = memchr::memchr3(b'/', b'#', b'"', rest) {
                let input = &rest[at..];
                rest = token::skip_opaque(input);
                let text = before(input, rest);
                if input[0] != b'"' && (!text.is_ascii() || has_lone_carriage_return(text)) {
                    self.chunk.statements.push(Statement { text, form: Form::Comment });
                }
            }
            from = unread.end as usize;
        }
    }
}

fn has_lone_carriage_return(comment: &[u8]) -> bool {
    memchr::memchr_iter(b'\r', comment)
        .any(|at| comment.get(at + 1).is_some_and(|&next| next != b'\n'))
}
