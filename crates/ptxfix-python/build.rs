//! Builds both programs into `OUT_DIR`, where the wheel takes them from. maturin itself builds
//! either a module or programs, and never both.

use std::env::var;
use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const SOURCES: [&str; 5] =
    ["../ptxfix", "../ptxfix-lex", "../ptxfix-rewrite", "../../Cargo.toml", "../../Cargo.lock"];

fn main() -> Result<(), Box<dyn Error>> {
    if !cfg!(feature = "programs") {
        return Ok(());
    }
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let (out, target, profile) = (PathBuf::from(var("OUT_DIR")?), var("TARGET")?, var("PROFILE")?);
    // The cargo that runs this script has locked its own folders.
    let work = out.join("cargo");
    let status = Command::new(var("CARGO")?)
        .args(["build", "--locked", "--package=ptxfix", "--bins", "--target", &target])
        .args((profile == "release").then_some("--release"))
        .arg("--config=profile.release.strip=true")
        .env("CARGO_TARGET_DIR", &work)
        .env("CARGO_BUILD_BUILD_DIR", &work)
        .status()?;
    if !status.success() {
        return Err("cannot build the programs".into());
    }
    let suffix = if var("CARGO_CFG_TARGET_OS")? == "windows" { ".exe" } else { "" };
    for program in ["ptxfix", "ptxfix-ptxas"].map(|name| format!("{name}{suffix}")) {
        fs::copy(work.join(&target).join(&profile).join(&program), out.join(&program))?;
    }
    Ok(())
}
