use crate::{Inner, NameId, Span};

/// One place where a name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// The name's text, with any quotes. Of a range's member, the prefix alone.
    pub span: Span,
    /// What the position says about it.
    pub role: Role,
    /// The declared name, unless none of this spelling is in scope.
    pub name: Option<NameId>,
    /// The inner declaration in scope, which hides any module symbol. Debug data, which sees
    /// every scope at once, has none.
    pub inner: Option<Inner>,
}

/// The position of a name, as far as it helps to tell two meanings of one spelling apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `.global .u32 x;`, `x:`
    Declared,
    /// `// .globl x`, and the other comments that tools read.
    Marker,
    /// `[x+4]`, `x[1]`
    Address,
    /// `ld.param.u32 %r, [x]`, `cvta.param.u64 %rd, x`
    ParamAddress,
    /// `call x`, `.alias x, y`, `.calltargets x`
    Callee,
    /// `call (x), f, (x)`
    CallList,
    /// `bra x`, `.branchtargets x`, `call %rd, (), x`
    Target,
    /// `.branchtargets x<2>`. The span is all of `x<2>`, and there is no name.
    TargetRange,
    /// `add.s32 x, 1, 2`, `@x`: the first operand or the guard, which is no constant.
    Destination,
    /// `{x, y}`, `x|y`, where `_` is a sink.
    Element,
    /// `mov.u64 %rd, x`
    Moved(Width),
    /// `mov.u64 %SPL, x`
    FrameBase(Width),
    /// `cvta.global.u64 %rd, x`
    Converted(Width),
    /// Any other operand, or an offset.
    Operand,
    /// `= x`, `= {x+4}`, in a variable whose elements have this width.
    Initializer(Width),
    /// `generic(x)`, `0xFF(x)`
    Wrapped,
    /// `.b64 x` in a section.
    Data(Width),
    /// `.b32 y-x` in a section. The search reports every one, numbers too.
    Subtracted,
    /// `.loc 1 2 3, function_name x`
    FunctionName,
    /// `($x)` as a value. The span takes in the parentheses. The name also has its own role.
    Parenthesized,
}

impl Role {
    /// Whether only debuggers read it.
    pub fn is_debug_data(self) -> bool {
        matches!(self, Role::Data(_) | Role::Subtracted | Role::FunctionName)
    }
}

/// The size of a value, as far as it could hold an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// `.b32`, `.u32`
    Bits32,
    /// `.b64`, `.u64`
    Bits64,
    /// Anything else.
    Other,
}

impl Width {
    /// The width of a type, or of an opcode that ends in one.
    pub(crate) fn of(word: &[u8]) -> Width {
        match word {
            [.., b'b' | b'u' | b's', b'3', b'2'] | b".4byte" => Width::Bits32,
            [.., b'b' | b'u' | b's', b'6', b'4'] | b".8byte" | b".quad" => Width::Bits64,
            _ => Width::Other,
        }
    }
}
