//! From a scanned module to its findings and edits: ask the rules, name things, list the edits.

mod allocator;
mod draft;
mod meaning;
mod renames;

use ptxfix_lex::{Outline, Reading, Workers, is_routine};

use self::draft::Draft;
use self::renames::Renames;
use crate::fault::{Fault, Uses};
use crate::{Finding, Options, Patch, Refusal, Rule, Warning, admit, rules};

/// All that ptxfix has to say about one module. Checking, diffing and fixing are views of it.
///
/// ```
/// use ptxfix_rewrite::{Options, Plan, Serial};
///
/// let plan = Plan::new(b".version 7.0 .global .u32 9lives;", &Options::default(), &Serial);
/// assert_eq!(plan.findings[0].label(), "illegal-name");
///
/// let patch = plan.outcome.unwrap();
/// assert_eq!(patch.pieces().collect::<Vec<_>>().concat(), b".version 7.0 .global .u32 _$$9lives;");
/// ```
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    /// What there is to repair, in the order of the text.
    pub findings: Vec<Finding>,
    /// What a person should know of, in the order of the text.
    pub warnings: Vec<Warning>,
    /// The edits, or else the reasons, at least one, why there can be none.
    pub outcome: Result<Patch<'a>, Vec<Refusal>>,
}

impl<'a> Plan<'a> {
    /// Plans the repair of `text`.
    pub fn new(text: &'a [u8], options: &Options, workers: &impl Workers) -> Plan<'a> {
        Plan::with_reading(text, options, Reading::Skim, workers)
    }

    /// The same with a choice of how to read, which changes the speed and nothing else.
    pub fn with_reading(
        text: &'a [u8],
        options: &Options,
        reading: Reading,
        workers: &impl Workers,
    ) -> Plan<'a> {
        match try_plan(text, options, reading, workers) {
            Ok(plan) => plan,
            Err(Stop::Refused(refusal)) => {
                Plan { findings: Vec::new(), warnings: Vec::new(), outcome: Err(vec![refusal]) }
            }
            Err(Stop::SkimmedTooMuch) => Plan::with_reading(text, options, Reading::Full, workers),
        }
    }
}

enum Stop {
    Refused(Refusal),
    /// A name that matters looks like those that the skim passes over.
    SkimmedTooMuch,
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refused(refusal)
    }
}

fn try_plan<'a>(
    text: &'a [u8],
    options: &Options,
    reading: Reading,
    workers: &impl Workers,
) -> Result<Plan<'a>, Stop> {
    let is_unknown = |name: &[u8]| reading == Reading::Skim && is_routine(name);
    admit::text(text)?;
    let outline = Outline::scan(text, reading, workers);
    admit::outline(&outline)?;
    if outline.names.iter().any(|(_, name)| is_unknown(&name.spelling)) {
        return Err(Stop::SkimmedTooMuch);
    }

    let mut faults = ask_rules(options, |rule| rules::check(rule).in_outline(&outline));
    let mut renames = Renames::requested(&outline, options, &faults);
    let watched = options.rules.iter().flat_map(|&rule| rules::check(rule).watched(&outline));
    let blanked = faults.iter().filter_map(|(_, fault)| match fault {
        Fault::Blank { span, .. } => Some(*span),
        _ => None,
    });
    let uses =
        Uses::new(outline.search(renames.names().chain(watched), workers), blanked.collect());
    faults.extend(ask_rules(options, |rule| rules::check(rule).in_uses(&outline, &uses)));

    let mut allocator = allocator::Allocator::new(&outline, options, &uses);
    renames.allocate(&outline, options, &mut allocator, workers);
    let mut draft = Draft::new(&outline, &renames);
    for (rule, fault) in faults {
        draft.add_fault(rule, fault, &mut allocator);
    }
    if allocator.has_tried_routine_name() && reading == Reading::Skim {
        return Err(Stop::SkimmedTooMuch);
    }
    draft.add_renames(uses, workers);
    Ok(draft.finish())
}

fn ask_rules(options: &Options, ask: impl Fn(Rule) -> Vec<Fault>) -> Vec<(Rule, Fault)> {
    options
        .rules
        .iter()
        .flat_map(|&rule| ask(rule).into_iter().map(move |fault| (rule, fault)))
        .collect()
}
