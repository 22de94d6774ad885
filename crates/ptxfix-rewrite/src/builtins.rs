//! The spellings that ptxas keeps for itself.

use ptxfix_lex::{Name, spelling};

/// What a reserved name stands for where it is not the declared symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    /// `function_name` and `inlined_at`, which only a `.loc` has.
    LocKeyword,
    WarpSize,
    /// An undocumented 32-bit symbol.
    A7,
    Register32,
    Register64,
}

impl Builtin {
    pub(crate) fn of(name: &[u8]) -> Option<Builtin> {
        match name {
            b"function_name" | b"inlined_at" => Some(Builtin::LocKeyword),
            b"WARP_SZ" => Some(Builtin::WarpSize),
            b"A7" => Some(Builtin::A7),
            [b'%', register @ ..] => special_register(register),
            _ => None,
        }
    }

    /// The same for a declared name, whose first byte rules out nearly all.
    pub(crate) fn named(name: &Name) -> Option<Builtin> {
        matches!(name.initial, b'f' | b'i' | b'W' | b'A' | b'%')
            .then(|| Builtin::of(&name.spelling))
            .flatten()
    }

    /// Whether ptxas lexes it as a keyword, so that nothing at all can have this name.
    pub(crate) fn is_keyword(self) -> bool {
        matches!(self, Builtin::LocKeyword | Builtin::WarpSize)
    }
}

/// The names that nothing at all can have.
pub(crate) const KEYWORDS: [&[u8]; 3] = [b"function_name", b"inlined_at", b"WARP_SZ"];

pub(crate) fn is_reserved(name: &[u8]) -> bool {
    Builtin::of(name).is_some()
}

/// Whether anything may be called `name`.
pub(crate) fn is_sound(name: &[u8]) -> bool {
    spelling::is_legal(name) && !is_reserved(name)
}

fn special_register(name: &[u8]) -> Option<Builtin> {
    let is_numbered = |name: &[u8], stem: &str, count: u32| {
        name.starts_with(stem.as_bytes())
            && (0..count).any(|index| name[stem.len()..] == *index.to_string().as_bytes())
    };
    match name {
        b"clock64" | b"gridid" | b"globaltimer" | b"current_graph_exec" => {
            Some(Builtin::Register64)
        }
        [counter @ .., b'_', b'6', b'4'] if is_numbered(counter, "pm", 8) => {
            Some(Builtin::Register64)
        }
        b"tid"
        | b"ntid"
        | b"ctaid"
        | b"nctaid"
        | b"laneid"
        | b"warpid"
        | b"nwarpid"
        | b"smid"
        | b"nsmid"
        | b"clock"
        | b"clock_hi"
        | b"globaltimer_lo"
        | b"globaltimer_hi"
        | b"lanemask_eq"
        | b"lanemask_le"
        | b"lanemask_lt"
        | b"lanemask_ge"
        | b"lanemask_gt"
        | b"total_smem_size"
        | b"dynamic_smem_size"
        | b"aggr_smem_size"
        | b"is_explicit_cluster"
        | b"clusterid"
        | b"nclusterid"
        | b"cluster_ctaid"
        | b"cluster_nctaid"
        | b"cluster_ctarank"
        | b"cluster_nctarank"
        | b"reserved_smem_offset_begin"
        | b"reserved_smem_offset_end"
        | b"reserved_smem_offset_cap"
        | b"reserved_smem_offset_0"
        | b"reserved_smem_offset_1" => Some(Builtin::Register32),
        _ if is_numbered(name, "pm", 8) || is_numbered(name, "envreg", 32) => {
            Some(Builtin::Register32)
        }
        _ => None,
    }
}
