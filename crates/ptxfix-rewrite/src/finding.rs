use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use ptxfix_lex::{Inner, Kind, Linkage, Space, Symbol};

use crate::{Printable, Rule};

/// One fault and its repair. All the places of one name make one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<'a> {
    /// The rule that found it, or none for a sound name given to [`Options::rename`](crate::Options::rename).
    pub rule: Option<Rule>,
    /// Its first place in the input.
    pub span: Range<usize>,
    /// What the repair does.
    pub change: Change<'a>,
}

/// What a repair does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change<'a> {
    /// A name is spelled anew.
    Rename(Rename<'a>),
    /// Other text is changed.
    Text {
        /// What is wrong with it.
        problem: String,
        /// What is done about that.
        repair: String,
    },
}

/// A name and its new spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename<'a> {
    /// The name in the input, without quotes. It need not be UTF-8.
    pub old: Cow<'a, [u8]>,
    /// The name in the output.
    pub new: Arc<str>,
    /// What it names.
    pub subject: Subject,
    /// How often it is used, not counting declarations and comments.
    pub uses: usize,
}

/// What a renamed name names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A module symbol.
    Symbol(Symbol),
    /// Something inside a function or a section.
    Inner(Inner),
    /// Nothing: the name was used, but never declared.
    Reference,
}

impl Subject {
    /// The kind in one word, as maps and reports have it.
    pub fn kind(self) -> &'static str {
        match self {
            Subject::Symbol(symbol) => match symbol.kind {
                Kind::Kernel => "kernel",
                Kind::Function => "function",
                Kind::Variable(Space::Reg) => "register",
                Kind::Variable(_) => "variable",
            },
            Subject::Inner(Inner::Label | Inner::SectionLabel) => "label",
            Subject::Inner(Inner::Register | Inner::WideRegister) => "register",
            Subject::Inner(Inner::Variable) => "variable",
            Subject::Inner(_) => "parameter",
            Subject::Reference => "reference",
        }
    }

    /// The linkage of a module symbol in one word.
    pub fn linkage(self) -> Option<&'static str> {
        let Subject::Symbol(symbol) = self else { return None };
        Some(match symbol.linkage {
            Linkage::Private => "private",
            Linkage::Extern => "extern",
            Linkage::Visible => "visible",
            Linkage::Weak => "weak",
            Linkage::Common => "common",
        })
    }
}

impl<'a> Finding<'a> {
    /// The rule's name, or `rename`.
    pub fn label(&self) -> &'static str {
        self.rule.map_or("rename", Rule::name)
    }

    /// The rename, if this finding renames a module symbol.
    pub fn renamed_symbol(&self) -> Option<(&Rename<'a>, Symbol)> {
        match &self.change {
            Change::Rename(rename @ Rename { subject: Subject::Symbol(symbol), .. }) => {
                Some((rename, *symbol))
            }
            _ => None,
        }
    }

    /// Says what is wrong: "visible kernel `a.b` has a name that PTX does not allow".
    pub fn problem(&self) -> impl fmt::Display {
        fmt::from_fn(|formatter| match &self.change {
            Change::Text { problem, .. } => formatter.write_str(problem),
            Change::Rename(Rename { old, subject, .. }) => {
                if let Some(linkage) = subject.linkage() {
                    write!(formatter, "{linkage} ")?;
                }
                let fault = match self.rule {
                    None => "is to be renamed",
                    Some(Rule::ReservedName) => "has a name that ptxas reserves",
                    Some(Rule::CapturedName) => "has the name of a module symbol",
                    Some(_) if *subject == Subject::Reference => {
                        "is not spelled as any declaration is"
                    }
                    Some(_) => "has a name that PTX does not allow",
                };
                write!(formatter, "{} `{}` {fault}", subject.kind(), Printable(old))
            }
        })
    }

    /// Says what is done: "becomes `a_$_b`, with 2 uses".
    pub fn repair(&self) -> impl fmt::Display {
        fmt::from_fn(|formatter| match &self.change {
            Change::Text { repair, .. } => formatter.write_str(repair),
            Change::Rename(Rename { new, uses, .. }) => {
                write!(
                    formatter,
                    "becomes `{new}`, with {uses} use{}",
                    if *uses == 1 { "" } else { "s" }
                )
            }
        })
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.problem(), self.repair())
    }
}
