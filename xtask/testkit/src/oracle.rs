//! What has to hold for any input at all. The property tests and the fuzz targets both call this.

use ptxfix_lex::testing::Strategy;
use ptxfix_lex::{Hints, Module, NameId, ir};
use ptxfix_rewrite::{Options, Plan, Rule, Scheme, repair_ir};

/// The plain way to read a module, which all others have to agree with.
const REFERENCE: Strategy = Strategy { skips_nothing: true, chunk_len: None };

const OTHERS: [Strategy; 3] = [
    Strategy { skips_nothing: false, chunk_len: None },
    Strategy { skips_nothing: false, chunk_len: Some(97) },
    Strategy { skips_nothing: true, chunk_len: Some(7) },
];

/// Panics if a shortcut or a cut changes any answer of the lexer.
pub fn check_lexer(text: &[u8]) {
    let hints = Hints { reserved: &[b"%tid", b"WARP_SZ"], opcodes: &["call"], ..Hints::default() };
    let spellings: Vec<Vec<u8>> =
        REFERENCE.run(|| Module::scan(text, &hints).all_spellings().map(<[u8]>::to_vec).collect());
    let ask =
        |strategy: Strategy| strategy.run(|| answers(&Module::scan(text, &hints), &spellings));
    let expected = ask(REFERENCE);
    for strategy in OTHERS {
        let found = ask(strategy);
        let same = found.iter().zip(&expected).take_while(|(one, other)| one == other).count();
        let text = text.trim_ascii_end().escape_ascii();
        assert_eq!(found.get(same), expected.get(same), "{strategy:?} of {text}");
    }
}

/// All that `module` says, in words that do not depend on its ids.
fn answers(module: &Module, spellings: &[Vec<u8>]) -> Vec<String> {
    let spell = |id: NameId| module[id].spelling.escape_ascii().to_string();
    let mut answers =
        vec![format!("{:?}", (module.locations(), module.functions().collect::<Vec<_>>()))];
    answers.extend(
        module
            .statements()
            .iter()
            .map(|found| format!("{:?}", (module.span(found.text), &found.form))),
    );
    answers.extend(spellings.iter().map(|name| {
        format!(
            "{:?}",
            (name.escape_ascii().to_string(), module.declares(name), module.range_len(name))
        )
    }));
    answers.extend(module.names().map(|(id, name)| {
        format!(
            "{:?}",
            (
                spell(id),
                name.symbol,
                name.locals,
                name.range,
                name.is_legal,
                module.hidden_by(id).collect::<Vec<_>>()
            )
        )
    }));
    // Each of these questions can take another way through the lexer.
    let all: Vec<NameId> = module.names().map(|(id, _)| id).collect();
    let illegal: Vec<NameId> = all.iter().copied().filter(|&id| !module[id].is_legal).collect();
    for wanted in [&[], &illegal[..], &all[all.len().saturating_sub(2)..], &all] {
        let uses = module.uses_of(wanted);
        answers.extend(uses.iter().map(|found| {
            format!(
                "{:?}",
                (found.span, found.role, found.name.map(spell), found.local, wanted.len())
            )
        }));
    }
    answers
}

/// The repaired text, unless it is refused. Panics if a shortcut or a cut makes any difference, or
/// if a line end is lost.
pub fn check_repair(text: &[u8], options: &Options) -> Option<Vec<u8>> {
    let plan = |strategy: Strategy| {
        let Plan { findings, warnings, outcome, .. } = strategy.run(|| Plan::new(text, options));
        (findings, warnings, outcome.map(|patch| patch.apply().into_owned()))
    };
    let shown = text.trim_ascii_end().escape_ascii();
    let (findings, warnings, outcome) = plan(REFERENCE);
    for strategy in OTHERS {
        let other = plan(strategy);
        assert_eq!((&other.0, &other.1), (&findings, &warnings), "{strategy:?} of {shown}");
        assert!(other.2 == outcome, "{strategy:?} of {shown}");
    }
    let repaired = outcome.ok()?;
    let lines = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
    assert_eq!(lines(&repaired), lines(text), "line numbers change in {shown}");
    assert_eq!(findings.is_empty(), repaired == text, "findings and edits disagree for {shown}");
    Some(repaired)
}

/// `text` as a module: with a `.version` before it, and room after it for the vector pass to run.
pub fn as_module(text: &[u8]) -> Vec<u8> {
    [b".version 6.3\n", text, &[b' '; 600]].concat()
}

/// [`check_repair`] under options that the length of `text` picks.
pub fn check_any_repair(text: &[u8]) {
    let mut options = Options::default().scheme(Scheme::ALL[text.len() % Scheme::ALL.len()]);
    if text.len().is_multiple_of(3) {
        options = Rule::ALL
            .iter()
            .copied()
            .fold(options, Options::enable)
            .rename("k", "chosen")
            .expect("it is legal");
    }
    check_repair(&as_module(text), &options);
}

/// Panics unless the repair of this IR is refused, or renames one to one and leaves nothing to do.
pub fn check_any_ir(text: &[u8]) {
    let options = Options::default().scheme(Scheme::ALL[text.len() % Scheme::ALL.len()]);
    let _ = repair_ir(text, &options);
    let text = [b"target triple = \"nvptx64\"\n", text].concat();
    let Ok(repaired) = repair_ir(&text, &options) else { return };
    let shown = text.escape_ascii();
    assert_eq!(repaired.findings.is_empty(), *repaired.text == *text, "{shown}");

    let shape = |text: &[u8]| {
        let ir::Module { globals, unnamed, uses, assembly, .. } = ir::Module::scan(text);
        let first_of = |name: &[u8]| globals.iter().position(|global| *global.name == *name);
        let symbols: Vec<_> = globals.iter().map(|global| first_of(&global.name)).collect();
        let roles: Vec<_> = uses.iter().map(|found| found.role).collect();
        (symbols, unnamed, roles, assembly.len())
    };
    assert_eq!(shape(&repaired.text), shape(&text), "{shown}");
    let again = repair_ir(&repaired.text, &options).map(|again| again.findings);
    assert_eq!(again, Ok(Vec::new()), "{shown}");
}
