//! Times the release programs beside the floors, `cat` and `wc -l`, and beside `sed`.
//!
//! Commands take turns, and each counts with its fastest run. Noise only adds time, and a median
//! that it hits in `cat` would flatter ptxfix.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;
use testkit::inputs::{HEADER, Style, ir, module, repeat};

use crate::{cargo, execute};

const RUNS: usize = 7;
const LARGE: usize = 256_000_000;
const WIDE: usize = 100_000_000;
const SMALL: usize = 8000;

const CAT: &str = "cat in.ptx > $OUT/out";
const FIX: &str = "ptxfix -q in.ptx -o $OUT/out";
const CHECK: &str = "ptxfix --check --output-format concise in.ptx > $OUT/out";

const ROW_HEADER: &str = "\n| Case | Time / cat | ms |\n|---|---|---|";

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    execute(cargo().args(["build", "--release", "--package=ptxfix"]))?;
    let all = ["producers", "shapes", "options", "commands", "batch", "python", "phases"]
        .map(String::from);
    for part in if arguments.is_empty() { &all } else { arguments } {
        match part.as_str() {
            "producers" => producers(&Bench::new()?)?,
            "shapes" => shapes(&Bench::new()?)?,
            "options" => options(&Bench::new()?)?,
            "commands" => commands(&Bench::new()?)?,
            "batch" => batch(&Bench::new()?)?,
            "python" => crate::python::bench()?,
            "phases" => {
                execute(cargo().args(["bench", "--package=ptxfix-rewrite", "--bench=phases"]))?
            }
            _ => bail!("there is no benchmark {part}"),
        }
    }
    Ok(())
}

fn producers(bench: &Bench) -> Result<()> {
    println!(
        "\n| Input | fix / cat | pipe / cat\\|cat | check / wc | sed / fix | check, 1 thread / 2 | memory / input | cat, ms |\n|---|---|---|---|---|---|---|---|"
    );
    let inputs = [
        ("GCC, needing no repair", Style::Gcc, 0.0),
        ("Zig, Debug", Style::Zig, 0.25),
        ("rustc, debug", Style::Unoptimized, 0.25),
        ("nvcc `-G`, needing no repair", Style::NvccDebug, 0.0),
        ("rustc, `compiler_builtins`", Style::Rustc, 0.25),
        ("clang `-O0`", Style::Clang, 0.5),
        ("nvcc, optimized", Style::Nvcc, 0.25),
        ("llc `-g`", Style::Debug, 0.25),
    ];
    for (name, style, share) in inputs {
        bench.set_input(&module(style, LARGE, share))?;
        let [cat, fix, cat_cat, pipe, wc, check, check_1, check_2] = bench.time(
            RUNS,
            [
                CAT,
                FIX,
                "cat in.ptx | cat > $OUT/out",
                "cat in.ptx | ptxfix -q > $OUT/out",
                "wc -l in.ptx",
                CHECK,
                &format!("{CHECK} -j1"),
                &format!("{CHECK} -j2"),
            ],
        )?;
        // More runs of sed would take as long as all the rest.
        let [sed] = bench.time(2, [r"sed 's/\.llvm\./_llvm_/g' in.ptx > $OUT/out"])?;
        let memory = bench.peak_memory(FIX)? / LARGE as f64;
        let ratios = [fix / cat, pipe / cat_cat, check / wc, sed / fix, check_1 / check_2, memory]
            .map(|ratio| format!("{ratio:.2}"));
        println!("| {name} | {} | {cat:.1} |", ratios.join(" | "));
    }
    Ok(())
}

fn shapes(bench: &Bench) -> Result<()> {
    println!("{ROW_HEADER}");
    let dotted = format!("{HEADER}.global .u32 a.b;\n");
    let rustc = module(Style::Rustc, WIDE, 0.25);
    let shapes = [
        ("every name faulty", module(Style::Rustc, WIDE, 1.0)),
        (
            "a million faulty symbols",
            (0..1_000_000).fold(HEADER.to_owned(), |text, index| {
                text + &format!(".global .align 4 .u32 anon.{index};\n")
            }),
        ),
        (
            "one function",
            format!(
                "{dotted}.func f()\n{{\n{}\tret;\n}}\n",
                repeat(WIDE, |index| format!("\tadd.s32 \t%r{}, %r1, {index};\n", index % 999))
            ),
        ),
        (
            "one initializer",
            format!(
                "{dotted}.global .u64 t[] = {{{}a.b}};\n",
                repeat(WIDE, |index| format!("{}, ", index % 256))
            ),
        ),
        (
            "one debug section",
            format!(
                "{dotted}.section .debug_info\n{{\n{}.b64 a.b\n}}\n",
                repeat(WIDE, |index| format!(".b8 {}\n", index % 256))
            ),
        ),
        (
            "all on one line",
            rustc.lines().flat_map(|line| [line.split("//").next().unwrap_or(line), " "]).collect(),
        ),
        ("a variable named `param0`", format!("{rustc}.global .u32 param0;\n")),
        ("a variable named `%tid`", format!("{rustc}.global .u32 %tid;\n")),
    ];
    for (name, text) in shapes {
        bench.set_input(&text)?;
        bench.row(name, CAT, FIX)?;
    }
    Ok(())
}

