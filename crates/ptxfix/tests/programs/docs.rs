//! The examples in the manual do what it says.

use std::fs;

use ptxfix_rewrite::Rule;
use testkit::tools::{self, CUDA_13, ZIG, assemble};

use crate::{Sandbox, kernel};

fn page(name: &str) -> String {
    fs::read_to_string(testkit::root().join("docs").join(name)).unwrap()
}

/// The language and the text of each fenced block.
fn blocks(markdown: &str) -> Vec<(&str, &str)> {
    markdown.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

/// The one block of a page that has `text` in it.
pub fn example(name: &str, text: &str) -> String {
    let page = page(name);
    let found: Vec<&str> = blocks(&page)
        .into_iter()
        .map(|(_, block)| block)
        .filter(|block| block.contains(text))
        .collect();
    assert_eq!(found.len(), 1, "{name} should have one block with {text}");
    found[0].to_owned()
}

fn with_sample() -> Sandbox {
    let sample = fs::read_to_string(testkit::root().join("testdata/sample.ptx")).unwrap();
    Sandbox::with(&[
        ("testdata/sample.ptx", &sample),
        ("build/geo.ptx", &sample),
        ("build/plain.ptx", &kernel("k")),
    ])
}

#[test]
fn each_rule_has_an_example_that_holds() {
    let (page, assemblers) = (page("rules.md"), tools::assemblers());
    for rule in Rule::ALL {
        let section =
            page.split("\n## ").find(|section| section.starts_with(&format!("`{rule}`"))).unwrap();
        let (_, diff) =
            blocks(section).into_iter().find(|(language, _)| *language == "diff").unwrap();
        let side = |other: char| {
            let body: String = diff
                .lines()
                .filter(|line| !line.starts_with(other))
                .map(|line| format!("{}\n", line.get(1..).unwrap_or_default()))
                .collect();
            let header = if body.contains(".version") { "" } else { testkit::inputs::HEADER };
            format!("{header}{}", body.replace("<NUL>", "\0"))
        };
        let (before, after) = (side('+'), side('-'));
        let sandbox = Sandbox::with(&[("in.ptx", &before)]);
        assert_eq!(sandbox.ok(&format!("ptxfix --enable {rule} in.ptx")).out, after);
        let report = sandbox
            .exits(1, &format!("ptxfix --enable {rule} --check --output-format concise in.ptx"))
            .out;
        assert!(report.lines().all(|line| line.contains(&format!(": {rule}: "))), "{report}");
        for ptxas in &assemblers {
            assemble(ptxas, after.as_bytes(), &[])
                .unwrap_or_else(|error| panic!("{rule}: {error}"));
        }
    }
}

/// In a `console` block, each `$` line is run, and has to print the lines under it.
#[test]
fn each_console_block_is_true() {
    let mut commands = 0;
    for name in ["../README.md", "commands.md", "ir.md", "names.md", "recipes.md"] {
        let (page, sandbox) = (page(name), with_sample());
        let Some(ptxas) = CUDA_13.program("ptxas") else { return };
        sandbox.install("ptxas", &ptxas);
        for (_, block) in blocks(&page).into_iter().filter(|(language, _)| *language == "console") {
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                assert_eq!(
                    sandbox.run(&format!("{{ {command}; }} 2>&1")).out.trim_end(),
                    expected.trim_end(),
                    "{name}: {command}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}

#[test]
fn the_command_reference_has_every_option() {
    let (help, page) = (Sandbox::new().ok("ptxfix --help").out, page("commands.md"));
    let options = help
        .split(|character: char| !character.is_ascii_alphanumeric() && character != '-')
        .filter(|word| word.starts_with("--"));
    assert_eq!(options.filter(|option| !page.contains(option)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_build_recipes_work() {
    let (Some(ptxas), Some((_, llc))) = (CUDA_13.program("ptxas"), tools::llcs().pop()) else {
        return;
    };
    let ir =
        "target triple = \"nvptx64-nvidia-cuda\"\ndefine ptx_kernel void @kern.el() { ret void }";
    let sandbox = Sandbox::with(&[
        ("k.ll", ir.to_owned()),
        ("Makefile", example("recipes.md", "%.cubin")),
        ("CMakeLists.txt", example("recipes.md", "add_custom_command")),
    ]);
    sandbox.install("ptxas", &ptxas);
    sandbox.install("llc", &llc);
    for (tool, script) in [
        ("make", "make k.cubin && grep -qF 'kern_$_el' k.cubin"),
        ("cmake", "cmake -B out && cmake --build out && grep -qF 'kern_$_el' out/k.ptx"),
    ] {
        if tools::on_path(tool).is_some() {
            sandbox.ok(script);
        }
    }
}

#[test]
fn the_zig_recipe_works() {
    let (Some(ptxas), Some(zig)) = (CUDA_13.program("ptxas"), ZIG.program("zig")) else { return };
    let source = "noinline fn square(x: u100) u100 { return x *% x; }
        export fn k(out: *addrspace(.global) u64, x: u64) callconv(.kernel) void {
            out.* = @truncate(square(x) >> 40);
        }";
    let sandbox = Sandbox::with(&[("k.zig", source)]);
    sandbox.install("ptxas", &ptxas);
    sandbox.install("zig", &zig);
    let recipe = example("recipes.md", "zig build-obj");
    sandbox.ok(&format!("set -e; export ZIG_GLOBAL_CACHE_DIR=cache\n{recipe}test -s k.cubin"));
    sandbox.exits(255, "ptxas -arch=sm_80 k.ptx");
}

#[test]
fn the_fatbin_recipe_works() {
    let (Some(fatbinary), Some(cuobjdump)) =
        (CUDA_13.program("fatbinary"), CUDA_13.program("cuobjdump"))
    else {
        return;
    };
    let sandbox = with_sample();
    sandbox.install("fatbinary", &fatbinary);
    sandbox.install("cuobjdump", &cuobjdump);
    sandbox.ok("fatbinary --create=geo.fatbin --image3=kind=ptx,sm=75,file=build/geo.ptx");
    sandbox.ok(&format!("set -e\n{}", example("recipes.md", "cuobjdump")));
    assert!(sandbox.ok("cuobjdump -ptx fixed.fatbin").out.contains(".entry geo_$_scale"));
}

#[test]
fn the_build_script_is_the_example_that_cargo_builds() {
    let source =
        fs::read_to_string(testkit::root().join("crates/ptxfix-rewrite/examples/build_script.rs"))
            .unwrap();
    assert!(source.ends_with(&example("recipes.md", "OUT_DIR")));
}
