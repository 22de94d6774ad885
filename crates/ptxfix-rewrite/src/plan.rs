//! From a module to its findings and edits: ask the rules, hand out names, list the edits.

mod apply_renames;
mod checks;
mod edits;
mod existing;
mod renames;
mod resolve;
mod validate;

use ptxfix_lex::{Hints, Lines, Module, NameId, Position, parallel};

pub(crate) use self::edits::Draft;
use self::existing::ExistingNames;
use self::renames::Renames;
pub use self::validate::is_module;
pub(crate) use self::validate::recognize;
use crate::diagnostic::{Finding, Refusal, RefusalKind, Warning};
use crate::options::Options;
use crate::patch::Patch;
use crate::proposal::{Check, Proposal, Removed};
use crate::ptx::reserved;
use crate::rules;

/// All that ptxfix has to say about one module. Checking, diffing and fixing are views of it.
///
/// ```
/// use ptxfix_rewrite::{Options, Plan};
///
/// let plan = Plan::new(b".version 7.0 .global .u32 9lives;", &Options::default());
/// assert_eq!(plan.findings[0].rule, "illegal-name");
/// assert_eq!(plan.position(plan.findings[0].span.start).column, 27);
///
/// let patch = plan.outcome.unwrap();
/// assert_eq!(patch.output_len(), 36);
/// assert_eq!(patch.pieces().collect::<Vec<_>>().concat(), b".version 7.0 .global .u32 _$$9lives;");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan<'a> {
    /// What there is to repair, in the order of the text.
    pub findings: Vec<Finding>,
    /// What a person should know of, in the order of the text.
    pub warnings: Vec<Warning>,
    /// The edits, or else the refusals, of which there is at least one.
    pub outcome: Result<Patch<'a>, Vec<Refusal>>,
    lines: Lines<'a>,
}

/// A rule or an option, under its name in reports.
type Named<T> = (&'static str, T);

impl<'a> Plan<'a> {
    /// Plans the repair of `text`.
    pub fn new(text: &'a [u8], options: &Options) -> Plan<'a> {
        scan(text, options).map_or_else(
            |refusal| Plan::refused(text, refusal),
            |module| Plan::of(&module, options),
        )
    }

    pub(crate) fn of(module: &Module<'a>, options: &Options) -> Plan<'a> {
        let checks = checks::for_module(module, options);
        plan(
            module,
            options,
            &checks.iter().map(|(name, check)| (*name, &**check)).collect::<Vec<_>>(),
        )
    }

    pub(crate) fn refused(text: &'a [u8], refusal: Refusal) -> Plan<'a> {
        let lines = Lines::uncounted(text);
        Plan {
            findings: Vec::new(),
            warnings: Vec::new(),
            outcome: Err(vec![refusal.locate(&lines)]),
            lines,
        }
    }

    /// The input.
    pub fn text(&self) -> &'a [u8] {
        self.lines.text()
    }

    /// The line and column of an offset in the input.
    pub fn position(&self, offset: usize) -> Position {
        self.lines.position(offset)
    }

    /// [`Plan::position`] for many offsets, which is quicker than one by one.
    pub fn positions(&self, offsets: &[usize]) -> Vec<Position> {
        self.lines.positions(offsets)
    }

    /// The refusal, if the input is no module at all.
    pub fn not_ptx(&self) -> Option<&Refusal> {
        self.outcome.as_ref().err()?.first().filter(|refusal| refusal.kind == RefusalKind::NotPtx)
    }
}

pub(crate) fn scan<'a>(text: &'a [u8], options: &Options) -> Result<Module<'a>, Refusal> {
    validate::text(text)?;
    let hints = Hints {
        reserved: &reserved::spellings(),
        select: rules::any_selects,
        opcodes: &options
            .rules()
            .flat_map(|rule| rule.check().opcodes())
            .copied()
            .collect::<Vec<_>>(),
        watched: options.renames().map(|(old, _)| old).collect(),
        wants_locations: options.strips_debug,
    };
    let module = Module::scan(text, &hints);
    validate::module(&module)?;
    Ok(module)
}

fn plan<'a>(module: &Module<'a>, options: &Options, checks: &[Named<&dyn Check>]) -> Plan<'a> {
    let ask = |question: &(dyn Fn(&dyn Check) -> Vec<Proposal> + Sync)| {
        let answers = checks.iter().map(|&(name, check)| (name, check, question(check)));
        answers
            .flat_map(|(name, check, proposals)| {
                proposals.into_iter().map(move |proposal| ((name, check), proposal))
            })
            .collect::<Vec<_>>()
    };
    let mut proposals = ask(&|check| check.in_module(module));
    let removed =
        Removed::new(proposals.iter().flat_map(|(_, proposal)| proposal.removed()).collect());
    let mut renames = Renames::requested(module, options, checks);

    let mut uses =
        module.uses_of(&renames.entries.iter().map(|entry| entry.name).collect::<Vec<NameId>>());
    if !removed.is_empty() {
        parallel::map(&mut uses.parts, |part| part.retain(|found| !removed.contains(found.span)));
    }
    proposals.extend(ask(&|check| check.in_uses(module, &uses, &removed)));
    proposals.retain(|(_, proposal)| !proposal.is_moot(&removed));

    let existing =
        ExistingNames::new(module, options, &uses, proposals.iter().map(|(_, proposal)| proposal));
    let mut allocator = renames.allocate(module, options, &existing);
    let mut draft = Draft::new(module.lines());
    // Of two edits of one text the first counts: a name's own, then the map's, then any other.
    let (names, others): (Vec<_>, Vec<_>) =
        proposals.into_iter().partition(|(_, proposal)| proposal.is_about_name());
    for (check, proposal) in names {
        draft.add_proposal(module, &renames, &mut allocator, check, proposal);
    }
    apply_renames::apply(module, &renames, &allocator.names, uses, &mut draft);
    for (check, proposal) in others {
        draft.add_proposal(module, &renames, &mut allocator, check, proposal);
    }
    draft.finish()
}
