//! From a scanned module to its findings and edits: ask the rules, name things, list the edits.

mod allocator;
mod draft;
mod meaning;
mod renames;
mod spread;

use foldhash::HashSet;
use ptxfix_lex::{Key, Lines, NameId, Outline, Reading, Workers};

use self::allocator::{Given, Taken};
use self::draft::Draft;
use self::renames::Renames;
use crate::fault::{Fault, Uses};
use crate::{Finding, Options, Patch, Reason, Refusal, Rule, Warning, admit, builtins, rules};

/// All that ptxfix has to say about one module. Checking, diffing and fixing are views of it.
///
/// ```
/// use ptxfix_rewrite::{Options, Plan, Serial};
///
/// let plan = Plan::new(b".version 7.0 .global .u32 9lives;", &Options::default(), &Serial);
/// assert_eq!(plan.findings[0].label(), "illegal-name");
///
/// let patch = plan.outcome.unwrap();
/// assert_eq!(patch.output_len(), 36);
/// assert_eq!(patch.pieces().collect::<Vec<_>>().concat(), b".version 7.0 .global .u32 _$$9lives;");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan<'a> {
    /// What there is to repair, in the order of the text.
    pub findings: Vec<Finding<'a>>,
    /// What a person should know of, in the order of the text.
    pub warnings: Vec<Warning>,
    /// The edits, or else the reasons, at least one, why there can be none.
    pub outcome: Result<Patch<'a>, Vec<Refusal>>,
    /// Turns the offsets in all of these into lines and columns.
    pub lines: Lines<'a>,
}

impl<'a> Plan<'a> {
    /// Plans the repair of `text`.
    pub fn new(text: &'a [u8], options: &Options, workers: &impl Workers) -> Plan<'a> {
        let has_legal_old_name = options.renames().any(|(old, _)| !old.contains(&b'.'));
        let reading = if has_legal_old_name { Reading::Careful } else { Reading::Quick };
        Plan::with_reading(text, options, reading, workers)
    }

    /// What the text is instead, if it is no PTX module at all.
    pub fn not_ptx(&self) -> Option<&Reason> {
        let refusal = self.outcome.as_ref().err()?.first()?;
        matches!(refusal.reason, Reason::NotPtx { .. }).then_some(&refusal.reason)
    }

    /// [`Plan::new`] from this level of reading up. The level changes the speed and nothing else.
    pub fn with_reading(
        text: &'a [u8],
        options: &Options,
        reading: Reading,
        workers: &impl Workers,
    ) -> Plan<'a> {
        match try_plan(text, options, reading, workers) {
            Ok(plan) => plan,
            Err(Stop::Refused(refusal)) => Plan {
                findings: Vec::new(),
                warnings: Vec::new(),
                outcome: Err(vec![refusal]),
                lines: Lines::uncounted(text),
            },
            Err(Stop::Needs(closer)) => Plan::with_reading(text, options, closer, workers),
        }
    }
}

enum Stop {
    Refused(Refusal),
    /// A name that matters looks like those that the reading passes over.
    Needs(Reading),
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
    let need = |needed: Reading| if needed > reading { Err(Stop::Needs(needed)) } else { Ok(()) };
    admit::text(text)?;
    let mut outline = Outline::scan(text, reading, workers);
    let names = &outline.names;
    admit::outline(&outline)?;
    // A routine name may be declared again where the scan did not look.
    if names.iter().any(|(_, name)| name.reading == Reading::Full) {
        need(Reading::Full)?;
    }

    let mut faults = ask_rules(options, |rule| rules::check(rule).in_outline(&outline));
    let mut renames = Renames::requested(&outline, options);
    let watched_by_rules =
        options.rules.iter().flat_map(|&rule| rules::check(rule).watched(&outline));
    let watched: Vec<NameId> = renames.names().chain(watched_by_rules).collect();
    watched.iter().try_for_each(|&id| need(names[id].reading))?;
    let blanked = faults.iter().filter_map(|(_, fault)| match fault {
        Fault::Blank { span, .. } => Some(*span),
        _ => None,
    });
    let uses = Uses::new(outline.search(watched, workers), blanked.collect());
    faults.extend(ask_rules(options, |rule| rules::check(rule).in_uses(&outline, &uses)));

    let taken = Taken::new(&outline, options, &uses, &faults);
    let mut allocator = renames.allocate(&outline, options, &taken, workers);
    let mut draft = Draft::default();
    for (rule, fault) in faults {
        draft.add_fault(&outline, &renames, &mut allocator, rule, fault);
    }
    if allocator.has_tried_routine_name {
        need(Reading::Full)?;
    }
    let given = allocator.given;
    if has_set_aside_too_much(&outline, &given, &draft, workers) {
        need(Reading::Careful)?;
    }
    outline.forget_scopes();
    let spread = spread::renames(&outline, &renames, &given.names, uses, workers);
    Ok(draft.finish(outline.lines, spread, given.names))
}

/// A parameter matters after all if it is reserved, or spelled like anything that the plan knows.
fn has_set_aside_too_much(
    outline: &Outline,
    given: &Given,
    draft: &Draft,
    workers: &impl Workers,
) -> bool {
    let names = &outline.names;
    let others = draft.rebound_names().chain(builtins::KEYWORDS);
    let others: HashSet<u64> = others.map(|name| Key::plain(name).hash()).collect();
    outline.any_set_aside(workers, |key| {
        others.contains(&key.hash())
            || names
                .find_key(key)
                .is_some_and(|id| names[id].symbol.is_some() || !names[id].is_legal)
            || given.contains(key.spelling, key.hash())
    })
}

fn ask_rules(options: &Options, ask: impl Fn(Rule) -> Vec<Fault>) -> Vec<(Rule, Fault)> {
    options
        .rules
        .iter()
        .flat_map(|&rule| ask(rule).into_iter().map(move |fault| (rule, fault)))
        .collect()
}
