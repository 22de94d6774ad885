//! Builds the targets in `xtask/fuzz` with libFuzzer's coverage, and runs them.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cargo, execute};

const TARGETS: [&str; 6] = ["lexer", "repair", "ir", "map", "rename_file", "arguments"];

/// What cargo-fuzz passes, less the sanitizers, which need a nightly compiler.
const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cdebug-assertions";

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let seconds: u32 =
        arguments.first().map_or(Ok(300), |text| text.parse()).context("expected SECONDS")?;
    let (root, work) = (testkit::root(), testkit::root().join("target/fuzz"));
    // With an explicit target, build scripts are spared the flags.
    let build = [
        "build",
        "--release",
        "--manifest-path=xtask/fuzz/Cargo.toml",
        "--target=host-tuple",
        "--target-dir",
    ];
    execute(cargo().args(build).arg(&work).env("RUSTFLAGS", COVERAGE))?;
    let host = String::from_utf8(Command::new("rustc").arg("--print=host-tuple").output()?.stdout)?;

    let chosen: Vec<&str> = arguments.iter().skip(1).map(String::as_str).collect();
    for target in if chosen.is_empty() { &TARGETS[..] } else { &chosen } {
        let corpus = work.join("corpus").join(target);
        fs::create_dir_all(&corpus)?;
        execute(
            Command::new(work.join(host.trim()).join("release").join(target))
                .args([corpus, root.join("testdata")])
                .args([
                    format!("-max_total_time={seconds}"),
                    "-max_len=600".into(),
                    "-timeout=5".into(),
                ])
                .arg(format!("-dict={}", root.join("xtask/fuzz/words.dict").display()))
                .arg(format!("-artifact_prefix={}/{target}-", work.display())),
        )
        .context("keep the input that it names as testdata/fuzz/NAME.bin")?;
    }
    Ok(())
}
