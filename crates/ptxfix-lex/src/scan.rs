//! The statement grammar. It records declarations and directives, and notes where uses may be.

mod blocks;
mod declaration;
mod directive;
mod repeats;
mod site;

use foldhash::HashSet;

use self::blocks::Blocks;
use crate::chunk::{Chunk, Declaration, SiteKind};
use crate::skip::{Content, Skipper};
use crate::token::{self, after, before, skip_space_in_line};
use crate::{
    BOM, Directive, Inner, InnerSet, Key, Name, Names, Reading, Span, Symbol, is_routine, lines,
    spelling,
};

/// How deep braces may nest. Compilers reach three levels.
pub const MAX_DEPTH: usize = 10_000;

/// Small enough to be in the cache still when it is checked for NUL, non-ASCII and line feeds.
const STRIDE: usize = 32 << 10;

/// What the outermost open brace belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Context {
    Module,
    Kernel,
    Function,
    Section { start: u32, name: Span, label: Option<Span> },
}

/// What a declaration declares.
#[derive(Clone, Copy)]
enum Declared {
    Symbol(Symbol),
    Inner(Inner),
}

/// Scans one chunk. Each method for a statement takes the text from it on, and returns the rest.
pub(crate) struct Scanner<'a> {
    text: &'a [u8],
    position: usize,
    reading: Reading,
    skipper: Skipper,
    context: Context,
    blocks: Blocks,
    /// Statements that were read and left no trace.
    in_vain: HashSet<&'a [u8]>,
    is_ascii: bool,
    names: Names<'a>,
    chunk: Chunk,
}

