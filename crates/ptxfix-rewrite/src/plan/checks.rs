//! Which rules and requests a plan asks.

use ptxfix_lex::Module;

use super::Named;
use crate::options::Options;
use crate::proposal::Check;
use crate::requests::{SetTarget, SetVersion, StripDebug, Stub};
use crate::rules::{CapturedWithStubs, OddWidthUpTo, Rule};

/// The requests come first, so that their edits count where a rule has one for the same text.
pub(super) fn for_module<'o>(
    module: &Module,
    options: &'o Options,
) -> Vec<Named<Box<dyn Check + 'o>>> {
    let stubs = options.stubs_in(module);
    let target = options.target.as_ref().map(|target| target.0.as_str());
    let (min, max) = (options.min_version.map(|min| min.0), options.max_version.map(|max| max.0));
    let sets_version = target.is_some() || min.is_some() || max.is_some();
    let mut checks: Vec<Named<Box<dyn Check>>> = Vec::new();
    if options.strips_debug {
        checks.push(("strip-debug", Box::new(StripDebug)));
    }
    if let Some(target) = target {
        checks.push(("target", Box::new(SetTarget(target))));
    }
    if sets_version {
        let repairs = options.is_enabled(Rule::VersionTooLow);
        checks
            .push((Rule::VersionTooLow.name(), Box::new(SetVersion { repairs, min, max, target })));
    }
    let has_stubs = !stubs.is_empty();
    checks.push(("stub", Box::new(Stub(stubs))));
    // Some rules have to judge the module as the requests will leave it.
    for rule in options.rules().filter(|&rule| !(rule == Rule::VersionTooLow && sets_version)) {
        let check: Box<dyn Check> = match (rule, max) {
            (Rule::CapturedName, _) if has_stubs => Box::new(CapturedWithStubs),
            (Rule::OddWidth, Some(max)) => Box::new(OddWidthUpTo(max)),
            _ => rule.check(),
        };
        checks.push((rule.name(), check));
    }
    checks
}
