//! The library, through its public calls.

mod collisions;
mod generated;
mod limits;
mod meanings;
mod positions;
mod rules;
mod schemes;
mod soup;

use ptxfix_rewrite::{Options, Plan, Reason, Repaired, Serial, repair};
use testkit::inputs::HEADER;
use testkit::oracle;

/// Splits text in which each `«old→new»` is an edit into the input and the expected output.
fn split(marked: &str) -> (String, String) {
    let (mut before, mut after) = (String::new(), String::new());
    for part in marked.split('«') {
        let (edit, rest) = part.split_once('»').unwrap_or(("→", part));
        let (old, new) = edit.split_once('→').unwrap();
        before.extend([old, rest]);
        after.extend([new, rest]);
    }
    (before, after)
}

/// With a header unless it has its own, and with enough after it for the vector pass to run.
fn module(body: &str) -> String {
    let header = if body.contains(".version") { "" } else { HEADER };
    format!("{header}{body}{}", " ".repeat(140))
}

/// Checks the edits in `marked` under every reading and chunking, and returns the warnings.
#[track_caller]
fn warnings_with(options: &Options, marked: &str) -> Vec<String> {
    let (before, after) = split(&module(marked));
    let Repaired { text, warnings, .. } = repair(before.as_bytes(), options).unwrap();
    assert_eq!(String::from_utf8_lossy(&text).trim_end(), after.trim_end());
    oracle::check_lexer(before.as_bytes());
    oracle::check_repair(before.as_bytes(), options);
    let (crlf_before, crlf_after) = (before.replace('\n', "\r\n"), after.replace('\n', "\r\n"));
    assert_eq!(repair(crlf_before.as_bytes(), options).unwrap().text, crlf_after.as_bytes());
    if options.renames().next().is_none() {
        assert_eq!(repair(&text, options).unwrap().findings, [], "a second run finds more");
    }
    warnings.iter().map(|warning| warning.concern.to_string()).collect()
}

#[track_caller]
fn check_with(options: &Options, marked: &str) {
    assert_eq!(warnings_with(options, marked), [""; 0]);
}

#[track_caller]
fn check(marked: &str) {
    check_with(&Options::default(), marked);
}

#[track_caller]
fn check_warned(marked: &str, expected: &str) {
    let warnings = warnings_with(&Options::default(), marked);
    assert!(
        !warnings.is_empty()
            && warnings.iter().all(|warning| warning.contains(expected))
            && warnings.windows(2).all(|pair| pair[0] != pair[1]),
        "{warnings:?}"
    );
}

/// Checks that the only refusal is at the text between `«` and `»`.
#[track_caller]
fn refusal_with(options: &Options, marked: &str) -> Reason {
    let marked = module(marked);
    let text = marked.replace(['«', '»'], "");
    assert_eq!(oracle::check_repair(text.as_bytes(), options), None, "it is not refused");
    let refusals = Plan::new(text.as_bytes(), options, &Serial).outcome.unwrap_err();
    let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
    assert_eq!(refusals.iter().map(|refusal| refusal.span.clone()).collect::<Vec<_>>(), [span]);
    refusals[0].reason.clone()
}

#[track_caller]
fn check_ambiguous(marked: &str) {
    assert!(matches!(refusal_with(&Options::default(), marked), Reason::Ambiguous { .. }));
}

/// [`check`], where each `@@` is `old` that becomes `new`, and each `~~` is `old` that stays.
#[track_caller]
fn check_name(old: &str, new: &str, marked: &str) {
    check(&marked.replace("@@", &format!("«{old}→{new}»")).replace("~~", old));
}
