//! What has to hold for any input at all. The property tests and the fuzz targets both call this.

use ptxfix_lex::{Name, Occurrence, Outline, Reading, Role, Serial, Workers};
use ptxfix_rewrite::{Finding, Options, Plan, Refusal, Rule, Scheme, Warning};

/// Cuts the text wherever it can, into chunks of about this many bytes.
#[derive(Clone, Copy, Debug)]
pub struct Chunks(pub usize);

impl Workers for Chunks {
    fn chunk_count(&self, len: usize) -> usize {
        len / self.0 + 1
    }

    fn map<T: Send, R: Send>(&self, items: Vec<T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
        Serial.map(items, job)
    }
}

/// Panics if a quicker reading, or a cut, hides or adds a use of a name that it claims to find.
pub fn check_lexer(text: &[u8]) {
    let full = Outline::scan(text, Reading::Full, &Serial);
    for (reading, chunk_len) in
        [(Reading::Quick, 97), (Reading::Careful, usize::MAX), (Reading::Full, 13)]
    {
        let outline = Outline::scan(text, reading, &Chunks(chunk_len));
        // The plan reads again if such a name is declared, since it can change what a word means.
        if outline.names.iter().any(|(_, name)| {
            name.reading > reading && (!name.is_legal || name.reading == Reading::Full)
        }) {
            continue;
        }
        let is_claimed = |name: &Name| name.reading <= reading;
        let (found, expected) = (uses(&outline, is_claimed), uses(&full, is_claimed));
        let same =
            found.iter().zip(&expected).take_while(|(found, expected)| found == expected).count();
        assert_eq!(
            found.get(same),
            expected.get(same),
            "{reading:?} of {}",
            text.trim_ascii_end().escape_ascii()
        );
    }
}

fn uses(outline: &Outline, is_watched: impl Fn(&Name) -> bool) -> Vec<(String, Occurrence)> {
    let watched = outline.names.iter().filter(|(_, name)| is_watched(name)).map(|(id, _)| id);
    let found = outline
        .search(watched, &Serial)
        .into_iter()
        .flatten()
        .filter(|found| found.role != Role::Parenthesized);
    let named = found
        .filter_map(|found| Some((&outline.names[found.name?], found)))
        .filter(|(name, _)| is_watched(name));
    named
        .map(|(name, found)| {
            (name.spelling.escape_ascii().to_string(), Occurrence { name: None, ..found })
        })
        .collect()
}

/// The repaired text, unless it is refused. Panics if the reading or the chunks make any
/// difference, or if a line end is lost.
pub fn check_repair(text: &[u8], options: &Options) -> Option<Vec<u8>> {
    type Outcome = Result<Vec<u8>, Vec<Refusal>>;
    fn summary(plan: Plan<'_>) -> (Vec<Finding<'_>>, Vec<Warning>, Outcome) {
        (plan.findings, plan.warnings, plan.outcome.map(|patch| patch.apply().into_owned()))
    }
    let full = summary(Plan::with_reading(text, options, Reading::Full, &Serial));
    for (reading, chunk_len) in
        [(Reading::Quick, usize::MAX), (Reading::Quick, 7), (Reading::Careful, 211)]
    {
        let other = summary(Plan::with_reading(text, options, reading, &Chunks(chunk_len)));
        let what = format_args!(
            "{reading:?} in chunks of {chunk_len}, for {}",
            text.trim_ascii_end().escape_ascii()
        );
        assert_eq!((&other.0, &other.1), (&full.0, &full.1), "{what}");
        assert!(other.2 == full.2, "{what}");
    }
    let (findings, _, repaired) = full;
    let repaired = repaired.ok()?;
    let lines = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
    // Only a quoted name can have a line end in it.
    let has_broken_name = findings.iter().any(|finding| text[finding.span.clone()].contains(&b'"'));
    assert!(
        has_broken_name || lines(&repaired) == lines(text),
        "line numbers change in {}",
        text.escape_ascii()
    );
    assert_eq!(
        findings.is_empty(),
        repaired == text,
        "findings and edits disagree for {}",
        text.escape_ascii()
    );
    Some(repaired)
}

/// `text` as a module: with a `.version` before it, and room after it for the vector pass to run.
pub fn as_module(text: &[u8]) -> Vec<u8> {
    [b".version 6.3\n", text, &[b' '; 140]].concat()
}

/// [`check_repair`] under options that the length of `text` picks.
pub fn check_any_repair(text: &[u8]) {
    let mut options = Options::default().scheme(Scheme::ALL[text.len() % Scheme::ALL.len()]);
    if text.len().is_multiple_of(3) {
        options = Rule::ALL
            .into_iter()
            .fold(options, Options::enable)
            .rename("k", "chosen")
            .expect("it is legal");
    }
    check_repair(&as_module(text), &options);
}
