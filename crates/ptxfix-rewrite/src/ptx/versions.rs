//! The lowest `.version` for each target, and for each kind of debug data.

use ptxfix_lex::spelling::decimal;
use ptxfix_lex::syntax::{Form, SOURCE_SECTION, Statement, Version};
use ptxfix_lex::{Module, Role, Uses};

use crate::proposal::Removed;

/// Measured with ptxas 11.8, 12.9 and 13.5.
const TARGETS: [(Version, &str); 21] = [
    (Version::new(3, 0), "30"),
    (Version::new(3, 1), "35"),
    (Version::new(4, 0), "32 50"),
    (Version::new(4, 1), "37 52"),
    (Version::new(4, 2), "53"),
    (Version::new(5, 0), "60 61 62"),
    (Version::new(5, 1), "70"),
    (Version::new(6, 1), "72"),
    (Version::new(6, 3), "75"),
    (Version::new(7, 0), "80"),
    (Version::new(7, 1), "86"),
    (Version::new(7, 4), "87"),
    (Version::new(7, 8), "89 90"),
    (Version::new(8, 0), "90a"),
    (Version::new(8, 6), "100 100a 101 101a"),
    (Version::new(8, 7), "120 120a"),
    (Version::new(8, 8), "100f 101f 103 103a 103f"),
    (Version::new(8, 8), "120f 121 121a 121f"),
    (Version::new(9, 0), "88"),
    (Version::new(9, 0), "110 110a 110f"),
    (Version::new(9, 4), "107 107a 107f"),
];

/// For each finished series from 1.x on, its last version.
const LAST_MINORS: [u32; 8] = [5, 3, 2, 3, 1, 5, 8, 8];

/// A version that some part of a module needs, and that part in words.
pub(crate) type Need = (Version, String);

/// Whether `version` is one of PTX, or may come to be.
pub(crate) fn may_exist(Version { major, minor }: Version) -> bool {
    let series = (major as usize).checked_sub(1);
    series.is_some_and(|series| minor <= LAST_MINORS.get(series).copied().unwrap_or(9))
}

/// The `90a` of `sm_90a` or `compute_90a`, if `word` names an architecture.
pub(crate) fn architecture(word: &[u8]) -> Option<&[u8]> {
    word.strip_prefix(b"sm_").or_else(|| word.strip_prefix(b"compute_"))
}

/// The `90` of `sm_90a`.
pub(crate) fn generation(word: &[u8]) -> Option<u32> {
    match architecture(word)? {
        [digits @ .., b'a' | b'f'] | digits => decimal(digits),
    }
}

/// What a word of `.target` needs, if it is an architecture that is known.
pub(crate) fn for_target(word: &[u8]) -> Option<Need> {
    let wanted = architecture(word)?;
    let (version, _) =
        TARGETS.iter().find(|(_, names)| names.split(' ').any(|name| name.as_bytes() == wanted))?;
    Some((*version, format!("the target is `{}`", word.escape_ascii())))
}

/// What the sections need that are not `removed`.
pub(crate) fn for_sections(module: &Module, uses: &Uses, removed: &Removed) -> Option<Need> {
    let kept = || {
        module
            .statements()
            .iter()
            .filter(|statement| !removed.contains(module.span(statement.text)))
    };
    let is_source = |statement: &Statement| {
        matches!(statement.form, Form::Unknown { keyword: SOURCE_SECTION, .. })
    };
    let has_label = |statement: &Statement| {
        matches!(statement.form, Form::Section { first_label: Some(_), .. })
    };
    let (version, feature) = if kept().any(is_source) {
        (Version::new(9, 4), "source text")
    } else if uses.iter().any(|found| found.role == Role::Subtracted) {
        (Version::new(7, 5), "a label difference or a negative number")
    } else if kept().any(has_label) {
        (Version::new(7, 0), "a label")
    } else {
        return None;
    };
    Some((version, format!("a section has {feature}")))
}

/// What the `.loc`s need that are not `removed`, if that is above `version`. Finding them takes a
/// scan of its own.
pub(crate) fn for_locations_above(
    version: Version,
    module: &Module,
    removed: &Removed,
) -> Option<Need> {
    const INLINED: Version = Version::new(7, 0);
    let is_inlined = |span| {
        !removed.contains(span)
            && memchr::memmem::find(module.text_at(span), b"inlined_at").is_some()
    };
    (version < INLINED && module.locations().into_iter().any(is_inlined))
        .then(|| (INLINED, "a `.loc` has `inlined_at`".to_owned()))
}
