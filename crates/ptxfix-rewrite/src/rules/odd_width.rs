//! A type that memory cannot have: `.u24`, `.u96`, `.pred`, or `.b128` before PTX 8.3.

use foldhash::HashSet;
use ptxfix_lex::syntax::{Form, Space, Statement, Variable, Version};
use ptxfix_lex::{Module, Span, spelling};

use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::patch::line_ends;
use crate::proposal::{Check, Edit, Proposal, Repair};
use crate::ptx::header;
use crate::ptx::parameters::{self, Owner};

const FIRST_WITH_B128: Version = Version::new(8, 3);

/// The alignment of LLVM's integers above 64 bits.
const WIDE_ALIGNMENT: u32 = 16;

pub(super) struct OddWidth;

impl Check for OddWidth {
    fn selects(&self, statement: &Statement) -> bool {
        statement.form.variables().iter().any(|variable| odd_bits(variable).is_some())
    }

    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        proposals(module, None)
    }
}

/// The same rule for a module whose version `--max-version` may lower to this.
pub(crate) struct OddWidthUpTo(pub Version);

impl Check for OddWidthUpTo {
    fn in_module(&self, module: &Module) -> Vec<Proposal> {
        proposals(module, Some(self.0))
    }
}

fn proposals(module: &Module, max: Option<Version>) -> Vec<Proposal> {
    let lacks_b128 = header::version(module)
        .map(|(_, found)| found)
        .into_iter()
        .chain(max)
        .any(|version| version < FIRST_WITH_B128);
    let is_missing = |element_type: &[u8]| element_type != b".b128" || lacks_b128;
    // ptxas knows these two types, and lets a prototype have them.
    let known: [&[u8]; 2] = [b".pred", b".b128"];
    let mut faulty = Vec::new();
    for element_type in known.into_iter().filter(|found| is_missing(found)) {
        faulty.extend(parameters::at_fault(module, |found| found.element_type == element_type));
    }
    for statement in module.statements() {
        let is_kernel_body = Owner::of(statement) == Owner::Kernel
            && matches!(&statement.form, Form::Function(kernel) if kernel.has_body);
        faulty.extend(statement.form.variables().iter().filter(|variable| {
            let needs_no_match = is_kernel_body || variable.space != Space::Param;
            is_missing(variable.element_type)
                && (needs_no_match || !known.contains(&variable.element_type))
        }));
    }
    let kernels = module.statements().iter().filter(|found| Owner::of(found) == Owner::Kernel);
    let of_kernels: HashSet<Span> = kernels
        .flat_map(|kernel| kernel.form.variables())
        .map(|found| module.span(found.name))
        .collect();
    let is_passed_in_a_call = |found: &Variable| {
        found.space == Space::Param && !of_kernels.contains(&module.span(found.name))
    };
    let proposal = |variable: &Variable| {
        let repair = match odd_bits(variable)? {
            bits @ ..=64 => widen(module, variable, bits, is_passed_in_a_call(variable)),
            bits => spell_as_bytes(module, variable, bits),
        };
        Some(repair.map_or_else(Proposal::Refuse, Proposal::from))
    };
    faulty.into_iter().filter_map(proposal).collect()
}

/// The width of `variable`, if some ptxas rejects that where it is.
#[inline]
fn odd_bits(variable: &Variable) -> Option<u32> {
    match variable.element_type {
        [_, _, b'3', b'2'] | [_, _, b'6', b'4'] | [_, _, b'8'] | [_, _, b'1', b'6'] => None,
        _ if variable.space == Space::Reg => None,
        b".pred" => Some(1),
        b".b128" => (variable.space == Space::Param).then_some(128),
        [_, b'u', digits @ ..] => spelling::decimal(digits).filter(|&bits| bits > 0),
        // A later PTX may well have a `.b256`.
        [_, b'b' | b's', digits @ ..] => {
            spelling::decimal(digits).filter(|bits| (1..64).contains(bits))
        }
        _ => None,
    }
}

/// LLVM loads the whole of the next wider type and does not mask it, so the bits that are added to
/// an initializer have to be 0.
fn widen(
    module: &Module,
    variable: &Variable,
    bits: u32,
    is_passed_in_a_call: bool,
) -> Result<Repair, Refusal> {
    let kind = match variable.element_type {
        // A call can pass 8 or 16 bits only as `.b8` or `.b16`.
        _ if is_passed_in_a_call && bits <= 16 => b'b',
        b".pred" => b'u',
        other => other[1],
    };
    let new = format!(".{}{}", char::from(kind), bits.next_power_of_two().max(8));
    let mut repair = Repair::replace(module.span(variable.element_type), new, problem(variable));
    let tokens: Vec<&[u8]> = spelling::tokens(variable.initializer.unwrap_or_default()).collect();
    for element in tokens.split(|token| matches!(*token, b"{" | b"," | b"}")) {
        let (Some(first), Some(last)) = (element.first(), element.last()) else { continue };
        let span = Span { end: module.span(last).end, ..module.span(first) };
        let value = match *element {
            [number] => spelling::integer(number),
            [b"-", number] => spelling::integer(number).map(u64::wrapping_neg),
            _ => None,
        };
        let value = value.ok_or_else(|| no_equivalent(span, variable, "value"))?;
        let reduced = value & u64::MAX >> (64 - bits);
        // No compiler prints signed types here, so nothing says how a negative one is loaded.
        if kind == b's' && value >> (bits - 1) != 0 {
            return Err(no_equivalent(span, variable, "value"));
        }
        if reduced != value {
            let text = [reduced.to_string().into_bytes(), line_ends(module.text_at(span))];
            repair.edits.push((span, text.concat()));
        }
    }
    if repair.edits.len() > 1 {
        repair.repair += &format!(", and its value keeps only {bits} bits");
    }
    Ok(repair)
}

/// The array of bytes that llc itself prints for such a definition, or for an `i128` parameter.
fn spell_as_bytes(module: &Module, variable: &Variable, bits: u32) -> Result<Repair, Refusal> {
    let span = module.span(variable.element_type);
    if variable.initializer.is_some()
        || variable.range.is_some()
        || variable.is_vector
        || !variable.dimensions.is_empty()
    {
        return Err(no_equivalent(span, variable, "declaration"));
    }
    let len = match variable.space {
        Space::Param => bits.div_ceil(8).next_multiple_of(WIDE_ALIGNMENT),
        _ => bits.div_ceil(8),
    };
    let bytes = match variable.alignment {
        Some(_) => ".b8".to_owned(),
        None => format!(".align {WIDE_ALIGNMENT} .b8"),
    };
    let edits: Vec<Edit> =
        vec![(span, bytes.into()), (module.span(variable.dimensions), format!("[{len}]").into())];
    Ok(Repair::new(span, problem(variable), format!("becomes an array of {len} bytes"), edits))
}

fn problem(variable: &Variable) -> String {
    match variable.element_type {
        b".b128" => format!("`.b128` needs `.version {FIRST_WITH_B128}`"),
        other => format!("`{}` is no type that memory can have", Printable(other)),
    }
}

fn no_equivalent(span: Span, variable: &Variable, what: &str) -> Refusal {
    let message = format!("{}, and no other is sure to fit this {what}", problem(variable));
    let help = "give it 8, 16, 32 or 64 bits in the source";
    Refusal::new(RefusalKind::Ambiguous, span, message, help)
}
