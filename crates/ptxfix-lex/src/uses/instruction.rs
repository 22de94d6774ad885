//! An instruction's opcode, and the roles that it gives to its operands.

use super::role::Role;
use super::search::Reader;
use crate::bytes::is_word_byte;
use crate::grammar::token::skip_trivia;
use crate::index::Key;
use crate::spelling;
use crate::syntax::Width;

/// All that is known of opcodes. Any other instruction is `Plain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Plain,
    /// It has the modifier `.param`.
    ParamAccess,
    Call,
    Branch,
    IndexedBranch,
    Move(Width),
    Convert(Width),
    ConvertParam,
    /// No instruction, but a list of values that all have this role.
    List(Role),
}

impl<'r> Reader<'r> {
    pub(super) fn instruction(&mut self, input: &'r [u8]) {
        let (mut rest, opcode) = modifiers(input);
        let mut is_param = has_param(opcode);
        let mut width = Width::of(opcode);
        while let Some((more, modifier)) = self.spaced_modifier(skip_trivia(rest)) {
            is_param |= has_param(modifier);
            width = Width::of(modifier);
            rest = more;
        }
        let operation = match opcode.split(|&byte| byte == b'.').next().unwrap_or(opcode) {
            b"call" => Operation::Call,
            b"bra" => Operation::Branch,
            b"brx" => Operation::IndexedBranch,
            b"mov" => Operation::Move(width),
            b"cvta" if is_param => Operation::ConvertParam,
            b"cvta" => Operation::Convert(width),
            _ if is_param => Operation::ParamAccess,
            _ => Operation::Plain,
        };
        self.operands(operation, rest);
    }

    /// Tells the modifier in `ld .param %r, [p]` from the operand in `call .str, (p)`.
    fn spaced_modifier(&mut self, input: &'r [u8]) -> Option<(&'r [u8], &'r [u8])> {
        if !input.starts_with(b".") {
            return None;
        }
        let (rest, modifier) = modifiers(input);
        let next = skip_trivia(rest);
        let is_modifier = match next.first()? {
            b'%' | b'"' | b'{' | b'(' => true,
            b'[' => {
                next.len() < rest.len()
                    || self.scopes.in_code(Key::plain(modifier), Role::Address).is_none()
            }
            b',' | b'|' | b'+' => false,
            // In `mov.b32 .v .x, 1`, a register and its selector.
            b'.' if spelling::strip_selector(modifiers(next).1).is_some_and(<[u8]>::is_empty) => {
                let binding = self.scopes.in_code(Key::plain(modifier), Role::Destination);
                !binding.is_some_and(|binding| self.scopes.is_register(binding))
            }
            &byte => is_word_byte(byte) || next.len() < rest.len(),
        };
        is_modifier.then_some((rest, modifier))
    }
}

/// Splits off an opcode or some modifiers: `ld.param::func.b32`.
fn modifiers(input: &[u8]) -> (&[u8], &[u8]) {
    let len = input.iter().take_while(|&&byte| is_word_byte(byte) || byte == b':').count();
    (&input[len..], &input[..len])
}

fn has_param(modifiers: &[u8]) -> bool {
    modifiers
        .split(|&byte| byte == b'.' || byte == b':')
        .skip(1)
        .any(|modifier| modifier == b"param")
}
