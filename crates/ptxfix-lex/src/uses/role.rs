use crate::syntax::Width;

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
    /// `@x`
    Guard,
    /// `add.s32 x, 1, 2`: the first operand, which is no constant.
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
    /// `.b32 y-x` in a section. It can be a number.
    Subtracted,
    /// `.loc 1 2 3, function_name x`
    FunctionName,
    /// `($x)` as a value. The span takes in the parentheses. The name also has its own role.
    Parenthesized,
}

impl Role {
    /// Whether it is in an initializer, and no offset.
    pub fn is_in_initializer(self) -> bool {
        matches!(self, Role::Initializer(_) | Role::Wrapped)
    }

    /// Whether only debuggers read it.
    pub fn is_debug_data(self) -> bool {
        matches!(self, Role::Data(_) | Role::Subtracted | Role::FunctionName)
    }
}
