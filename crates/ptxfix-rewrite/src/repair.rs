//! The two calls that most programs need.

use std::borrow::Cow;

use ptxfix_lex::{Serial, spelling};

use crate::{Finding, Options, Plan, Refusal, Rename, Rule, Warning, builtins};

/// A module after its repair.
#[derive(Clone, Debug)]
pub struct Repaired<'a> {
    /// The text, borrowed if nothing changed.
    pub text: Cow<'a, [u8]>,
    /// What was changed, in the order of the input.
    pub findings: Vec<Finding<'a>>,
    /// What a person should know of.
    pub warnings: Vec<Warning>,
}

impl<'a> Repaired<'a> {
    /// The module symbols that have a new name.
    pub fn renames(&self) -> impl Iterator<Item = &Rename<'a>> {
        self.findings.iter().filter_map(Finding::renamed_symbol).map(|(rename, _)| rename)
    }
}

/// Why [`repair`] gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {}; {}", refusal.reason, refusal.reason.help())]
pub struct Error {
    /// The line of the first refusal, counted from 1.
    pub line: usize,
    /// That refusal.
    pub refusal: Refusal,
}

/// Repairs one module on the calling thread.
///
/// # Errors
///
/// If `text` is no PTX module, or if a repair would take a guess.
///
/// ```
/// use ptxfix_rewrite::{Options, Reason, repair};
///
/// let text = b".version 7.0\n.global .u32 64;\n.global .u64 address_or_number = 64;";
/// let error = repair(text, &Options::default()).unwrap_err();
/// assert_eq!(error.line, 3);
/// assert!(matches!(error.refusal.reason, Reason::Ambiguous { .. }));
/// ```
pub fn repair<'a>(text: &'a [u8], options: &Options) -> Result<Repaired<'a>, Error> {
    let plan = Plan::new(text, options, &Serial);
    match plan.outcome {
        Ok(patch) => {
            Ok(Repaired { text: patch.apply(), findings: plan.findings, warnings: plan.warnings })
        }
        Err(mut refusals) => {
            let refusal = refusals.swap_remove(0);
            Err(Error { line: plan.lines.line(refusal.span.start), refusal })
        }
    }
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
/// assert_eq!(*new_name(b"sound", &options), *b"sound");
/// ```
pub fn new_name<'a>(name: &'a [u8], options: &Options) -> Cow<'a, [u8]> {
    let name = spelling::unquote(name);
    if let Some(chosen) = options.chosen_name(&name) {
        return Cow::Owned(chosen.into());
    }
    let rule = if builtins::is_reserved(&name) { Rule::ReservedName } else { Rule::IllegalName };
    if builtins::is_sound(&name) || !options.is_enabled(rule) {
        return name;
    }
    Cow::Owned(options.scheme.spell(&name).into_bytes())
}