fn options(bench: &Bench) -> Result<()> {
    println!("{ROW_HEADER}");
    bench.set_input(&(module(Style::Rustc, WIDE, 0.25) + ".global .u32 legal;\n"))?;
    for options in [
        "--scheme escape",
        "--scheme llvm",
        "--scheme openmp",
        "--scheme julia",
        "--scheme itanium",
        "--rename legal=other",
        "--map $OUT/map",
    ] {
        bench.row(
            &format!("`{}`", options.trim_end_matches(" $OUT/map")),
            CAT,
            &format!("{FIX} {options}"),
        )?;
    }
    for format in ["full", "concise", "json", "github"] {
        bench.row(
            &format!("`--check`, {format}"),
            CAT,
            &format!("{CHECK} --output-format {format}"),
        )?;
    }
    bench.row("`--diff`", CAT, "ptxfix --diff in.ptx > $OUT/out")?;
    bench.shell("ptxfix -q in.ptx -o fixed.ptx --map names.json")?;
    bench.row("`restore`", CAT, "ptxfix restore --map names.json < fixed.ptx > $OUT/out")?;
    Ok(())
}

/// The tools behind the stand-ins do nothing, so the time is that of the stand-in alone.
fn commands(bench: &Bench) -> Result<()> {
    bench.shell(
        "mkdir -p real/bin && cp /bin/true real/bin/ptxas && ptxfix -q toolkit cuda --from real --rename-host-symbols",
    )?;
    println!("{ROW_HEADER}");
    for (size, len, share) in [("8 KB", SMALL, 1.0), ("100 MB", WIDE, 0.25)] {
        let (faulty, clean) = (module(Style::Rustc, len, share), module(Style::Rustc, len, 0.0));
        let debug = module(Style::NvccDebug, len, 0.0);
        for (name, input, command) in [
            ("`ptxfix -o`", &faulty, FIX),
            ("`--strip-debug`, nvcc `-G`", &debug, &format!("{FIX} --strip-debug")),
            ("`symbols`", &faulty, "ptxfix symbols in.ptx > $OUT/out"),
            ("`symbols --undefined`", &faulty, "ptxfix symbols --undefined in.ptx > $OUT/out"),
            ("`ir`", &ir(len), "ptxfix ir -q in.ptx -o $OUT/out"),
            ("toolkit's ptxas", &faulty, "TMPDIR=$OUT cuda/bin/ptxas in.ptx"),
            ("toolkit's ptxas, needing no repair", &clean, "cuda/bin/ptxas in.ptx"),
            ("`ptxfix-ptxas`, needing no repair", &clean, "PTXFIX_PTXAS=true ptxfix-ptxas in.ptx"),
        ] {
            bench.set_input(input)?;
            bench.row(&format!("{name}, {size}"), CAT, command)?;
        }
    }
    Ok(())
}

fn batch(bench: &Bench) -> Result<()> {
    println!("{ROW_HEADER}");
    let small = [
        module(Style::Unoptimized, SMALL / 8, 0.0),
        module(Style::Rustc, SMALL, 0.0),
        module(Style::Rustc, SMALL, 1.0),
    ];
    for index in 0..10_000 {
        let folder = bench.work.path().join(format!("tree/{}", index / 100));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{index}.ptx")), &small[index % 3])?;
    }
    let find = "find tree -name '*.ptx' -exec cat {} + > $OUT/out";
    bench.row("10,000 files, `--check`", find, "ptxfix --check tree > $OUT/out")?;
    bench.row(
        "10,000 files, `--check`, concise",
        find,
        "ptxfix --check --output-format concise tree > $OUT/out",
    )?;
    bench.row(
        "10,000 files, `cp` and `--in-place`, against `cp`",
        "cp -r tree $OUT",
        "cp -r tree $OUT && ptxfix --in-place $OUT/tree",
    )
}

struct Bench {
    /// Holds the input. Output goes to memory, so that no disk is measured.
    work: TempDir,
}

impl Bench {
    fn new() -> Result<Bench> {
        let target = testkit::root().join("target");
        let work = tempfile::tempdir_in(&target)?;
        symlink(target.join("release"), work.path().join("bin"))?;
        Ok(Bench { work })
    }

    fn set_input(&self, text: &str) -> Result<()> {
        let path = self.work.path().join("in.ptx");
        fs::write(&path, text)?;
        Ok(fs::File::open(path)?.sync_all()?)
    }

    /// Prints how many times as long as `floor` the command takes.
    fn row(&self, name: &str, floor: &str, command: &str) -> Result<()> {
        let [floor, time] = self.time(RUNS, [floor, command])?;
        println!("| {name} | {:.1} | {time:.1} |", time / floor);
        Ok(())
    }

    /// In bytes, with the mapped input, as GNU time reports it.
    fn peak_memory(&self, command: &str) -> Result<f64> {
        self.shell(&format!("env time --format %M --output peak {command}"))?;
        let kibibytes: f64 = fs::read_to_string(self.work.path().join("peak"))?.trim().parse()?;
        Ok(kibibytes * 1024.0)
    }

    /// The least time of each command, in milliseconds.
    fn time<const N: usize>(&self, runs: usize, commands: [&str; N]) -> Result<[f64; N]> {
        let mut least = [f64::INFINITY; N];
        for _ in 0..runs {
            for (command, least) in commands.iter().zip(&mut least) {
                *least = least.min(self.shell(command)?);
            }
        }
        Ok(least)
    }

    fn shell(&self, command: &str) -> Result<f64> {
        let out = tempfile::tempdir_in(Path::new("/dev/shm"))?;
        let path = format!("{}:{}", self.work.path().join("bin").display(), std::env::var("PATH")?);
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", command])
            .current_dir(&self.work)
            .env("OUT", out.path())
            .env("PATH", path);
        let start = Instant::now();
        let output = shell.stdout(Stdio::null()).output()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        // `--check` and `--diff` exit with 1 when they find something.
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{command}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(milliseconds)
    }
}
