//! Enters declared names in the table, each with its kind and its scope.

use super::fast::Entry;
use super::scanner::{Context, Scanner};
use crate::index::{Declaration, Kind, Local, Name, Symbol};
use crate::span::Span;
use crate::spelling;
use crate::syntax::{Function, Linkage, Space, Variable, Width};

impl<'a> Scanner<'a, '_> {
    /// Says whether any of `variables` got an entry or has a site.
    #[inline]
    pub(super) fn variables(&mut self, statement: Span, variables: &[Variable<'a>]) -> bool {
        let mut is_recorded = false;
        for variable in variables {
            let &Variable { linkage, space, name, range, .. } = variable;
            if self.context == Context::Module || linkage != Linkage::Private {
                let kind = Kind::Variable(if variable.is_image() { Space::Tex } else { space });
                let is_defined = linkage != Linkage::Extern && !variable.is_unsized();
                self.declare_symbol(statement, name, range, Symbol { kind, linkage, is_defined });
                is_recorded = true;
            } else {
                is_recorded |= self.declare_local(statement, name, range, self.in_body(variable));
            }
            if let Some(initializer) = variable.initializer {
                self.add_initializer(Width::of(variable.element_type), initializer);
                is_recorded = true;
            }
        }
        is_recorded
    }

    fn in_body(&self, variable: &Variable) -> Local {
        match (variable.space, self.context) {
            (Space::Reg, _) if variable.element_type == b".b128" => Local::WideRegister,
            (Space::Reg, Context::Kernel) => Local::KernelRegister,
            (Space::Reg, _) => Local::FunctionRegister,
            (Space::Param, Context::Kernel) => Local::KernelSlot,
            (Space::Param, _) => Local::FunctionSlot,
            (Space::Local, _) => Local::StackVariable,
            _ => Local::Variable,
        }
    }

    /// The parameters share the scope of the body, so that opens with the header.
    pub(super) fn function(&mut self, header: Span, function: &Function<'a>) {
        let &Function { linkage, is_kernel, name, has_body, .. } = function;
        let (context, kind) = if is_kernel {
            (Context::Kernel, Kind::Kernel)
        } else {
            (Context::Function, Kind::Function)
        };
        let local = |parameter: &Variable| match parameter.space {
            _ if !has_body => Local::PrototypeParameter,
            Space::Reg => Local::FunctionRegister,
            _ if !is_kernel => Local::FunctionParameter,
            _ if parameter.is_image() => Local::ImageParameter,
            _ => Local::KernelParameter,
        };
        self.open_block(header.start as usize, if has_body { context } else { Context::Prototype });
        let results =
            function.parameters.partition_point(|found| found.name.as_ptr() < name.as_ptr());
        let (results, parameters) = function.parameters.split_at(results);
        for result in results {
            self.declare_local(header, result.name, result.range, local(result));
        }
        self.declare_symbol(header, name, None, Symbol { kind, linkage, is_defined: has_body });
        for parameter in parameters {
            self.declare_local(header, parameter.name, parameter.range, local(parameter));
        }
        if !has_body {
            self.close_block(header.end as usize);
        }
    }

    pub(super) fn call_prototype(&mut self, statement: Span, parameters: &[Variable<'a>]) {
        self.open_block(statement.start as usize, Context::Prototype);
        for parameter in parameters.iter().filter(|parameter| parameter.name != b"_") {
            self.declare_local(
                statement,
                parameter.name,
                parameter.range,
                Local::PrototypeParameter,
            );
        }
        self.close_block(statement.end as usize);
    }

    fn declare_symbol(
        &mut self,
        statement: Span,
        word: &'a [u8],
        range: Option<u32>,
        symbol: Symbol,
    ) {
        if !word.is_empty() {
            let mut name = Name::new(word, self.is_legal(word), range);
            name.symbol = Some(symbol);
            self.enter(statement, word, name, None);
        }
    }

    /// Says whether the name got an entry.
    #[inline]
    pub(super) fn declare_local(
        &mut self,
        statement: Span,
        word: &'a [u8],
        range: Option<u32>,
        local: Local,
    ) -> bool {
        if word.is_empty() {
            return false;
        }
        if let Some(asm) = &mut self.asm
            && asm.depth == self.blocks.depth()
        {
            asm.names.push((word, range));
        }
        let is_legal = self.is_legal(word);
        match self.coverage.entry(word, is_legal, range.is_some(), local) {
            Entry::Omitted => return false,
            Entry::Deferred(hash) => {
                self.chunk.deferred.push(hash);
                return false;
            }
            Entry::Full => {}
        }
        let mut name = Name::new(word, is_legal, range);
        name.locals.insert(local);
        self.blocks.add(self.chunk.declarations.len());
        self.enter(statement, word, name, Some(local));
        true
    }

    #[inline]
    fn is_legal(&self, word: &[u8]) -> bool {
        spelling::is_legal_in(&self.text[self.span(word).start as usize..], word.len())
    }

    fn enter(&mut self, statement: Span, word: &[u8], name: Name<'a>, local: Option<Local>) {
        let span = self.span(word);
        // Only a label is visible above its declaration. The end is set when the block closes.
        let from = if local == Some(Local::Label) { self.blocks.start() } else { span.start };
        self.chunk.declarations.push(Declaration {
            span,
            scope: Span { start: from, end: from },
            range: name.range,
            local,
            statement: statement.start,
            name: self.names.insert(name),
        });
    }
}
