//! The local names that compilers generate. They were never meant to hide a name from the source.

use ptxfix_lex::spelling::split_digits;
use ptxfix_lex::{Local, Locals, Module, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generated {
    /// `f_param_0`, `f_vararg`
    Parameter,
    /// `func_retval0`
    Result,
    /// `param0`, `retval0`
    Slot,
    /// `temp_param_reg`, which is never used.
    Scratch,
    /// `dst`, `cmp`, `swap` and `amt`, around a 128-bit atomic.
    WideScratch,
    /// `__local_depot0`
    Depot,
    /// `$L__BB0_1`, `prototype_0`, `$L_brx_0`, `JTI0_0`
    CodeLabel,
    /// `$L__tmp0`, `$L__func_begin0`, and others that only debug data refers to.
    DebugLabel,
}

/// What a use means, where a generated name and one from the source are spelled alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Generated,
    Source,
    Either,
}

impl Generated {
    /// What a compiler means by a local name of this spelling.
    pub(crate) fn of(name: &[u8], module: &Module) -> Option<Generated> {
        let is_function =
            |name: &[u8]| module.find(name).is_some_and(|id| module[id].is_function());
        match split_digits(name) {
            (b"temp_param_reg", []) => Some(Generated::Scratch),
            (b"dst" | b"cmp" | b"swap" | b"amt", []) => Some(Generated::WideScratch),
            _ if split_parameter(name).is_some_and(|(function, _)| is_function(function)) => {
                Some(Generated::Parameter)
            }
            (b"func_retval", [_, ..]) => Some(Generated::Result),
            (b"param" | b"retval", [_, ..]) => Some(Generated::Slot),
            (b"__local_depot", [_, ..]) => Some(Generated::Depot),
            (stem, [_, ..]) => label(stem),
            _ => None,
        }
    }

    /// What it is declared as. Any other declaration of the spelling is a person's.
    pub(crate) fn kinds(self) -> Locals {
        match self {
            Generated::Parameter | Generated::Result => {
                Local::PARAMETERS | Local::PrototypeParameter
            }
            Generated::Slot => Local::SLOTS,
            Generated::Scratch => Local::KernelRegister | Local::FunctionRegister,
            Generated::WideScratch => Local::WideRegister.into(),
            Generated::Depot => Local::StackVariable.into(),
            Generated::CodeLabel | Generated::DebugLabel => Local::LABELS,
        }
    }

    /// A compiler uses a generated name in a few set ways. Any other use of that spelling came from
    /// the source, whatever ptxas binds it to. `local` is what the generated name is declared as.
    pub(crate) fn origin(self, role: Role, local: Local) -> Origin {
        use Generated::{
            CodeLabel, DebugLabel, Depot, Parameter, Result, Scratch, Slot, WideScratch,
        };
        match (self, role) {
            (Parameter | Result | Slot, Role::ParamAddress | Role::CallList)
            | (CodeLabel | DebugLabel, Role::Target)
            | (Depot, Role::FrameBase(_))
            | (
                Scratch,
                Role::Guard | Role::Destination | Role::Element | Role::Operand | Role::CallList,
            ) => Origin::Generated,
            (WideScratch, role) if role != Role::Address => Origin::Generated,
            (Parameter, Role::Moved(_) | Role::FrameBase(_) | Role::Operand) => Origin::Either,
            (Parameter, Role::Address) if local == Local::ImageParameter => Origin::Either,
            _ => Origin::Source,
        }
    }
}

/// Splits `f_param_0` into `f` and `_param_0`.
pub(crate) fn split_parameter(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let function = match split_digits(name) {
        (stem, []) => stem.strip_suffix(b"_vararg"),
        (stem, _) => stem.strip_suffix(b"_param_"),
    };
    function.map(|function| name.split_at(function.len()))
}

/// LLVM's labels start with `$L__`, and in other versions with `L` or nothing. `stem` is a label
/// less the number at its end.
fn label(stem: &[u8]) -> Option<Generated> {
    let unprefixed = stem.strip_prefix(b"$L__").or_else(|| stem.strip_prefix(b"L"));
    // A block or a jump table has its function's number too: `BB3_`, `JTI3_`.
    let is_block_or_table = |stem: &[u8]| {
        stem.strip_suffix(b"_")
            .is_some_and(|stem| matches!(split_digits(stem), (b"BB" | b"JTI", [_, ..])))
    };
    match unprefixed.unwrap_or(stem) {
        b"prototype_" | b"$L_brx_" => Some(Generated::CodeLabel),
        stem if is_block_or_table(stem) => Some(Generated::CodeLabel),
        b"tmp" | b"func_begin" | b"func_end" | b"info_string" | b"pubNames_start"
        | b"pubNames_begin" | b"pubNames_end" | b"pubTypes_start" | b"pubTypes_begin"
        | b"pubTypes_end"
            if unprefixed.is_some() =>
        {
            Some(Generated::DebugLabel)
        }
        _ => stem.starts_with(b"$L__").then_some(Generated::DebugLabel),
    }
}
