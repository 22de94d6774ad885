//! Runs the cases in `testdata/examples`. `testdata/README.md` explains their notation.

use std::panic::catch_unwind;

use ptxfix_rewrite::{Options, Plan, Refusal, Repaired, repair};
use testkit::inputs::HEADER;
use testkit::oracle;

#[test]
fn every_example_holds() {
    let mut failures = Vec::new();
    for path in testkit::testdata("examples", "txt") {
        let file = std::fs::read_to_string(&path).unwrap();
        assert!(file.starts_with("=== "), "{} starts with no title", path.display());
        let (mut line, mut title) = (1, "");
        let lines: Vec<&str> = file.lines().collect();
        for case in lines.chunk_by(|_, next| !next.starts_with("=== ") && *next != "---") {
            title = case[0].strip_prefix("=== ").unwrap_or(title);
            if catch_unwind(|| check(case[1..].join("\n").trim_end())).is_err() {
                failures.push(format!("{}:{line}: {title}", path.display()));
                eprintln!("... in {}", failures[failures.len() - 1]);
            }
            line += case.len();
        }
    }
    assert!(failures.is_empty(), "these fail:\n{}", failures.join("\n"));
}

/// Checks one case: its header lines and its PTX.
pub fn check(case: &str) {
    let items: Vec<&str> = values(case, "each").flat_map(|list| list.split(", ")).collect();
    if items.is_empty() {
        check_once(case);
    }
    for item in items {
        let old = item.split_once('→').map_or(item, |(old, _)| old);
        check_once(&case.replace("@@", &format!("«{item}»")).replace("~~", old));
    }
}

/// What the header lines with this key say.
fn values<'a>(case: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let header = case.lines().map_while(|line| line.strip_prefix("> "));
    header.filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "))
}

fn check_once(case: &str) {
    let [options, each, warnings, refusals] =
        ["options", "each", "warning", "refusal"].map(|key| values(case, key).collect::<Vec<_>>());
    let header_len = options.len() + each.len() + warnings.len() + refusals.len();
    let marked = case.splitn(header_len + 1, '\n').nth(header_len).expect("the case has PTX");
    assert!(!marked.is_empty() && !marked.starts_with("> "), "no PTX, or an unknown header line");
    let (options, marked) = (parse_options(&options.join(" ")), marked.replace('␀', "\0"));

    let (messages, expected) = if refusals.is_empty() {
        (warnings_with(&options, &marked), warnings)
    } else {
        (vec![refusal_with(&options, &marked).to_string()], [refusals, warnings].concat())
    };
    assert!(
        messages.len() == expected.len()
            && messages.iter().zip(&expected).all(|(message, part)| message.contains(part)),
        "expected {expected:#?}, found {messages:#?} for\n{marked}"
    );
}

fn parse_options(line: &str) -> Options {
    let line = line.replace("--strip-debug", "--strip debug");
    let words: Vec<&str> = line.split_whitespace().collect();
    words.chunks(2).fold(Options::default(), |options, option| match *option {
        ["--scheme", name] => options.scheme(name.parse().unwrap()),
        ["--enable", name] => options.enable(name.parse().unwrap()),
        ["--disable", name] => options.disable(name.parse().unwrap()),
        ["--min-version", version] => options.min_version(version.parse().unwrap()).unwrap(),
        ["--max-version", version] => options.max_version(version.parse().unwrap()).unwrap(),
        ["--target", target] => options.target(target.parse().unwrap()).unwrap(),
        ["--strip", "debug"] => options.strip_debug(),
        ["--stub", name] => options.stub(name),
        ["--rename", pair] => {
            let (old, new) = pair.rsplit_once('=').expect("OLD=NEW");
            options.rename(old, new).unwrap()
        }
        _ => panic!("unknown option {option:?}"),
    })
}

/// With a header unless it has its own, and with enough after it for the vector pass to run.
pub fn module(body: &str) -> String {
    let header = if body.contains(".version") { "" } else { HEADER };
    format!("{header}{body}{}", " ".repeat(600))
}

/// Splits text in which each `«old→new»` is an edit into the input and the expected output.
fn split(marked: &str) -> (String, String) {
    let (mut before, mut after) = (String::new(), String::new());
    for part in marked.split('«') {
        let (edit, rest) = part.split_once('»').unwrap_or(("→", part));
        let (old, new) = edit.split_once('→').expect("an edit is «old→new»");
        before.extend([old, rest]);
        after.extend([new, rest]);
    }
    (before, after)
}

/// Checks the edits in `marked` under every shortcut and cut, and returns the warnings.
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
    warnings.iter().map(|warning| warning.concern.clone()).collect()
}

/// Checks that the only refusal is at the text between `«` and `»`.
pub fn refusal_with(options: &Options, marked: &str) -> Refusal {
    let marked = module(marked);
    let text = marked.replace(['«', '»'], "");
    assert_eq!(oracle::check_repair(text.as_bytes(), options), None, "not refused:\n{marked}");
    let refusals = Plan::new(text.as_bytes(), options).outcome.unwrap_err();
    let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
    let spans: Vec<_> = refusals.iter().map(|refusal| refusal.span.clone()).collect();
    assert_eq!(spans, [span], "refused elsewhere:\n{marked}");
    refusals[0].clone()
}
