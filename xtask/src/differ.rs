//! Checks that ptxfix reads PTX as ptxas does, on valid modules that no compiler would print.
//!
//! A variant is a valid module after one small edit. If ptxas accepts it, it has to come out
//! unchanged, and to come back as itself, up to renaming, once its names are spoiled.

mod spoil;
mod variant;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ptxfix_rewrite::{Options, repair};
use rayon::prelude::*;
use testkit::{tools, twin};

use self::spoil::{SPOILERS, Spoiler};

pub fn run(arguments: &[String]) -> Result<()> {
    let numbers: Vec<u64> = arguments.iter().take(2).map_while(|word| word.parse().ok()).collect();
    let count = numbers.first().map_or(usize::MAX, |&count| count as usize);
    let seed = numbers.get(1).copied().unwrap_or_else(|| fastrand::u64(..1_000_000));
    let mut paths: Vec<PathBuf> = arguments[numbers.len()..].iter().map(PathBuf::from).collect();
    if paths.is_empty() {
        let folders = [("unchanged", "ptx"), ("rejected", "twin"), ("miscompiled", "twin")];
        paths = folders.map(|(folder, extension)| testkit::testdata(folder, extension)).concat();
    }
    crate::tools::install(&[])?;
    let samples: Vec<Sample> = paths.into_par_iter().map(Sample::read).collect::<Result<_>>()?;

    // A sample that fails as it is would fail in nearly all its variants.
    let (mut accepted, mut failed) = (Vec::new(), 0);
    for sample in &samples {
        match check(&sample.text) {
            Ok(_) => accepted.push(sample),
            Err(failure) => {
                failure.report(&sample.path.display().to_string(), &format!("sample-{failed}"))?;
                failed += 1;
            }
        }
    }

    let texts: Vec<&[u8]> = accepted.iter().map(|sample| sample.text.as_slice()).collect();
    let mut variants = variant::all(&texts, seed);
    variants.truncate(count);
    let tried = variants.len();
    let outcomes = variants.into_iter().enumerate().par_bridge().filter_map(|(index, variant)| {
        let sample = accepted[variant.sample];
        let text = variant.apply(&sample.text);
        sample.assembler.accepts(&text).then(|| match check(&text) {
            Ok(outcome) => Ok(Some(outcome)),
            Err(failure) => {
                let origin =
                    format!("{}:{}", sample.path.display(), variant.describe(&sample.text));
                failure.report(&origin, &format!("{seed}-{index}")).map(|()| None)
            }
        })
    });
    let outcomes: Vec<Option<Outcome>> = outcomes.collect::<Result<_>>()?;
    let count_of = |outcome| outcomes.iter().filter(|&&found| found == outcome).count();
    failed += count_of(None);
    println!(
        "seed {seed}: {tried} variants of {} modules, {} valid, {} refused once spoiled, {failed} failed",
        accepted.len(),
        outcomes.len(),
        count_of(Some(Outcome::Refused)),
    );
    ensure!(failed == 0, "ptxfix does not read PTX as ptxas does");
    ensure!(!outcomes.is_empty(), "no variant was valid, so none was checked");
    Ok(())
}

/// A valid module, with a ptxas that accepts it.
struct Sample {
    path: PathBuf,
    text: Vec<u8>,
    assembler: Assembler,
}

impl Sample {
    fn read(path: PathBuf) -> Result<Self> {
        let text = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let newest_first = tools::assemblers().into_iter().rev();
        let assembler = newest_first
            .flat_map(|ptxas| FLAGS.map(|flags| Assembler { ptxas: ptxas.clone(), flags }))
            .find(|assembler| assembler.accepts(&text))
            .with_context(|| format!("no ptxas accepts {}", path.display()))?;
        Ok(Sample { path, text, assembler })
    }
}

/// The ways to assemble a sample. PTX 1.x cannot be assembled with `-c`.
const FLAGS: [&[&str]; 3] = [&["-c", "-arch=sm_90"], &["-c", "-arch=sm_120"], &["-arch=sm_75"]];

struct Assembler {
    ptxas: PathBuf,
    flags: &'static [&'static str],
}

impl Assembler {
    fn accepts(&self, text: &[u8]) -> bool {
        let scratch = tempfile::tempdir().expect("there is a temporary directory");
        let mut command = Command::new(&self.ptxas);
        command.args(self.flags).args(["-O0", "-", "-o"]).arg(scratch.path().join("out.cubin"));
        tools::run(&mut command, text).status.success()
    }
}

/// How a valid module passed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Repaired,
    /// With some names that can be read in two ways, it was refused.
    Refused,
}

fn check(valid: &[u8]) -> Result<Outcome, Failure> {
    let unchanged = match repaired(valid) {
        Ok(Ok(text)) if text == valid => Ok(()),
        Ok(Ok(text)) => {
            Err(format!("it was changed\n{}", difference(valid, &text, <[u8]>::to_vec)))
        }
        Ok(Err(error)) => Err(format!("it was refused: {error}")),
        Err(_) => Err("the repair panicked".to_owned()),
    };
    unchanged.map_err(|complaint| Failure { input: valid.to_vec(), complaint })?;

    let mut outcome = Outcome::Repaired;
    let expected = twin::canonical(valid);
    for spoiler @ Spoiler { pattern, .. } in &SPOILERS {
        let input = spoiler.apply(valid);
        let complaint = match repaired(&input) {
            Ok(Ok(text)) if twin::canonical(&text) == expected => continue,
            Ok(Ok(text)) => {
                format!("it is not its twin\n{}", difference(valid, &text, twin::canonical))
            }
            Ok(Err(_)) if spoiler.may_be_ambiguous => {
                outcome = Outcome::Refused;
                continue;
            }
            Ok(Err(error)) => format!("it was refused: {error}"),
            Err(_) => "the repair panicked".to_owned(),
        };
        return Err(Failure {
            input,
            complaint: format!("with names like {pattern}, {complaint}"),
        });
    }
    Ok(outcome)
}

fn repaired(text: &[u8]) -> std::thread::Result<Result<Vec<u8>, ptxfix_rewrite::Error>> {
    std::panic::catch_unwind(|| Ok(repair(text, &Options::default())?.text.into_owned()))
}

/// The first line at which two texts differ, if each is seen through `view`.
fn difference<T: PartialEq>(expected: &[u8], found: &[u8], view: fn(&[u8]) -> T) -> String {
    let [expected, found] = [expected, found]
        .map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let lengths: Vec<usize> = (1..=expected.len().min(found.len())).collect();
    let same = lengths
        .partition_point(|&len| view(&expected[..len].concat()) == view(&found[..len].concat()));
    let [expected, found] = [expected, found]
        .map(|lines| lines.get(same).copied().unwrap_or_default().trim_ascii().escape_ascii());
    format!("  @@ line {}\n  -{expected}\n  +{found}", same + 1)
}

/// A text that the repair got wrong.
struct Failure {
    input: Vec<u8>,
    complaint: String,
}

impl Failure {
    fn report(&self, origin: &str, stem: &str) -> Result<()> {
        let folder = testkit::root().join("target/differ");
        let path = folder.join(stem).with_extension("ptx");
        fs::create_dir_all(folder)?;
        fs::write(&path, &self.input)?;
        println!("{origin}: {}\n  saved as {}", self.complaint, path.display());
        Ok(())
    }
}
