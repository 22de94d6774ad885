//! The two calls that most programs need.

use std::borrow::Cow;
use std::fmt;

use ptxfix_lex::{Lines, spelling};

use crate::diagnostic::{Finding, Refusal, Rename, Warning};
use crate::options::Options;
use crate::plan::Plan;

/// A module after its repair.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repaired<'a> {
    /// The text, borrowed if nothing changed.
    pub text: Cow<'a, [u8]>,
    /// What was changed, in the order of the input.
    pub findings: Vec<Finding>,
    /// What a person should know of.
    pub warnings: Vec<Warning>,
}

impl Repaired<'_> {
    /// The module symbols that have a new name.
    pub fn renames(&self) -> impl Iterator<Item = &Rename> {
        self.findings.iter().filter_map(Finding::renamed_symbol)
    }

    /// The same, able to outlive the input.
    pub fn into_owned(self) -> Repaired<'static> {
        Repaired {
            text: self.text.into_owned().into(),
            findings: self.findings,
            warnings: self.warnings,
        }
    }
}

/// Why a module was refused. It shows as one line for each refusal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// In the order of the text. There is at least one.
    pub refusals: Vec<Refusal>,
}

impl Error {
    pub(crate) fn of(text: &[u8], refusal: Refusal) -> Error {
        Error { refusals: vec![refusal.locate(&Lines::uncounted(text))] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.refusals.iter().map(Refusal::to_string).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

impl<'a> Plan<'a> {
    /// Carries the plan out.
    ///
    /// # Errors
    ///
    /// If it has refusals.
    pub fn apply(self) -> Result<Repaired<'a>, Error> {
        let text = self.outcome.map_err(|refusals| Error { refusals })?.apply();
        Ok(Repaired { text, findings: self.findings, warnings: self.warnings })
    }
}

/// Repairs one module.
///
/// # Errors
///
/// If `text` is no PTX module, or if a repair would take a guess.
///
/// ```
/// use ptxfix_rewrite::{Options, RefusalKind, repair};
///
/// let text = b".version 7.0\n.global .u32 64;\n.global .u64 address_or_number = 64;";
/// let refusal = &repair(text, &Options::default()).unwrap_err().refusals[0];
/// assert_eq!(refusal.kind, RefusalKind::Ambiguous);
/// assert_eq!((refusal.position.line, refusal.position.column), (3, 34));
/// ```
pub fn repair<'a>(text: &'a [u8], options: &Options) -> Result<Repaired<'a>, Error> {
    Plan::new(text, options).apply()
}

/// The name that a kernel, or any other linkable symbol, has after [`repair`].
///
/// A private symbol gets the same name, unless that is taken in its module: see
/// [`Repaired::renames`].
///
/// ```
/// use ptxfix_rewrite::{Options, Scheme, new_name};
///
/// let options = Options::default().scheme(Scheme::Openmp);
/// assert_eq!(*new_name(b"geo.run", &options), *b"geo$run");
/// assert_eq!(*new_name(b"plain", &options), *b"plain");
/// ```
pub fn new_name<'a>(name: &'a [u8], options: &Options) -> Cow<'a, [u8]> {
    options.new_name(spelling::unquote(name))
}
