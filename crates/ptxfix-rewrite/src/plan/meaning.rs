//! What one occurrence means, where its spelling alone does not say.

use ptxfix_lex::{
    Inner, InnerSet, Kind, Name, NameId, Occurrence, Outline, Role, Space, Width, spelling,
};

use crate::builtins::Builtin;
use crate::fault::Target;
use crate::made_up::{LABELS, MadeUp, PARAMETERS};
use crate::sections::Sections;

/// The inner names that have an address, and so can stand in debug data.
const ADDRESSABLE: InnerSet = InnerSet::of(&[
    Inner::Label,
    Inner::SectionLabel,
    Inner::Variable,
    Inner::KernelParameter,
    Inner::ImageParameter,
    Inner::FunctionParameter,
]);

pub(super) struct Meaning {
    /// [`Target::Nothing`] for a constant, a built-in, a sink or a section.
    pub target: Target,
    /// What else it could be, and both in words.
    pub doubt: Option<(Target, &'static str)>,
}

impl Meaning {
    fn surely(target: Target) -> Meaning {
        Meaning { target, doubt: None }
    }

    fn either(target: Target, other: Target, meanings: &'static str) -> Meaning {
        Meaning { target, doubt: Some((other, meanings)) }
    }
}

/// What the same spelling is if it is not the declared name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lookalike {
    Number,
    Sink,
    Section,
    Builtin(Builtin),
    /// `%tid.x`
    Selected,
}

pub(super) struct Interpreter<'p> {
    outline: &'p Outline<'p>,
    sections: Sections<'p>,
    has_wide_addresses: bool,
}

