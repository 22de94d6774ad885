//! Runs the files in `testdata`. Its README says how to add one.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use testkit::tools::{self, assemble};
use testkit::{cubin, testdata, twin};

use crate::PTXFIX;

fn fix(text: &[u8]) -> Output {
    tools::run(Command::new(PTXFIX).args(["--output-format", "concise"]), text)
}

fn repaired(path: &Path) -> Vec<u8> {
    tools::output_of(Command::new(PTXFIX).arg(path), b"")
}

/// The diff and the messages are compared with `NAME.expected`, which `PTXFIX_BLESS=1` writes.
#[test]
fn each_case_gives_the_expected_output() {
    for (folder, status) in [("rejected", 1), ("miscompiled", 1), ("refused", 2)] {
        for path in testdata(folder, "ptx") {
            let mut diff = Command::new(PTXFIX);
            diff.args(["--diff", "--output-format", "concise"])
                .arg(path.file_name().unwrap())
                .current_dir(path.parent().unwrap());
            let output = tools::run(&mut diff, b"");
            let (actual, expected) =
                ([output.stdout, output.stderr].concat(), path.with_extension("expected"));
            if std::env::var_os("PTXFIX_BLESS").is_some() {
                fs::write(&expected, &actual).unwrap();
            }
            assert_eq!(output.status.code(), Some(status), "{}", path.display());
            let expected = fs::read(&expected).expect("PTXFIX_BLESS=1 writes this file");
            assert_eq!(
                String::from_utf8_lossy(&actual),
                String::from_utf8_lossy(&expected),
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn each_case_is_rejected_before_and_accepted_after() {
    let assemblers = tools::assemblers();
    for (folder, is_rejected) in [("rejected", true), ("miscompiled", false)] {
        for path in testdata(folder, "ptx") {
            let (before, after) = (fs::read(&path).unwrap(), repaired(&path));
            assert_eq!(fix(&after).stdout, after, "a second run changes {}", path.display());
            for ptxas in &assemblers {
                assemble(ptxas, &after, &[])
                    .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            }
            // Some faults trouble only one version.
            if assemblers.len() == tools::TOOLKITS.len() {
                assert_eq!(
                    assemblers.iter().any(|ptxas| assemble(ptxas, &before, &[]).is_err()),
                    is_rejected,
                    "{}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn each_case_is_the_same_program_as_its_clean_twin() {
    let assemblers = tools::assemblers();
    for path in [testdata("rejected", "twin"), testdata("miscompiled", "twin")].concat() {
        let (twin, after, what) = (
            fs::read(&path).unwrap(),
            repaired(&path.with_extension("ptx")),
            path.display().to_string(),
        );
        twin::assert_same(&after, &twin, &what);
        for ptxas in &assemblers {
            cubin::assert_same_program(
                &assemble(ptxas, &after, &[]).unwrap(),
                &assemble(ptxas, &twin, &[]).unwrap(),
                &what,
            );
        }
    }
}

#[test]
fn a_global_named_param0_no_longer_changes_the_code() {
    let path = testkit::root().join("testdata/miscompiled/global-named-param0.ptx");
    let before = fs::read_to_string(&path).unwrap();
    let harmless = before
        .replace(".u32 param0 = 7", ".u32 harmless = 7")
        .replace("%r4, [param0]", "%r4, [harmless]");
    for ptxas in tools::assemblers() {
        let build = |text: &[u8]| assemble(&ptxas, text, &[]).unwrap();
        assert!(!cubin::is_same_program(&build(before.as_bytes()), &build(harmless.as_bytes())));
        cubin::assert_same_program(&build(&repaired(&path)), &build(harmless.as_bytes()), "param0");
    }
}

#[test]
fn a_refused_case_gives_no_output() {
    for path in testdata("refused", "ptx") {
        let output = fix(&fs::read(&path).unwrap());
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{}", path.display());
    }
}

#[test]
fn a_case_that_needs_no_repair_comes_out_as_it_went_in() {
    for path in testdata("unchanged", "ptx") {
        let text = fs::read(&path).unwrap();
        let output = fix(&text);
        assert!(
            output.status.success() && output.stdout == text && output.stderr.is_empty(),
            "{}",
            path.display()
        );
    }
}

#[test]
fn a_case_as_people_save_it_gives_the_same_result() {
    let variants: [fn(&str) -> String; 4] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().to_owned(),
        |text| text.replace('\t', "    "),
        |text| format!("{text}\0"),
    ];
    for path in testdata("rejected", "ptx") {
        let (before, after) =
            (fs::read_to_string(&path).unwrap(), String::from_utf8(repaired(&path)).unwrap());
        for variant in variants {
            assert_eq!(
                String::from_utf8(fix(variant(&before).as_bytes()).stdout).unwrap(),
                variant(&after),
                "{}",
                path.display()
            );
        }
        let with_bom =
            [b"\xEF\xBB\xBF// caf\xE9\n", before.trim_start_matches('\u{FEFF}').as_bytes()]
                .concat();
        assert_eq!(
            String::from_utf8(fix(&with_bom).stdout).unwrap(),
            format!("// caf\\351\n{after}")
        );
    }
}
