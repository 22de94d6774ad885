use std::fmt;
use std::ops::Range;

use ptxfix_rewrite::{Finding, Plan, Printable, Refusal, RefusalKind, Rename, Warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// Something that ptxfix can repair.
    Finding,
    Warning,
    /// Something that keeps a file from being repaired.
    Error,
}

impl Level {
    pub(super) fn name(self) -> &'static str {
        match self {
            Level::Finding => "finding",
            Level::Warning => "warning",
            Level::Error => "error",
        }
    }
}

/// One thing to say about a file.
#[derive(Clone, Debug)]
pub(crate) enum Diagnostic<'d> {
    Finding(&'d Finding),
    Warning(&'d Warning),
    Refusal(&'d Refusal),
    /// What the programs find themselves, such as a file that cannot be read.
    Other {
        level: Level,
        span: Option<Range<usize>>,
        message: String,
        help: Option<String>,
    },
}

impl<'d> Diagnostic<'d> {
    /// What `plan` has to say beside its findings.
    pub(crate) fn refusals_and_warnings(plan: &'d Plan) -> impl Iterator<Item = Diagnostic<'d>> {
        let refusals = plan.outcome.as_ref().err().into_iter().flatten().map(Diagnostic::Refusal);
        refusals.chain(plan.warnings.iter().map(Diagnostic::Warning))
    }

    /// A message about the file as a whole.
    pub(crate) fn about_file(level: Level, message: impl fmt::Display) -> Diagnostic<'d> {
        Diagnostic::Other {
            level,
            span: None,
            message: Printable(format!("{message:#}").as_bytes()).to_string(),
            help: None,
        }
    }

    pub(super) fn level(&self) -> Level {
        match self {
            Diagnostic::Finding(_) => Level::Finding,
            Diagnostic::Warning(_) => Level::Warning,
            Diagnostic::Refusal(_) => Level::Error,
            Diagnostic::Other { level, .. } => *level,
        }
    }

    pub(super) fn rule(&self) -> Option<&'static str> {
        match self {
            Diagnostic::Finding(finding) => Some(finding.rule),
            Diagnostic::Warning(warning) => warning.rule,
            _ => None,
        }
    }

    pub(super) fn span(&self) -> Option<Range<usize>> {
        match self {
            Diagnostic::Refusal(Refusal { kind: RefusalKind::NotPtx, .. }) => None,
            Diagnostic::Finding(Finding { span, .. })
            | Diagnostic::Warning(Warning { span, .. })
            | Diagnostic::Refusal(Refusal { span, .. }) => Some(span.clone()),
            Diagnostic::Other { span, .. } => span.clone(),
        }
    }

    pub(super) fn rename(&self) -> Option<&Rename> {
        match self {
            Diagnostic::Finding(finding) => finding.rename(),
            _ => None,
        }
    }

    /// What is wrong.
    pub(super) fn title(&self) -> impl fmt::Display {
        fmt::from_fn(move |formatter| match self {
            Diagnostic::Finding(finding) => write!(formatter, "{}", finding.problem()),
            Diagnostic::Warning(warning) => formatter.write_str(&warning.concern),
            Diagnostic::Refusal(refusal) => formatter.write_str(&refusal.message),
            Diagnostic::Other { message, .. } => formatter.write_str(message),
        })
    }

    /// What the user can do about it.
    pub(super) fn help(&self) -> Option<String> {
        match self {
            Diagnostic::Refusal(refusal) => Some(refusal.help.clone()),
            Diagnostic::Other { help, .. } => help.clone(),
            _ => None,
        }
    }
}

/// All of it on one line.
impl fmt::Display for Diagnostic<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.help()) {
            (Diagnostic::Finding(finding), _) => finding.fmt(formatter),
            (_, Some(help)) => write!(formatter, "{}; {help}", self.title()),
            _ => self.title().fmt(formatter),
        }
    }
}
