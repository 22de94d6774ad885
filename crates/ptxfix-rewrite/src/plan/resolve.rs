//! What one use means, where its spelling alone does not say.

use bstr::ByteSlice;
use ptxfix_lex::syntax::{Space, Width};
use ptxfix_lex::{Kind, Local, Module, Name, NameId, Role, Use, spelling};

use crate::proposal::Target;
use crate::ptx::generated::{Generated, Origin};
use crate::ptx::header;
use crate::ptx::reserved::Builtin;
use crate::ptx::sections::Sections;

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

pub(super) struct Resolver<'p> {
    module: &'p Module<'p>,
    sections: Sections<'p>,
    has_wide_addresses: bool,
}

impl<'p> Resolver<'p> {
    pub(super) fn new(module: &'p Module<'p>) -> Resolver<'p> {
        Resolver {
            module,
            sections: Sections::of(module),
            has_wide_addresses: header::has_64_bit_addresses(module),
        }
    }

    pub(super) fn meaning(&self, found: &Use, id: NameId) -> Meaning {
        let name = &self.module[id];
        let scoped =
            found.local.map_or(Target::Symbol(id), |local| Target::Local(id, local.into()));
        let declared = match found.role {
            Role::Declared | Role::Marker => return Meaning::surely(scoped),
            role if role.is_debug_data() => self.in_debug_data(role, id),
            role => found
                .local
                .and_then(|local| self.past_generated_name(role, id, local))
                .unwrap_or(Meaning::surely(scoped)),
        };
        // Neither quotes nor a member's number leave room for another reading.
        let is_bare = name.range.is_none() && found.span.range().len() == name.spelling.len();
        if is_bare
            && name.punctuation > 0
            && found.role != Role::ParamAddress
            && self.starts_a_list(name)
        {
            return Meaning::either(declared.target, Target::Nothing, "one name or a list");
        }
        match self.lookalike(name).filter(|_| is_bare) {
            Some(lookalike) => {
                self.weigh(lookalike, found, name, declared.target).unwrap_or(declared)
            }
            None => declared,
        }
    }

    /// Debug data sees the module symbol and every local name at once.
    fn in_debug_data(&self, role: Role, id: NameId) -> Meaning {
        let name = &self.module[id];
        if name.symbol.is_none() {
            return Meaning::surely(Target::Local(id, name.locals));
        }
        let addressable = Local::LABELS | Local::VARIABLES | Local::PARAMETERS;
        let kinds = name.locals & addressable;
        let (symbol, local) = (Target::Symbol(id), Target::Local(id, kinds));
        if kinds.is_empty() {
            return Meaning::surely(symbol);
        }
        let is_label = !kinds.is_disjoint(Local::LABELS);
        match (role, Generated::of(&name.spelling, self.module)) {
            (Role::Subtracted | Role::FunctionName, _) if is_label => Meaning::surely(local),
            // Debug data refers to code by its labels.
            (_, Some(Generated::Depot)) if name.is_function() => Meaning::surely(local),
            (_, Some(Generated::DebugLabel)) if is_label => {
                Meaning::either(local, symbol, "the label or the module symbol")
            }
            _ => Meaning::either(symbol, local, "the module symbol or the inner name"),
        }
    }

    /// What a use means that ptxas binds to a generated name, if that hides a module symbol and
    /// the compiler may have meant the symbol.
    fn past_generated_name(&self, role: Role, id: NameId, local: Local) -> Option<Meaning> {
        let name = &self.module[id];
        name.symbol?;
        let generated = Generated::of(&name.spelling, self.module)
            .filter(|generated| generated.kinds().contains(local))?;
        match generated.origin(role, local) {
            Origin::Generated => None,
            Origin::Source => Some(Meaning::surely(Target::Symbol(id))),
            Origin::Either => Some(Meaning::either(
                Target::Local(id, Local::PARAMETERS),
                Target::Symbol(id),
                "the parameter or the module symbol",
            )),
        }
    }

    /// Whether `name` has a comma, and what is before that means something by itself.
    fn starts_a_list(&self, name: &Name) -> bool {
        let first = name.spelling.split_once_str(",").map(|(first, _)| first.trim_ascii_end());
        first.is_some_and(|first| self.module.declares(first) || spelling::reads_as_number(first))
    }

    fn lookalike(&self, name: &Name) -> Option<Lookalike> {
        if let Some(builtin) = Builtin::named(name) {
            return (builtin != Builtin::LocKeyword).then_some(Lookalike::Builtin(builtin));
        }
        match &*name.spelling {
            _ if name.is_word_like => None,
            b"_" => Some(Lookalike::Sink),
            [base @ .., b'.', b'x' | b'y' | b'z' | b'w'] if Builtin::of(base).is_some() => {
                Some(Lookalike::Selected)
            }
            word if spelling::reads_as_number(word) => Some(Lookalike::Number),
            word => self.sections.contains(word).then_some(Lookalike::Section),
        }
    }

    /// Weighs the declared name `target` against its lookalike. Returns nothing if it is the name.
    fn weigh(
        &self,
        lookalike: Lookalike,
        found: &Use,
        name: &Name,
        target: Target,
    ) -> Option<Meaning> {
        use Lookalike::{Builtin as Is, Number, Section, Selected, Sink};
        let kind = name.symbol.map(|symbol| symbol.kind).filter(|_| found.local.is_none());
        let is_register =
            found.local.is_some_and(Local::is_register) || kind == Some(Kind::Variable(Space::Reg));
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
            (Sink, Role::Element | Role::Guard | Role::Destination) if !is_register => not_the_name,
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
            (_, Role::Guard | Role::Destination) if is_register => None,
            // A local name lawfully hides a special register.
            (Is(builtin), _)
                if !builtin.is_keyword()
                    && found.local.is_some_and(|local| local != Local::Label) =>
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
            (_, Role::CallList) if found.local.is_some_and(|local| local != Local::Label) => {
                name_or_constant
            }
            _ if found.local == Some(Local::Label) => not_the_name,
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
