//! The inner names that compilers make up. Their authors never meant them to hide anything.

use ptxfix_lex::spelling::split_digits;
use ptxfix_lex::{Inner, InnerSet, Names};

pub(crate) const PARAMETERS: InnerSet =
    InnerSet::of(&[Inner::KernelParameter, Inner::ImageParameter, Inner::FunctionParameter]);
pub(crate) const LABELS: InnerSet = InnerSet::of(&[Inner::Label, Inner::SectionLabel]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MadeUp {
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
    /// `$L__BB0_1`, `prototype_0`, `$L_brx_0`
    CodeLabel,
    /// `$L__tmp0`, `$L__func_begin0`, and others that only debug data refers to.
    DebugLabel,
}

impl MadeUp {
    /// What a compiler means by an inner name of this spelling.
    pub(crate) fn of(name: &[u8], names: &Names) -> Option<MadeUp> {
        let is_function =
            |function: &[u8]| names.find(function).is_some_and(|id| names[id].is_function());
        match split_digits(name) {
            (b"temp_param_reg", []) => Some(MadeUp::Scratch),
            (b"dst" | b"cmp" | b"swap" | b"amt", []) => Some(MadeUp::WideScratch),
            _ if split_parameter(name).is_some_and(|(function, _)| is_function(function)) => {
                Some(MadeUp::Parameter)
            }
            (b"func_retval", [_, ..]) => Some(MadeUp::Result),
            (b"param" | b"retval", [_, ..]) => Some(MadeUp::Slot),
            (b"__local_depot", [_, ..]) => Some(MadeUp::Depot),
            (stem, [_, ..]) => label(stem),
            _ => None,
        }
    }

    /// What it is declared as. Any other declaration of the spelling is a person's.
    pub(crate) fn kinds(self) -> InnerSet {
        match self {
            MadeUp::Parameter | MadeUp::Result => PARAMETERS,
            MadeUp::Slot => InnerSet::of(&[Inner::KernelSlot, Inner::FunctionSlot]),
            MadeUp::Scratch => InnerSet::of(&[Inner::Register]),
            MadeUp::WideScratch => InnerSet::of(&[Inner::WideRegister]),
            MadeUp::Depot => InnerSet::of(&[Inner::Variable]),
            MadeUp::CodeLabel | MadeUp::DebugLabel => LABELS,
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

/// LLVM's labels start with `$L__`, and in older versions with `L` or nothing.
fn label(stem: &[u8]) -> Option<MadeUp> {
    let unprefixed = stem.strip_prefix(b"$L__").or_else(|| stem.strip_prefix(b"L"));
    let is_block = |stem: &[u8]| {
        stem.strip_suffix(b"_").is_some_and(|block| matches!(split_digits(block), (b"BB", [_, ..])))
    };
    match unprefixed.unwrap_or(stem) {
        b"prototype_" | b"$L_brx_" => Some(MadeUp::CodeLabel),
        stem if is_block(stem) => Some(MadeUp::CodeLabel),
        b"tmp" | b"func_begin" | b"func_end" | b"info_string" | b"pubNames_start"
        | b"pubNames_begin" | b"pubNames_end" | b"pubTypes_start" | b"pubTypes_begin"
        | b"pubTypes_end"
            if unprefixed.is_some() =>
        {
            Some(MadeUp::DebugLabel)
        }
        _ => stem.starts_with(b"$L__").then_some(MadeUp::DebugLabel),
    }
}