impl<'a> Scanner<'a> {
    /// A scanner that takes `start` to be at module level.
    pub(crate) fn new(text: &'a [u8], start: usize, reading: Reading) -> Scanner<'a> {
        let start = if start == 0 && text.starts_with(BOM) { BOM.len() } else { start };
        Scanner {
            text,
            position: start,
            reading,
            skipper: Skipper::new(reading),
            context: Context::Module,
            blocks: Blocks::default(),
            in_vain: HashSet::default(),
            is_ascii: true,
            names: Names::default(),
            chunk: Chunk { start: start as u32, ..Chunk::default() },
        }
    }

    /// Reads the statements that start before `end`.
    pub(crate) fn run_until(&mut self, end: usize) {
        while self.position < end {
            let from = self.position;
            let limit = end.min(from + STRIDE);
            let mut rest = &self.text[from..];
            while self.offset(rest) < limit {
                rest = self.step(rest);
            }
            self.position = self.offset(rest);
            self.check_bytes(from);
        }
    }

    pub(crate) fn position(&self) -> usize {
        self.position
    }

    /// Whether the scanner stands at `offset`, between two module-level statements.
    pub(crate) fn is_at_top_level(&self, offset: usize) -> bool {
        self.position == offset && self.context == Context::Module
    }

    /// The chunk, and the names declared in it.
    pub(crate) fn finish(mut self) -> (Chunk, Names<'a>) {
        while self.context != Context::Module {
            self.close_block(&self.text[self.text.len()..]);
        }
        if !self.is_ascii {
            self.find_non_ascii_comments();
        }
        self.chunk.declarations.sort_by_key(|declaration| declaration.visible.start);
        (self.chunk, self.names)
    }

    fn step(&mut self, input: &'a [u8]) -> &'a [u8] {
        let input = match self.context {
            Context::Module => input,
            Context::Section { .. } => self.skip(Content::Rows, input),
            Context::Kernel | Context::Function => self.skip(Content::Code, input),
        };
        let input = skip_space_in_line(input);
        if let Ok((rest, comment)) = token::comment(input) {
            if self.context == Context::Module {
                self.marker(comment);
            }
            return rest;
        }
        match input {
            [] => input,
            [b'\n' | b';', rest @ ..] => rest,
            [b'{', rest @ ..] => self.open_block(input, rest),
            [b'}', rest @ ..] => self.close_block(rest),
            [b'.', ..] if self.may_skip_code() => self.unless_repeated(input),
            _ => self.statement(input),
        }
    }

    fn may_skip_code(&self) -> bool {
        self.reading < Reading::Full && matches!(self.context, Context::Kernel | Context::Function)
    }

    #[inline]
    fn skip(&mut self, content: Content, input: &'a [u8]) -> &'a [u8] {
        &self.text[self.skipper.skip(self.text, content, self.offset(input))..]
    }

    fn statement(&mut self, input: &'a [u8]) -> &'a [u8] {
        let (rest, head) = token::head(input).unwrap_or((input, &[]));
        // Labels come first, since one may be spelled like any directive or opcode.
        if let Some(rest) = label_colon(head, rest) {
            return self.label(head, rest);
        }
        match (self.context, head) {
            (Context::Section { .. }, _) => self.row(input),
            (_, []) if input[0] == b',' => self.loc_attribute(&input[1..]),
            (_, []) => &input[1..],
            (_, [b'.', ..]) => self.directive(input),
            (Context::Module, b"@@DWARF") => self.dwarf_line(rest),
            (Context::Module, _) => rest,
            (_, [b'@' | b'!' | b'%', ..]) => self.guard(input),
            (_, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]) => {
                self.until_semicolon(SiteKind::Instruction, input)
            }
            // Above all, the numbers of a `.loc`.
            _ => rest,
        }
    }

    fn label(&mut self, name: &'a [u8], rest: &'a [u8]) -> &'a [u8] {
        let span = self.span(name);
        match &mut self.context {
            Context::Module => {
                let whole = Span::new(span.start as usize, self.offset(rest));
                self.chunk.directives.push(Directive::ModuleLabel { span: whole, name: span });
            }
            Context::Section { label, .. } => {
                label.get_or_insert(span);
                self.declare(name, None, Declared::Inner(Inner::SectionLabel));
            }
            Context::Kernel | Context::Function => {
                self.declare(name, None, Declared::Inner(Inner::Label))
            }
        }
        rest
    }

    fn declare(&mut self, word: &'a [u8], range: Option<u32>, declared: Declared) {
        let span = self.span(word);
        let is_legal = spelling::is_legal_in(&self.text[span.start as usize..], word.len());
        if let (Declared::Inner(inner), true) = (declared, is_legal && self.reading < Reading::Full)
        {
            let is_label = matches!(inner, Inner::Label | Inner::SectionLabel);
            // A label like `%tid` is kept, as it clashes with the special register.
            if is_routine(word) && !(is_label && word[0] == b'%') {
                return;
            }
            let is_parameter = !(is_label || inner.is_register() || inner == Inner::Variable);
            if is_parameter && range.is_none() && self.reading == Reading::Quick {
                return self.chunk.set_aside.push((span, Key::plain(word).hash));
            }
        }
        let mut name = Name::new(word, is_legal, range);
        let inner = match declared {
            Declared::Symbol(symbol) => {
                name.symbol = Some(symbol);
                None
            }
            Declared::Inner(inner) => {
                name.inner = InnerSet::of(&[inner]);
                self.blocks.add(self.chunk.declarations.len());
                Some(inner)
            }
        };
        // Only a label is visible above its declaration. The end is set when the block closes.
        let from = if inner == Some(Inner::Label) { self.blocks.start() } else { span.start };
        self.chunk.declarations.push(Declaration {
            span,
            visible: Span { start: from, end: from },
            name: self.names.insert(name),
            count: range.unwrap_or(0),
            inner,
        });
    }

    /// Opens a scope at `input`, and returns `rest` unless that is too deep to go on.
    fn open_block(&mut self, input: &'a [u8], rest: &'a [u8]) -> &'a [u8] {
        let start = self.offset(input);
        if self.blocks.depth() >= MAX_DEPTH {
            self.chunk.directives.push(Directive::TooDeep(Span::new(start, start + 1)));
            return &input[input.len()..];
        }
        if self.context == Context::Module {
            self.context = Context::Function;
        }
        self.blocks.open(start as u32);
        rest
    }

    /// Closes the innermost scope, which ends where `rest` starts.
    fn close_block(&mut self, rest: &'a [u8]) -> &'a [u8] {
        let end = self.offset(rest) as u32;
        for index in self.blocks.close() {
            self.chunk.declarations[index].visible.end = end;
        }
        if self.blocks.depth() == 0 {
            if let Context::Section { start, name, label } = self.context {
                self.chunk.directives.push(Directive::Section {
                    span: Span { start, end },
                    name,
                    label,
                });
            }
            self.context = Context::Module;
        }
        rest
    }

    fn check_bytes(&mut self, from: usize) {
        self.chunk.line_feeds.extend(lines::count_blocks(self.text, from..self.position));
        let bytes = &self.text[from..self.position];
        if self.skipper.has_nul_or_non_ascii(bytes) {
            self.is_ascii &= bytes.is_ascii();
            self.chunk.first_nul =
                self.chunk.first_nul.or(memchr::memchr(0, bytes).map(|at| from + at));
        }
    }

    /// Comments can stand anywhere and are seldom at fault, so they get a pass of their own.
    fn find_non_ascii_comments(&mut self) {
        let mut rest = &self.text[self.chunk.start as usize..self.position];
        while let Some(at) = memchr::memchr3(b'/', b'#', b'"', rest) {
            let input = &rest[at..];
            rest = token::comment(input)
                .or_else(|_| token::string(input))
                .map_or(&input[1..], |(rest, _)| rest);
            if input[0] != b'"' && !before(input, rest).is_ascii() {
                self.chunk
                    .directives
                    .push(Directive::NonAsciiComment(self.span(before(input, rest))));
            }
        }
    }

    /// Where `rest`, a tail of the text, starts.
    #[inline]
    fn offset(&self, rest: &[u8]) -> usize {
        self.text.len() - rest.len()
    }

    #[inline]
    fn span(&self, part: &[u8]) -> Span {
        Span::of(part, self.text)
    }
}

/// The text after the colon, if `head` is a label. `rest` follows `head`.
#[inline]
fn label_colon<'a>(head: &[u8], rest: &'a [u8]) -> Option<&'a [u8]> {
    let after_colon =
        after(b':', rest).filter(|rest| !head.is_empty() && !rest.starts_with(b":"))?;
    // A `.loc`, its numbers and a guard are complete at the end of their line.
    let is_guard = |word: &[u8]| {
        b"@!%".contains(&word[0])
            && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"@!%_".contains(byte))
    };
    let may_end_line = head == b".loc" || head.iter().all(u8::is_ascii_digit) || is_guard(head);
    (!may_end_line || !before(rest, after_colon).contains(&b'\n')).then_some(after_colon)
}
