//! Walks a list of operands, and works out the role of each position.

use super::instruction::Operation;
use super::role::Role;
use super::search::Reader;
use crate::bytes::is_word_byte;
use crate::grammar::token::{self, after, before, skip_trivia};
use crate::index::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Previous {
    /// The start, a comma or an opening bracket.
    #[default]
    Separator,
    Value,
    Minus,
    /// A minus after `+`, as in `g+-4`, or any other operator.
    Operator,
    Bar,
}

/// A position among the operands.
#[derive(Default)]
struct Place {
    previous: Previous,
    operand: usize,
    /// In `[address]`.
    in_address: bool,
    /// In `array[index]`.
    in_index: bool,
    braces: usize,
    parentheses: usize,
    /// The outermost open parenthesis holds a call's results or arguments.
    in_call_list: bool,
    /// It belongs to `generic(` or `0xFF(`.
    in_wrapper: bool,
    /// Which operand of a call is the function.
    callee: usize,
    /// The first operand is `%SPL`.
    sets_frame: bool,
}

impl Place {
    fn role(&self, operation: Operation) -> Role {
        let is_first = self.previous == Previous::Separator;
        match operation {
            Operation::List(Role::Data(_)) if self.previous == Previous::Minus => Role::Subtracted,
            Operation::List(Role::Initializer(_)) if is_first && self.in_wrapper => Role::Wrapped,
            Operation::List(role)
                if is_first || role.is_debug_data() && self.previous != Previous::Operator =>
            {
                role
            }
            _ if self.previous == Previous::Bar => Role::Element,
            _ if !is_first || self.in_index => Role::Operand,
            _ if self.braces > 0 => Role::Element,
            Operation::ParamAccess | Operation::ConvertParam if self.in_address => {
                Role::ParamAddress
            }
            _ if self.in_address => Role::Address,
            Operation::Call if self.in_call_list => Role::CallList,
            Operation::Call if self.operand == self.callee => Role::Callee,
            Operation::Call | Operation::Branch => Role::Target,
            Operation::IndexedBranch if self.operand > 0 => Role::Target,
            _ if self.operand == 0 => Role::Destination,
            Operation::Move(width) if self.sets_frame => Role::FrameBase(width),
            Operation::Move(width) => Role::Moved(width),
            Operation::Convert(width) => Role::Converted(width),
            Operation::ConvertParam => Role::ParamAddress,
            _ => Role::Operand,
        }
    }
}

impl<'r> Reader<'r> {
    pub(super) fn operands(&mut self, operation: Operation, mut input: &'r [u8]) {
        let mut place = Place::default();
        // The parentheses that open right before the next value, and belong to no syntax.
        let mut groups: Vec<&[u8]> = Vec::new();
        loop {
            input = skip_trivia(input);
            let [byte, rest @ ..] = input else { return };
            let follows_value = place.previous == Previous::Value;
            let mut previous = Previous::Separator;
            match byte {
                // Each element stands alone, since the scan may have skipped any.
                b',' | b'{' | b'}'
                    if matches!(operation, Operation::List(Role::Initializer(_))) =>
                {
                    place = Place::default()
                }
                b',' if !place.in_address && place.braces == 0 && place.parentheses == 0 => {
                    place.operand += 1
                }
                b',' => {}
                b'[' if follows_value => place.in_index = true,
                b'[' => place.in_address = true,
                b'{' => place.braces += 1,
                b'(' => {
                    let is_outermost = place.parentheses == 0;
                    place.parentheses += 1;
                    if follows_value {
                        place.in_wrapper = true;
                    } else if operation == Operation::Call
                        && is_outermost
                        && self.opens_call_list(&mut place, rest)
                    {
                        place.in_call_list = true;
                    } else {
                        groups.push(input);
                        input = rest;
                        continue;
                    }
                }
                b']' | b'}' | b')' => {
                    previous = Previous::Value;
                    place.close(*byte);
                }
                // A selector after a space, or a suffix like `[a].unified`.
                b'.' if follows_value => {
                    input = token::run(input).map_or(rest, |(rest, _)| rest);
                    continue;
                }
                _ => {
                    (input, place.previous) =
                        self.value_or_operator(operation, &mut place, input, &groups);
                    groups.clear();
                    continue;
                }
            }
            groups.clear();
            (input, place.previous) = (rest, previous);
        }
    }

    fn value_or_operator(
        &mut self,
        operation: Operation,
        place: &mut Place,
        input: &'r [u8],
        groups: &[&'r [u8]],
    ) -> (&'r [u8], Previous) {
        let starts_value = is_word_byte(input[0]) || matches!(input[0], b'%' | b'"');
        // Where a value is due, punctuation may start a name like `<str>`.
        if starts_value || place.previous != Previous::Value {
            let mut role = place.role(operation);
            if matches!(role, Role::Destination | Role::Operand)
                && !place.in_index
                && is_indexed(input)
            {
                role = Place { in_address: true, ..Place::default() }.role(operation);
            }
            let term = self.term(input, role);
            let word = before(input, term.rest);
            if starts_value || term.is_declared {
                place.sets_frame |= place.operand == 0 && word == b"%SPL";
                if matches!(word, [b'$', ..] | [b'"', b'$', ..]) {
                    self.report_parentheses(groups, term.rest);
                }
                return (term.rest, Previous::Value);
            }
        }
        let operator = match input[0] {
            b'-' if place.previous != Previous::Operator => Previous::Minus,
            b'|' => Previous::Bar,
            _ => Previous::Operator,
        };
        (&input[1..], operator)
    }

    fn report_parentheses(&mut self, groups: &[&'r [u8]], mut rest: &'r [u8]) {
        for opening in groups.iter().rev() {
            let Some(closed) = after(b')', rest) else { return };
            self.report(before(opening, closed), Role::Parenthesized);
            rest = closed;
        }
    }

    /// Tells `call (result), f` from `call ($f), (argument)`. `input` follows the parenthesis.
    fn opens_call_list(&mut self, place: &mut Place, input: &'r [u8]) -> bool {
        if place.operand > 0 {
            return place.operand != place.callee;
        }
        let input = skip_trivia(input);
        let binding = matches!(input, [b'$' | b'"', ..])
            .then(|| self.longest_name(input, Role::Callee))
            .flatten();
        let is_function = binding.is_some_and(|found| {
            matches!(self.scopes.kind(found.binding), Some(Kind::Function | Kind::Kernel))
        });
        place.callee = usize::from(!is_function);
        !is_function
    }
}

impl Place {
    fn close(&mut self, bracket: u8) {
        match bracket {
            b']' if self.in_index => self.in_index = false,
            b']' => self.in_address = false,
            b'}' => self.braces = self.braces.saturating_sub(1),
            _ => {
                self.parentheses = self.parentheses.saturating_sub(1);
                self.in_call_list &= self.parentheses > 0;
                self.in_wrapper &= self.parentheses > 0;
            }
        }
    }
}

/// Whether `input` starts with `array[`.
fn is_indexed(input: &[u8]) -> bool {
    input[0] != b'%' && token::run(input).is_ok_and(|(rest, _)| after(b'[', rest).is_some())
}
