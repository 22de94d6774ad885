//! Walks one chunk statement by statement, and keeps track of the braces.

use super::Hints;
use super::blocks::{Blocks, MAX_DEPTH};
use super::fast::{Content, Coverage, Repeats, Skipper, fetch_ahead};
use crate::grammar::comment::{ASM_MARKERS, marker};
use crate::grammar::directive::whole_location;
use crate::grammar::token::{self, skip_space_in_line};
use crate::grammar::{self, Place};
use crate::index::{Chunk, Local, Names, SiteKind};
use crate::lines::BOM;
use crate::span::Span;
use crate::spelling::is_generated_label;
use crate::syntax::{Form, Statement};

/// Small enough to be in the cache still when its stray bytes and line feeds are counted.
const STRIDE: usize = 32 << 10;

/// What the outermost open brace belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context<'a> {
    Module,
    Kernel,
    Function,
    /// A header with no body.
    Prototype,
    Section {
        name: &'a [u8],
        first_label: Option<&'a [u8]>,
    },
}

/// The text of an `asm` statement that is being read.
pub(super) struct Asm<'a> {
    start: usize,
    /// The comment that will close it.
    end_marker: &'static [u8],
    /// The depth of braces around it.
    pub depth: usize,
    /// The names that it declares at that depth, where another copy of it could do the same.
    pub names: Vec<(&'a [u8], Option<u32>)>,
}

/// Scans one chunk. `'a` is the text, and `'s` the scan.
pub(super) struct Scanner<'a, 's> {
    pub text: &'a [u8],
    pub start: usize,
    pub position: usize,
    hints: &'s Hints<'s>,
    pub coverage: &'s Coverage,
    pub skipper: Skipper<'s>,
    repeats: Repeats,
    pub context: Context<'a>,
    pub blocks: Blocks,
    pub asm: Option<Asm<'a>>,
    pub has_stray_bytes: bool,
    pub names: Names<'a>,
    pub chunk: Chunk<'a>,
    /// Where the blocks of unknown directives are, whose text is not read.
    pub unread: Vec<Span>,
}

impl<'a, 's> Scanner<'a, 's> {
    /// A scanner that takes `start` to be at module level.
    pub(super) fn new(
        text: &'a [u8],
        start: usize,
        hints: &'s Hints,
        coverage: &'s Coverage,
    ) -> Self {
        let start = if start == 0 && text.starts_with(BOM) { BOM.len() } else { start };
        Scanner {
            text,
            start,
            position: start,
            hints,
            coverage,
            skipper: Skipper::new(coverage),
            repeats: Repeats::new(coverage),
            context: Context::Module,
            blocks: Blocks::default(),
            asm: None,
            has_stray_bytes: false,
            names: Names::default(),
            chunk: Chunk::default(),
            unread: Vec::new(),
        }
    }