impl<'p> Interpreter<'p> {
    pub(super) fn new(outline: &'p Outline<'p>) -> Interpreter<'p> {
        Interpreter {
            outline,
            sections: Sections::of(outline),
            has_wide_addresses: outline.address_size() == 64,
        }
    }

    pub(super) fn meaning(&self, found: &Occurrence, id: NameId) -> Meaning {
        let name = &self.outline.names[id];
        let scoped = found
            .inner
            .map_or(Target::Symbol(id), |inner| Target::Inner(id, InnerSet::of(&[inner])));
        let declared = match found.role {
            Role::Declared | Role::Marker => return Meaning::surely(scoped),
            role if role.is_debug_data() => self.in_debug_data(role, id),
            role => found
                .inner
                .and_then(|inner| self.past_made_up_name(role, id, inner))
                .unwrap_or(Meaning::surely(scoped)),
        };
        // Neither quotes nor a member's number leave room for another reading.
        let is_bare = name.range.is_none() && found.span.range().len() == name.spelling.len();
        match self.lookalike(name).filter(|_| is_bare) {
            Some(lookalike) => {
                self.beside(lookalike, found, name, declared.target).unwrap_or(declared)
            }
            None => declared,
        }
    }

    /// Debug data sees the module symbol and every inner name at once.
    fn in_debug_data(&self, role: Role, id: NameId) -> Meaning {
        let name = &self.outline.names[id];
        if name.symbol.is_none() {
            return Meaning::surely(Target::Inner(id, name.inner));
        }
        let kinds = name.inner.intersection(ADDRESSABLE);
        let (symbol, inner) = (Target::Symbol(id), Target::Inner(id, kinds));
        if kinds.is_empty() {
            return Meaning::surely(symbol);
        }
        let is_label = !kinds.intersection(LABELS).is_empty();
        match (role, MadeUp::of(&name.spelling, &self.outline.names)) {
            (Role::Subtracted | Role::FunctionName, _) if is_label => Meaning::surely(inner),
            // Debug data refers to code by its labels.
            (_, Some(MadeUp::Depot)) if name.is_function() => Meaning::surely(inner),
            (_, Some(MadeUp::DebugLabel)) if is_label => {
                Meaning::either(inner, symbol, "the label or the module symbol")
            }
            _ => Meaning::either(symbol, inner, "the module symbol or the inner name"),
        }
    }

    /// A compiler uses a name that it made up in a few set ways. Any other use of that spelling
    /// came from the source, and means the module symbol, though the inner name hides it.
    fn past_made_up_name(&self, role: Role, id: NameId, inner: Inner) -> Option<Meaning> {
        let name = &self.outline.names[id];
        name.symbol?;
        let made_up = MadeUp::of(&name.spelling, &self.outline.names)
            .filter(|made_up| made_up.kinds().contains(inner))?;
        let parameter_or_symbol = Meaning::either(
            Target::Inner(id, PARAMETERS),
            Target::Symbol(id),
            "the parameter or the module symbol",
        );
        match (made_up, role) {
            (
                MadeUp::Parameter | MadeUp::Result | MadeUp::Slot,
                Role::ParamAddress | Role::CallList,
            )
            | (MadeUp::CodeLabel | MadeUp::DebugLabel, Role::Target)
            | (MadeUp::Depot, Role::FrameBase(_))
            | (
                MadeUp::Scratch,
                Role::Destination | Role::Element | Role::Operand | Role::CallList,
            ) => None,
            (MadeUp::WideScratch, role) if role != Role::Address => None,
            (MadeUp::Parameter, Role::Moved(_) | Role::FrameBase(_) | Role::Operand) => {
                Some(parameter_or_symbol)
            }
            (MadeUp::Parameter, Role::Address) if inner == Inner::ImageParameter => {
                Some(parameter_or_symbol)
            }
            _ => Some(Meaning::surely(Target::Symbol(id))),
        }
    }

    fn lookalike(&self, name: &Name) -> Option<Lookalike> {
        let word = &*name.spelling;
        match (name.initial, word) {
            (b'_', [_]) => Some(Lookalike::Sink),
            (b'%', [base @ .., b'.', b'x' | b'y' | b'z' | b'w']) => {
                Builtin::of(base).map(|_| Lookalike::Selected)
            }
            (b'0'..=b'9' | b'.' | b'+' | b'-', _) if spelling::reads_as_number(word) => {
                Some(Lookalike::Number)
            }
            (b'.', _) => self.sections.contains(word).then_some(Lookalike::Section),
            _ => Builtin::named(name)
                .filter(|&builtin| builtin != Builtin::LocKeyword)
                .map(Lookalike::Builtin),
        }
    }

    /// Weighs the declared name `target` against its lookalike. Returns nothing if it is the name.
    fn beside(
        &self,
        lookalike: Lookalike,
        found: &Occurrence,
        name: &Name,
        target: Target,
    ) -> Option<Meaning> {
        use Lookalike::{Builtin as Is, Number, Section, Selected, Sink};
        let kind = name.symbol.map(|symbol| symbol.kind).filter(|_| found.inner.is_none());
        let is_register =
            found.inner.is_some_and(Inner::is_register) || kind == Some(Kind::Variable(Space::Reg));
        let has_wide_address = self.has_wide_addresses
            && matches!(kind, Some(Kind::Kernel | Kind::Function | Kind::Variable(Space::Global)));
        let not_the_name = Some(Meaning::surely(Target::Nothing));
        let unclear = |meanings| Some(Meaning::either(Target::Nothing, target, meanings));
        let name_or_constant = unclear("the constant or the declared name");

        match (lookalike, found.role) {
            (Section, Role::Data(Width::Bits64)) => {
                Some(Meaning::either(target, Target::Nothing, "the variable or the section"))
            }
            (Section, Role::Data(_)) if !has_wide_address => unclear("the section or the variable"),
            (Section, role) if role.is_debug_data() => not_the_name,
            (Section, _) => None,

            (Sink, Role::Element) if is_register => unclear("the sink or the register"),
            (Sink, Role::Element | Role::Destination) if !is_register => not_the_name,
            (Sink, _) => None,

            // No constant and no special register can stand here.
            (
                _,
                Role::Address
                | Role::ParamAddress
                | Role::Callee
                | Role::Target
                | Role::FunctionName,
            ) => None,
            (_, Role::Destination) if is_register => None,
            // An inner name lawfully hides a special register.
            (Is(builtin), _)
                if !builtin.is_keyword()
                    && found.inner.is_some_and(|inner| inner != Inner::Label) =>
            {
                None
            }
            (Selected, role) if role.is_debug_data() => None,
            (
                Selected,
                Role::Initializer(_)
                | Role::Wrapped
                | Role::Converted(_)
                | Role::Moved(Width::Bits64),
            ) if !is_register => None,

            (Number, Role::Data(Width::Bits64)) => name_or_constant,
            (Number, Role::Data(Width::Bits32)) if !has_wide_address => name_or_constant,

            (Is(_), role) if role.is_debug_data() => None,
            _ if is_register => name_or_constant,
            (_, Role::CallList) if found.inner.is_some_and(|inner| inner != Inner::Label) => {
                name_or_constant
            }
            _ if found.inner == Some(Inner::Label) => not_the_name,
            (
                Number,
                Role::Moved(_)
                | Role::FrameBase(_)
                | Role::Converted(_)
                | Role::Initializer(_)
                | Role::Wrapped,
            ) => name_or_constant,

            (Is(_), Role::Wrapped) => None,
            (Is(Builtin::A7 | Builtin::Register32 | Builtin::Register64), Role::Initializer(_)) => {
                None
            }
            (
                Is(builtin),
                Role::Moved(width)
                | Role::FrameBase(width)
                | Role::Converted(width)
                | Role::Initializer(width),
            ) => {
                match (builtin, width) {
                    (Builtin::Register64, Width::Bits64) => {
                        unclear("the special register or the declared name")
                    }
                    (_, Width::Bits64) => None,
                    (_, Width::Other) => not_the_name,
                    _ if has_wide_address => not_the_name,
                    // No compiler prints the built-in `A7`.
                    (Builtin::A7, _) => None,
                    _ => unclear("the built-in or the declared name, whose address can be 32 bits"),
                }
            }
            _ => not_the_name,
        }
    }
}
