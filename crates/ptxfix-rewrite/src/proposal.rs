//! What a rule is asked, and what it answers. Rules only return data: they hand out no name and
//! change no text.

use ptxfix_lex::syntax::{Form, Linkage, Statement};
use ptxfix_lex::{Declaration, Locals, Module, NameId, Span, Uses};

use crate::diagnostic::Refusal;
use crate::patch::line_ends;

/// A rule's logic. The plan calls these in the order in which they stand here.
pub(crate) trait Check: Sync {
    /// How the instructions start that [`Module::statements`] is to have.
    fn opcodes(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether [`Module::statements`] is to have this declaration. It is asked of every one during
    /// the scan, so it has to be quick. The list also has what other rules have selected.
    fn selects(&self, _statement: &Statement) -> bool {
        false
    }

    /// The faults that statements show.
    fn in_module(&self, _module: &Module) -> Vec<Proposal> {
        Vec::new()
    }

    /// The names that are to change wherever they are declared and used.
    fn renamings(&self, _module: &Module) -> Vec<Renaming> {
        Vec::new()
    }

    /// The faults that only uses show. `uses` has those of all renamed names, and what
    /// [`Module::uses_of`] always reports, less any in text that is `removed`.
    fn in_uses(&self, _module: &Module, _uses: &Uses, _removed: &Removed) -> Vec<Proposal> {
        Vec::new()
    }

    /// What is wrong with a name that this rule changes. It follows the name in a report.
    fn fault_of_name(&self) -> &'static str {
        "has a name that PTX does not allow"
    }
}

/// Which declarations of one spelling need a new name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Renaming {
    pub name: NameId,
    pub symbol: bool,
    pub locals: Locals,
    pub sharing: Sharing,
}

/// How a renamed local name relates to the module symbol of its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sharing {
    /// They get the same new name, so the one hides the other as before.
    Same,
    Apart,
}

/// Some text, and what it becomes. With an empty span, that is inserted.
pub(crate) type Edit = (Span, Vec<u8>);

/// One thing that a rule wants done or said.
pub(crate) enum Proposal {
    Repair(Repair),
    /// A repair in whose text other faults do not count.
    Override(Repair),
    /// Text to remove, all but its line ends, and what is wrong with it. Faults in it do not count.
    Remove(Span, String),
    /// These `uses` of the spelling `old` are to mean `target`.
    Rebind {
        old: Vec<u8>,
        uses: Vec<Span>,
        target: Target,
    },
    /// These local `declarations` and `uses` get one new name, and others of their spelling stay.
    Separate {
        declarations: Vec<Declaration>,
        uses: Vec<Span>,
    },
    Warn(Span, String),
    Refuse(Refusal),
}

impl Proposal {
    pub(crate) fn is_about_name(&self) -> bool {
        matches!(self, Proposal::Rebind { .. } | Proposal::Separate { .. })
    }

    /// The text in which faults do not count.
    pub(crate) fn removed(&self) -> Vec<Span> {
        match self {
            Proposal::Remove(span, _) => vec![*span],
            Proposal::Override(repair) => repair.edits.iter().map(|(span, _)| *span).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is only about text that is `removed`.
    pub(crate) fn is_moot(&self, removed: &Removed) -> bool {
        match self {
            Proposal::Repair(repair) => {
                repair.edits.iter().all(|(span, _)| removed.contains(*span))
            }
            Proposal::Warn(span, _) => removed.contains(*span),
            _ => false,
        }
    }
}

/// A finding with its edits.
pub(crate) struct Repair {
    /// What the finding points at.
    pub span: Span,
    pub problem: String,
    pub repair: String,
    pub edits: Vec<Edit>,
    pub warning: Option<String>,
    /// The option that the report names in place of the rule.
    pub option: Option<&'static str>,
}

impl Repair {
    /// Replaces the text at `span` with `new`.
    pub(crate) fn replace(
        span: Span,
        new: impl Into<String>,
        problem: impl Into<String>,
    ) -> Repair {
        let new = new.into();
        Repair::new(span, problem, format!("becomes `{new}`"), vec![(span, new.into())])
    }

    pub(crate) fn new(
        span: Span,
        problem: impl Into<String>,
        repair: impl Into<String>,
        edits: Vec<Edit>,
    ) -> Repair {
        Repair {
            span,
            problem: problem.into(),
            repair: repair.into(),
            edits,
            warning: None,
            option: None,
        }
    }

    pub(crate) fn with_warning(self, warning: impl Into<String>) -> Repair {
        Repair { warning: Some(warning.into()), ..self }
    }
}

impl From<Repair> for Proposal {
    fn from(repair: Repair) -> Proposal {
        Proposal::Repair(repair)
    }
}

/// The edit that removes the text at `span`, and keeps the numbers of the lines after it.
pub(crate) fn blank(module: &Module, span: Span) -> Edit {
    (span, line_ends(module.text_at(span)))
}

/// The edit that gives a declaration this `linkage`, in place of any that it starts with.
pub(crate) fn set_linkage(module: &Module, statement: &Statement, linkage: Linkage) -> Edit {
    let old = match &statement.form {
        Form::Function(function) => function.linkage,
        other => other.variables().first().map_or(Linkage::Private, |first| first.linkage),
    };
    let (len, gap) = if statement.text[1..].starts_with(old.name().as_bytes()) {
        (1 + old.name().len(), "")
    } else {
        (0, " ")
    };
    (module.span(&statement.text[..len]), format!(".{}{gap}", linkage.name()).into())
}

/// What a use means.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// The module symbol of this name.
    Symbol(NameId),
    /// Its local declarations of these kinds.
    Local(NameId, Locals),
    /// The local name that is declared here, and that no rule renames.
    Declared(Span),
    /// No declaration: a constant, a built-in, or a name of its own.
    Nothing,
}

/// The text that rules remove.
pub(crate) struct Removed(Vec<Span>);

impl Removed {
    pub(crate) fn new(mut spans: Vec<Span>) -> Removed {
        spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        spans.dedup_by(|inner, outer| outer.contains(*inner));
        Removed(spans)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, span: Span) -> bool {
        span.around(&self.0).is_some()
    }
}
