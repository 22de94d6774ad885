//! An address in an initializer, with its offsets: `g-4`, `generic(g)+4`, `(g+4)+8`.

use ptxfix_lex::syntax::{Statement, Variable, Width};
use ptxfix_lex::{Module, Role, Span, Use, spelling};

use super::header;

pub(crate) struct Address<'a> {
    /// The `+` or `-` that the first offset starts with.
    pub sign: &'a [u8],
    /// The parentheses that enclose an offset, in pairs.
    pub groups: Vec<[Span; 2]>,
}

impl<'a> Address<'a> {
    /// The address of the variable that `found` names. There is none if it has no offset, or if
    /// anything is done to it but adding and subtracting numbers.
    pub(crate) fn at(module: &Module<'a>, found: &Use) -> Option<Address<'a>> {
        if !found.role.is_in_initializer() {
            return None;
        }
        let name = &module[found.name?];
        // `WARP_SZ-1` is a constant even beside a variable of that name.
        let is_constant = name.is_reserved
            && !matches!(found.role, Role::Wrapped | Role::Initializer(Width::Bits64));
        if name.is_function() || is_constant {
            return None;
        }
        let base = generic_around(module, found)
            .map_or(whole(module, found), |[open, close]| Span { end: close.end, ..open });
        let mut before = &module.text()[..base.start as usize];
        let mut tokens = spelling::tokens(&module.text()[base.end as usize..]);
        let (mut first_sign, mut groups) = (None, Vec::new());
        loop {
            match tokens.next()? {
                sign @ (b"+" | b"-") => {
                    spelling::integer(tokens.find(|token| token != b"-")?)?;
                    first_sign.get_or_insert(sign);
                }
                close @ b")" => {
                    let Some((rest, open)) = opening_group(before) else { break };
                    before = rest;
                    groups.extend(first_sign.map(|_| [module.span(open), module.span(close)]));
                }
                b"," | b"}" | b";" => break,
                _ => return None,
            }
        }
        Some(Address { sign: first_sign?, groups })
    }
}

/// The initializers like that of `.u32 p = g-1`, in a module with 64-bit addresses. That is also how
/// llc 19 prints `g & -1`, for an address that is cut down to fewer bits.
pub(crate) struct Truncations(Vec<Span>);

impl Truncations {
    /// What a rule has to select for [`Truncations::of`] to be complete.
    pub(crate) fn selects(statement: &Statement) -> bool {
        statement.form.variables().iter().any(|variable| truncation(variable).is_some())
    }

    pub(crate) fn of(module: &Module) -> Truncations {
        let variables = module.statements().iter().flat_map(|found| found.form.variables());
        let spans = variables.filter_map(truncation).map(|initializer| module.span(initializer));
        Truncations(if header::has_64_bit_addresses(module) { spans.collect() } else { Vec::new() })
    }

    /// The one that `span` lies in.
    pub(crate) fn around(&self, span: Span) -> Option<Span> {
        span.around(&self.0)
    }
}

fn truncation<'a>(variable: &Variable<'a>) -> Option<&'a [u8]> {
    let initializer = variable.initializer?.trim_ascii();
    (matches!(initializer, [_, .., b'-', b'1']) && !variable.element_type.ends_with(b"64"))
        .then_some(initializer)
}

/// The `generic(` before the name that `found` is, and the `)` after it.
pub(crate) fn generic_around(module: &Module, found: &Use) -> Option<[Span; 2]> {
    if found.role != Role::Wrapped {
        return None;
    }
    let before = strip_last(&module.text()[..found.span.start as usize], b"(")?;
    let start = strip_last(before, b"generic")?.len();
    let after = &module.text()[whole(module, found).end as usize..];
    let close = spelling::tokens(after).next().filter(|token| token == b")")?;
    Some([Span::new(start, found.span.start as usize), module.span(close)])
}

/// The name, with its number if it is a member of a range.
fn whole(module: &Module, found: &Use) -> Span {
    let after = &module.text()[found.span.end as usize..];
    let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
    Span { end: found.span.end + digits as u32, ..found.span }
}

/// Splits off the `(` that `text` ends in, unless that could belong to a mask like `0xFF(`.
fn opening_group(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = strip_last(text, b"(")?;
    let follows_no_value =
        [b"=", b"{", b",", b"("].iter().any(|mark| strip_last(rest, *mark).is_some());
    follows_no_value.then(|| (rest, &text[rest.len()..=rest.len()]))
}

/// `text` less its last token, if that is `token`. It stays in the line, since the one before
/// could end in a comment.
fn strip_last<'t>(text: &'t [u8], token: &[u8]) -> Option<&'t [u8]> {
    let blanks = text.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
    text[..text.len() - blanks].strip_suffix(token)
}
