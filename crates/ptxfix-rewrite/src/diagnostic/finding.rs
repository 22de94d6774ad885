use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use ptxfix_lex::syntax::{Linkage, Space};
use ptxfix_lex::{Local, Symbol};

use super::printable::Printable;

/// One change to a module. All the places of one name make one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The name of the [`Rule`](crate::Rule) that found it, or of the option that asks for it.
    pub rule: &'static str,
    /// Its first place in the input.
    pub span: Range<usize>,
    pub(crate) change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// With what is wrong with the name: "has a name that PTX does not allow".
    Rename(Rename, &'static str),
    Text {
        problem: String,
        repair: String,
    },
}

/// A name and its new spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rename {
    /// The name in the input, without quotes. It need not be UTF-8.
    pub old: Box<[u8]>,
    /// The name in the output.
    pub new: Arc<str>,
    /// What it names.
    pub kind: Kind,
    /// The linkage of a module symbol. A name inside a function has none.
    pub linkage: Option<Linkage>,
    /// Whether host code can look it up: a kernel, or a `.global` or `.const` variable.
    pub is_host_addressable: bool,
    /// How often it is used, not counting declarations and comments.
    pub uses: usize,
}

impl Rename {
    pub(crate) fn of_symbol(old: &[u8], new: Arc<str>, symbol: Symbol, uses: usize) -> Rename {
        use ptxfix_lex::Kind::{Kernel, Variable};
        Rename {
            kind: Kind::of_symbol(symbol),
            linkage: Some(symbol.linkage),
            is_host_addressable: matches!(
                symbol.kind,
                Kernel | Variable(Space::Global | Space::Const | Space::Tex)
            ),
            ..Rename::of_local(old, new, None, uses)
        }
    }

    /// With no `local`, it is a reference that nothing declares.
    pub(crate) fn of_local(old: &[u8], new: Arc<str>, local: Option<Local>, uses: usize) -> Rename {
        let kind = match local {
            None => Kind::Reference,
            Some(local) if Local::LABELS.contains(local) => Kind::Label,
            Some(local) if Local::VARIABLES.contains(local) => Kind::Variable,
            Some(local) if local.is_register() => Kind::Register,
            Some(_) => Kind::Parameter,
        };
        Rename { old: old.into(), new, kind, linkage: None, is_host_addressable: false, uses }
    }

    /// Whether other modules can refer to it.
    pub fn is_linkable(&self) -> bool {
        self.kind == Kind::Kernel || self.linkage.is_some_and(|linkage| linkage != Linkage::Private)
    }
}

/// What a name names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// `.entry`
    Kernel,
    /// `.func`
    Function,
    /// A variable, texture, sampler or surface.
    Variable,
    /// `.param`
    Parameter,
    /// `.reg`
    Register,
    /// `L:`
    Label,
    /// Nothing: the name is used, but never declared.
    Reference,
}

impl Kind {
    pub(crate) fn of_symbol(symbol: Symbol) -> Kind {
        match symbol.kind {
            ptxfix_lex::Kind::Kernel => Kind::Kernel,
            ptxfix_lex::Kind::Function => Kind::Function,
            ptxfix_lex::Kind::Variable(Space::Reg) => Kind::Register,
            ptxfix_lex::Kind::Variable(_) => Kind::Variable,
        }
    }

    /// The kind in one word, as maps and reports have it.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Kernel => "kernel",
            Kind::Function => "function",
            Kind::Variable => "variable",
            Kind::Parameter => "parameter",
            Kind::Register => "register",
            Kind::Label => "label",
            Kind::Reference => "reference",
        }
    }
}

impl Finding {
    /// The old and the new name, if the finding is about a name.
    pub fn rename(&self) -> Option<&Rename> {
        match &self.change {
            Change::Rename(rename, _) => Some(rename),
            Change::Text { .. } => None,
        }
    }

    /// The same, if that name is a module symbol's.
    pub fn renamed_symbol(&self) -> Option<&Rename> {
        self.rename().filter(|rename| rename.linkage.is_some())
    }

    /// Says what is wrong: "visible kernel `a.b` has a name that PTX does not allow".
    pub fn problem(&self) -> impl fmt::Display {
        fmt::from_fn(|formatter| match &self.change {
            Change::Text { problem, .. } => formatter.write_str(problem),
            Change::Rename(Rename { old, kind, linkage, .. }, fault) => {
                if let Some(linkage) = linkage {
                    write!(formatter, "{} ", linkage.name())?;
                }
                write!(formatter, "{} `{}` {fault}", kind.name(), Printable(old))
            }
        })
    }

    /// Says what is done: "becomes `a_$_b`, with 2 uses".
    pub fn repair(&self) -> impl fmt::Display {
        fmt::from_fn(|formatter| match &self.change {
            Change::Text { repair, .. } => formatter.write_str(repair),
            Change::Rename(Rename { new, uses, .. }, _) => {
                write!(formatter, "becomes `{new}`, with {}", plural(*uses, "use"))
            }
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.problem(), self.repair())
    }
}

/// "1 use", "2 uses"
pub(crate) fn plural(count: usize, noun: &str) -> impl fmt::Display {
    fmt::from_fn(move |formatter| {
        write!(formatter, "{count} {noun}{}", if count == 1 { "" } else { "s" })
    })
}