    /// Reads the statements that start before `end`.
    pub(super) fn run_until(&mut self, end: usize) {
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

    /// Whether the scanner stands at `offset`, between two module-level statements.
    pub(super) fn is_at_module_level(&self, offset: usize) -> bool {
        self.position == offset && self.context == Context::Module
    }

    /// The chunk, and the names declared in it.
    pub(super) fn finish(mut self) -> (Chunk<'a>, Names<'a>) {
        while self.context != Context::Module {
            self.close_block(self.text.len());
        }
        self.keep_stray_comments();
        self.chunk.statements.sort_by_key(|statement| statement.text.as_ptr());
        self.chunk.declarations.sort_by_key(|declaration| declaration.scope.start);
        (self.chunk, self.names)
    }

    /// Reads one statement or brace, and returns the text after it.
    fn step(&mut self, input: &'a [u8]) -> &'a [u8] {
        let (place, content) = match self.context {
            Context::Module => (Place::Module, None),
            Context::Section { .. } => (Place::Section, Some(Content::Rows)),
            _ => (Place::Body, self.asm.is_none().then_some(Content::Code)),
        };
        let skipped =
            content.map(|content| self.skipper.skip(self.text, content, self.offset(input)));
        let input = match skipped {
            Some(at) => skip_space_in_line(&self.text[at..]),
            None => {
                fetch_ahead(input);
                token::skip_space(input)
            }
        };
        let rest = match input {
            [] => input,
            [b'\n' | b';', rest @ ..] => return rest,
            [b'{', rest @ ..] => {
                self.open_block(self.offset(input), Context::Function);
                self.comment_after_brace(rest)
            }
            [b'}', rest @ ..] => {
                self.close_block(self.offset(rest));
                if self.context == Context::Module { rest } else { self.comment_after_brace(rest) }
            }
            [b'.', ..] if content == Some(Content::Code) => self.unless_repeated(input),
            _ => self.statement(place, input).0,
        };
        if self.chunk.too_deep.is_some() { &input[input.len()..] } else { rest }
    }

    /// The vector pass can start only on a new line, so the rest of this one is passed here.
    #[inline]
    fn comment_after_brace(&mut self, input: &'a [u8]) -> &'a [u8] {
        let mut rest = skip_space_in_line(input);
        if let Ok((after, comment)) = token::comment(rest) {
            self.comment(comment);
            rest = after;
        }
        rest.strip_prefix(b"\n").unwrap_or(rest)
    }

    fn unless_repeated(&mut self, input: &'a [u8]) -> &'a [u8] {
        let rest = self.repeats.skip(input);
        if rest.len() < input.len() {
            return rest;
        }
        let (rest, is_recorded) = self.statement(Place::Body, input);
        if !is_recorded {
            self.repeats.insert(input, input.len() - rest.len());
        }
        rest
    }

    /// Reads a statement. Says too whether reading the same text again would record anything new.
    #[inline(always)]
    fn statement(&mut self, place: Place, input: &'a [u8]) -> (&'a [u8], bool) {
        match grammar::form(place, input) {
            Ok((rest, ref mut form)) if rest.len() < input.len() => {
                (rest, self.record(token::before(input, rest), form))
            }
            _ => (&input[1..], false),
        }
    }

    /// Returns false only where a second copy of the statement would add nothing.
    #[inline(always)]
    fn record(&mut self, text: &'a [u8], form: &mut Form<'a>) -> bool {
        let span = self.span(text);
        let (mut is_recorded, mut is_kept) = (true, false);
        match *form {
            Form::Variables(ref variables) => is_recorded = self.variables(span, variables),
            Form::Function(ref function) => self.function(span, function),
            Form::CallPrototype(ref parameters) => self.call_prototype(span, parameters),
            Form::Label(name) => match &mut self.context {
                Context::Module => is_kept = true,
                Context::Section { first_label, .. } => {
                    first_label.get_or_insert(name);
                    self.declare_local(span, name, None, Local::SectionLabel);
                }
                _ => drop(self.declare_local(span, name, None, Local::Label)),
            },
            Form::Instruction(text) => {
                is_kept =
                    self.hints.opcodes.iter().any(|opcode| text.starts_with(opcode.as_bytes()));
                self.add_instruction(text);
            }
            Form::Guard(predicate) => self.add_if_needed(SiteKind::Guard, predicate),
            Form::CallTargets(operands) => self.add_site(SiteKind::Functions, operands),
            Form::BranchTargets(operands) => self.add_site(SiteKind::Labels, operands),
            Form::FunctionName(label) if is_generated_label(label) => {
                self.add_if_needed(SiteKind::FunctionName, label)
            }
            Form::FunctionName(label) => self.add_site(SiteKind::FunctionName, label),
            Form::Row(row) => self.add_row(row),
            Form::Alias(operands) => {
                is_kept = true;
                self.add_site(SiteKind::Functions, operands);
            }
            Form::Dwarf(row) => {
                is_kept = true;
                row.into_iter().for_each(|row| self.add_row(row));
            }
            Form::Unknown { operands, .. } => {
                is_kept = self.context == Context::Module;
                self.add_site(SiteKind::Unknown, operands);
                if is_kept {
                    self.unread.push(Span { start: self.span(operands).end, ..span });
                }
            }
            Form::Location if self.coverage.has_locations => {
                self.chunk
                    .locations
                    .push(self.span(whole_location(&self.text[span.start as usize..])));
            }
            Form::Section { name, first_label } => {
                self.open_block(span.start as usize, Context::Section { name, first_label });
            }
            Form::Comment => self.comment(text),
            Form::Version(..)
            | Form::Target(_)
            | Form::AddressSize(_)
            | Form::File { .. }
            | Form::HostDirective(_) => is_kept = true,
            Form::Location | Form::InlineAsm(_) | Form::Other => is_recorded = false,
        }
        let is_declaration =
            matches!(form, Form::Variables(_) | Form::Function(_) | Form::CallPrototype(_));
        if is_kept || is_declaration {
            let statement = Statement { text, form: std::mem::replace(form, Form::Other) };
            if is_kept || (self.hints.select)(&statement) {
                self.chunk.statements.push(statement);
                return true;
            }
        }
        is_recorded
    }

    fn comment(&mut self, comment: &'a [u8]) {
        let span = self.span(comment);
        match self.context {
            Context::Module => marker(comment)
                .into_iter()
                .for_each(|(_, name)| self.add_if_needed(SiteKind::Marker, name)),
            Context::Section { .. } => {}
            _ => self.asm_marker(span, comment.trim_ascii_end()),
        }
    }

    /// Opens or closes the text of an `asm` statement, if `comment` is a marker.
    fn asm_marker(&mut self, span: Span, comment: &[u8]) {
        if let Some(Asm { start, names, .. }) = self.asm.take_if(|asm| comment == asm.end_marker) {
            if !names.is_empty() {
                let text = &self.text[start..span.end as usize];
                self.chunk.statements.push(Statement { text, form: Form::InlineAsm(names) });
            }
        } else if let Some(&[_, end_marker]) =
            ASM_MARKERS.iter().find(|[begin, _]| comment == *begin)
        {
            let (start, depth) = (span.start as usize, self.blocks.depth());
            self.asm.get_or_insert(Asm { start, end_marker, depth, names: Vec::new() });
        }
    }

    /// Opens a scope at `start`. At module level, what follows is in `context`.
    pub(super) fn open_block(&mut self, start: usize, context: Context<'a>) {
        if self.blocks.depth() >= MAX_DEPTH {
            self.chunk.too_deep = Some(Span::new(start, start + 1));
        }
        if self.context == Context::Module {
            self.context = context;
        }
        self.blocks.open(start as u32);
    }

    /// Closes the innermost scope at `end`.
    pub(super) fn close_block(&mut self, end: usize) {
        let block = Span::new(self.blocks.start() as usize, end);
        for index in self.blocks.close() {
            self.chunk.declarations[index].scope.end = block.end;
        }
        if self.blocks.depth() > 0 {
            return;
        }
        self.asm = None;
        let text = &self.text[block.range()];
        match std::mem::replace(&mut self.context, Context::Module) {
            Context::Section { name, first_label } => {
                self.chunk
                    .statements
                    .push(Statement { text, form: Form::Section { name, first_label } });
            }
            Context::Kernel | Context::Function => self.chunk.functions.push(block),
            _ => {}
        }
    }

    /// Where `rest`, a tail of the text, starts.
    #[inline]
    fn offset(&self, rest: &[u8]) -> usize {
        self.text.len() - rest.len()
    }

    #[inline]
    pub(super) fn span(&self, part: &[u8]) -> Span {
        Span::of(part, self.text)
    }
}
