//! The spellings that ptxas keeps for itself.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::HashMap;
use ptxfix_lex::{Declaration, Module, Name, Span, Word, spelling};

/// What a reserved name stands for where it is not the declared name.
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

const SPELLINGS: [(Builtin, &str); 5] = [
    (Builtin::LocKeyword, "function_name inlined_at"),
    (Builtin::WarpSize, "WARP_SZ"),
    (Builtin::A7, "A7"),
    (
        Builtin::Register32,
        "%tid %ntid %ctaid %nctaid %laneid %warpid %nwarpid %smid %nsmid %sm_ctaid
        %clock %clock_hi %globaltimer_lo %globaltimer_hi
        %lanemask_eq %lanemask_le %lanemask_lt %lanemask_ge %lanemask_gt
        %total_smem_size %dynamic_smem_size %aggr_smem_size %perctamemorysize %tcgen05_tmem_cols
        %is_explicit_cluster %clusterid %nclusterid
        %cluster_ctaid %cluster_nctaid %cluster_ctarank %cluster_nctarank
        %locality_domain_id %locality_domain_supplemental_sm
        %reserved_smem_offset_begin %reserved_smem_offset_end %reserved_smem_offset_cap
        %reserved_smem_offset_0 %reserved_smem_offset_1
        %stackend %stackinit_entry %atexit_fragment_addr %devtool_at_exit_pc
        %pm0 %pm1 %pm2 %pm3 %pm4 %pm5 %pm6 %pm7
        %envreg0 %envreg1 %envreg2 %envreg3 %envreg4 %envreg5 %envreg6 %envreg7
        %envreg8 %envreg9 %envreg10 %envreg11 %envreg12 %envreg13 %envreg14 %envreg15
        %envreg16 %envreg17 %envreg18 %envreg19 %envreg20 %envreg21 %envreg22 %envreg23
        %envreg24 %envreg25 %envreg26 %envreg27 %envreg28 %envreg29 %envreg30 %envreg31",
    ),
    (
        Builtin::Register64,
        "%clock64 %gridid %globaltimer %current_graph_exec %perctamemoryoffset
        %pm0_64 %pm1_64 %pm2_64 %pm3_64 %pm4_64 %pm5_64 %pm6_64 %pm7_64",
    ),
];

static BUILTINS: LazyLock<HashMap<&[u8], Builtin>> = LazyLock::new(|| {
    let each = |(builtin, names): (Builtin, &'static str)| {
        names.split_ascii_whitespace().map(move |name| (name.as_bytes(), builtin))
    };
    SPELLINGS.into_iter().flat_map(each).collect()
});

impl Builtin {
    pub(crate) fn of(name: &[u8]) -> Option<Builtin> {
        BUILTINS.get(name).copied()
    }

    /// The same for a declared name.
    pub(crate) fn named(name: &Name) -> Option<Builtin> {
        name.is_reserved.then(|| Builtin::of(&name.spelling)).flatten()
    }

    /// Whether ptxas lexes it as a keyword, so that nothing at all can have this name.
    pub(crate) fn is_keyword(self) -> bool {
        matches!(self, Builtin::LocKeyword | Builtin::WarpSize)
    }
}

pub(crate) fn spellings() -> Vec<&'static [u8]> {
    BUILTINS.keys().copied().collect()
}

pub(crate) fn is_reserved(name: &[u8]) -> bool {
    Builtin::of(name).is_some()
}

/// Whether anything may be called `name`: it is legal, and not reserved.
pub(crate) fn is_allowed(name: &[u8]) -> bool {
    spelling::is_legal(name) && !is_reserved(name)
}

/// Whether `name` is a special register that has components, as in `%tid.x`.
pub(crate) fn is_vector_register(name: &[u8]) -> bool {
    matches!(
        name,
        b"%tid"
            | b"%ntid"
            | b"%ctaid"
            | b"%nctaid"
            | b"%clusterid"
            | b"%nclusterid"
            | b"%cluster_ctaid"
            | b"%cluster_nctaid"
    )
}

/// Those of `words` that are a `%tid.x` or the like, and cannot mean any `%tid` that is in scope.
pub(crate) fn components(module: &Module, words: &[Word]) -> BTreeSet<Span> {
    let mut is_vector: HashMap<Span, bool> = HashMap::default();
    let reads_component = |word: &&Word| {
        let mut tokens = spelling::tokens(&module.text()[word.span.start as usize..]);
        let first = tokens.next().unwrap_or_default();
        let (name, selector) = match memchr::memchr(b'.', first) {
            Some(dot) => first.split_at(dot),
            None => (first, tokens.next().unwrap_or_default()),
        };
        // `%tid.x` can be a declared name too, and a vector has components of its own.
        let is_meant = |found: Declaration| {
            let look_up = || module.variable_of(&found).is_some_and(|variable| variable.is_vector);
            module.text_at(found.span) != name
                || *is_vector.entry(found.span).or_insert_with(look_up)
        };
        is_vector_register(name)
            && matches!(selector, [b'.', b'x' | b'y' | b'z' | b'w' | b'r' | b'g' | b'b' | b'a'])
            && !word.declaration.is_some_and(is_meant)
    };
    words.iter().filter(reads_component).map(|word| word.span).collect()
}
