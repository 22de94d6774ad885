//! What a name can be declared as.

use enumset::{EnumSet, EnumSetType, enum_set};

use crate::syntax::{Linkage, Space};

/// A name that the whole module sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What it names.
    pub kind: Kind,
    /// Who else sees it.
    pub linkage: Linkage,
    /// Whether this module has its body or its storage, or makes it an alias.
    pub is_defined: bool,
}

impl Symbol {
    /// Whether other modules can refer to it, or have to define it.
    pub fn is_linkable(self) -> bool {
        self.kind == Kind::Kernel || self.linkage != Linkage::Private || !self.is_defined
    }

    /// Whether it is a function or a kernel.
    pub fn is_function(self) -> bool {
        matches!(self.kind, Kind::Kernel | Kind::Function)
    }

    /// What two declarations of one symbol come to. Any linkage says more than `.extern` or none.
    pub(crate) fn with(self, later: Symbol) -> Symbol {
        let says_more = self.linkage <= Linkage::Extern && later.linkage > Linkage::Extern;
        let is_defined = self.is_defined || later.is_defined;
        Symbol { is_defined, ..if says_more { later } else { self } }
    }
}

/// What a module symbol names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `.entry`
    Kernel,
    /// `.func`
    Function,
    /// A variable. Textures, samplers and surfaces count as [`Space::Tex`].
    Variable(Space),
}

/// What a local name, one inside a function or a section, names.
#[derive(Debug, EnumSetType)]
pub enum Local {
    /// `L:` in a body.
    Label,
    /// `L:` in a section.
    SectionLabel,
    /// `.reg` in an `.entry`.
    KernelRegister,
    /// `.reg` in the header or the body of a `.func`.
    FunctionRegister,
    /// `.reg .b128` in any body, which can hold no address.
    WideRegister,
    /// `.shared`, `.global` or `.const` in a body.
    Variable,
    /// `.local` in a body.
    StackVariable,
    /// `.param` in the header of an `.entry`.
    KernelParameter,
    /// The same of a texture, a sampler or a surface, which is used without `ld.param`.
    ImageParameter,
    /// `.param` in the body of an `.entry`: a call's argument or result.
    KernelSlot,
    /// `.param` in the header of a `.func`.
    FunctionParameter,
    /// `.param` in the body of a `.func`.
    FunctionSlot,
    /// A parameter of a function without a body, or of a `.callprototype`.
    PrototypeParameter,
}

/// A set of [`Local`] kinds.
pub type Locals = EnumSet<Local>;

impl Local {
    /// The labels of bodies and sections.
    pub const LABELS: Locals = enum_set!(Local::Label | Local::SectionLabel);
    /// All that a body sees as a `.reg`.
    pub const REGISTERS: Locals =
        enum_set!(Local::KernelRegister | Local::FunctionRegister | Local::WideRegister);
    /// The variables of bodies.
    pub const VARIABLES: Locals = enum_set!(Local::Variable | Local::StackVariable);
    /// The `.param`s in the header of a function that has a body.
    pub const PARAMETERS: Locals =
        enum_set!(Local::KernelParameter | Local::ImageParameter | Local::FunctionParameter);
    /// The `.param`s in a body.
    pub const SLOTS: Locals = enum_set!(Local::KernelSlot | Local::FunctionSlot);

    /// Whether it is declared with `.reg`.
    pub fn is_register(self) -> bool {
        Local::REGISTERS.contains(self)
    }
}
