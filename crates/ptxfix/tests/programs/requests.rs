//! The options that change a module which need have no fault: in every mode, and with real compilers.

use std::fs;
use std::path::Path;

use testkit::cubin;
use testkit::tools::{self, CUDA_11, CUDA_13, ZIG, assemble};

use crate::{Sandbox, clang_to_ptx};

const ALL_OPTIONS: &str =
    "--min-version 7.0 --max-version 7.8 --target sm_80 --strip-debug --stub f.1 --stub absent";

const BEFORE: &str = "\
.version 9.0
.target sm_110, debug
.address_size 64
.extern .func f.1();
.entry k()
{
.loc 1 2 3
call f.1;
ret;
}
// These keep the end of the module
// out of the first hunk
// of a diff.
//
//
//
//
.file 1 \"/src/k.cu\"
.section .debug_info
{
.b8 0
}
";

#[test]
fn every_mode_makes_the_same_changes_and_only_once() {
    let Some(ptxas) = CUDA_11.program("ptxas") else { return };
    for before in [BEFORE.to_owned(), BEFORE.replace('\n', "\r\n"), BEFORE.trim_end().to_owned()] {
        let tool = "#!/bin/sh\ncat \"${1##*file=}\"";
        let sandbox = Sandbox::with(&[("in.ptx", &*before), ("tool", tool)]);
        sandbox.ok("install -D tool real/bin/ptxas; install tool real/bin/fatbinary");
        let run =
            |status, script: &str| sandbox.exits(status, &script.replace('@', ALL_OPTIONS)).out;
        let after = run(0, "ptxfix @ in.ptx");
        let words: Vec<&str> = after.split_whitespace().collect();
        assert_eq!(words[..4], [".version", "7.8", ".target", "sm_80"]);
        assert!(after.contains(".weak .func f_$_1()") && words.last() == Some(&"//"), "{after}");
        assemble(&ptxas, after.as_bytes(), &["-arch=sm_80"]).unwrap();
        for script in [
            "ptxfix @ < in.ptx | ptxfix @",
            "ptxfix @ --out-dir out in.ptx && cat out/in.ptx",
            "cp in.ptx a.ptx; ptxfix @ -i a.ptx && ptxfix @ --check a.ptx && cat a.ptx",
            "cp in.ptx a.ptx; ptxfix @ --diff a.ptx | patch --binary -sp0; cat a.ptx",
            "PTXFIX_FLAGS='@' PTXFIX_PTXAS=real/bin/ptxas ptxfix-ptxas in.ptx",
            "ptxfix toolkit cuda --from real @ && cuda/bin/ptxas in.ptx",
            "cuda/bin/fatbinary --image3=kind=ptx,sm=80,file=in.ptx",
        ] {
            assert_eq!(run(0, script), after, "{script}");
        }
        let report = run(1, "ptxfix @ --check --output-format concise in.ptx");
        for label in ["max-version", "target", "strip-debug", "stub", "illegal-name"] {
            assert!(report.contains(&format!(": {label}: ")), "{report}");
        }
        assert!(run(0, "ptxfix --min-version 9.1 in.ptx").starts_with(".version 9.1"));
    }
}

#[test]
fn a_diff_counts_the_lines_that_went() {
    let module = format!(".version 7.0\n.file 1 \"a\"\n{}.file 2 \"b\"\n", "//\n".repeat(9));
    let diff =
        Sandbox::with(&[("a.ptx", module)]).exits(1, "ptxfix --strip-debug --diff a.ptx").out;
    let headers: Vec<&str> = diff.lines().filter(|line| line.starts_with("@@")).collect();
    assert_eq!(headers, ["@@ -1,6 +1,5 @@", "@@ -9,4 +8,3 @@"]);
}

#[test]
fn bad_and_contradictory_values_are_errors() {
    let sandbox = Sandbox::with(&[("in.ptx", BEFORE)]);
    for (options, cause) in [
        ("--max-version 7", "no version of PTX"),
        ("--min-version 7.x", "no version of PTX"),
        ("--target 80", "no architecture"),
        ("--stub=", "--stub"),
        ("--min-version 8.0 --max-version 7.8", "the minimum version is 8.0"),
        ("--max-version 7.0 --target sm_90", "needs version 7.8"),
    ] {
        sandbox.fails(&format!("ptxfix {options} in.ptx"), cause);
        sandbox.fails(&format!("ptxfix toolkit cuda {options}"), cause);
        sandbox.fails(
            &format!("PTXFIX_FLAGS='{options}' PTXFIX_PTXAS=cat ptxfix-ptxas in.ptx"),
            cause,
        );
    }
    sandbox.fails("ptxfix --max-version 7.8 in.ptx", "--target");
}

#[test]
fn nvcc_13_serves_ptxas_11_once_the_version_is_lowered() {
    let (Some(nvcc), Some(new), Some(old)) =
        (CUDA_13.program("nvcc"), CUDA_13.program("ptxas"), CUDA_11.program("ptxas"))
    else {
        return;
    };
    let source = "__global__ void sum(const float* in, float* out) {
        __shared__ float sums[32];
        float value = sinf(in[threadIdx.x]);
        for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
        sums[threadIdx.x / 32] = value;
        __syncthreads();
        atomicAdd(out, sums[threadIdx.x % 32]);
    }";
    let sandbox = Sandbox::with(&[("k.cu", source)]);
    sandbox.ok(&format!("'{}' -arch=sm_75 -ptx k.cu", nvcc.display()));
    let (before, after) = (sandbox.read("k.ptx"), sandbox.ok("ptxfix --max-version 7.8 k.ptx").out);
    assert!(assemble(&old, before.as_bytes(), &[]).unwrap_err().contains("Unsupported .version"));
    assemble(&old, after.as_bytes(), &[]).unwrap();
    let [before, after] = [before, after].map(|ptx| assemble(&new, ptx.as_bytes(), &[]).unwrap());
    cubin::assert_same_program(&before, &after, "--max-version");
}

/// `build` compiles `source`, saved as `name`, to `k.ptx` with debug data.
fn assert_stripping_keeps_the_code(name: &str, source: &str, build: &str, ptxas: &Path) {
    let sandbox = Sandbox::with(&[(name, source)]);
    sandbox.ok(build);
    let (built, stripped) = (sandbox.read("k.ptx"), sandbox.ok("ptxfix --strip-debug k.ptx").out);
    let version =
        |ptx: &str| ptx.lines().find(|line| line.starts_with(".version")).map(String::from);
    assert_eq!(version(&stripped), version(&built), "{build}");
    let code: Vec<&str> = stripped.lines().filter_map(|line| line.split("//").next()).collect();
    // A section spells a path in numbers, so no section may stay.
    for trace in [name, ".file", ".section", ", debug"] {
        assert!(built.contains(trace) && !code.concat().contains(trace), "{build}: {trace}");
    }
    let twin = sandbox.ok("ptxfix --enable debug-target k.ptx").out;
    let [stripped, twin] =
        [stripped, twin].map(|ptx| assemble(ptxas, ptx.as_bytes(), &[]).unwrap());
    assert!(cubin::code(&stripped) == cubin::code(&twin), "{build}");
}

#[test]
fn a_stripped_clang_build_has_the_same_code() {
    let Some(ptxas) = CUDA_13.program("ptxas") else { return };
    let source = r#"__attribute__((device)) int calls;
        __attribute__((device)) const char* count() { calls++; return __func__; }
        __attribute__((global)) void k(const char** out) { *out = count(); }"#;
    for version in [19, 22] {
        let Some(_) = tools::on_path(&format!("clang-{version}")) else { continue };
        let build = format!("{} -g -O0 source.cu -o k.ptx", clang_to_ptx(version));
        assert_stripping_keeps_the_code("source.cu", source, &build, &ptxas);
    }
}

#[test]
fn a_stripped_rustc_build_has_the_same_code() {
    let Some(ptxas) = CUDA_13.program("ptxas") else { return };
    // Without `core`, the target needs nothing installed.
    let source = r#"#![feature(no_core, lang_items, abi_ptx)]
        #![no_core]
        #[lang = "pointee_sized"] trait PointeeSized {}
        #[lang = "meta_sized"] trait MetaSized: PointeeSized {}
        #[lang = "sized"] trait Sized: MetaSized {}
        #[lang = "copy"] trait Copy {}
        impl Copy for u32 {}
        impl<T> Copy for *mut T {}
        fn same<T>(value: T) -> T { value }
        #[no_mangle]
        pub unsafe extern "ptx-kernel" fn k(out: *mut u32, name: *mut &str, x: u32) {
            *out = same(x);
            *name = "k";
        }"#;
    let build = "RUSTC_BOOTSTRAP=1 rustc --target nvptx64-nvidia-cuda -Ctarget-cpu=sm_75 \
                 --crate-type lib -g --emit asm=k.ptx source.rs";
    assert_stripping_keeps_the_code("source.rs", source, build, &ptxas);
}

#[test]
fn a_stripped_zig_build_has_the_same_code() {
    let (Some(ptxas), Some(zig)) = (CUDA_13.program("ptxas"), ZIG.program("zig")) else { return };
    let source = "const Pair = struct { a: u32, b: u32 };
        var calls: u32 addrspace(.global) = 0;
        fn mix(pair: Pair) u32 { calls +%= 1; return pair.a *% 31 +% pair.b; }
        export fn k(out: *addrspace(.global) u32, x: u32) callconv(.kernel) void {
            out.* = mix(.{ .a = x, .b = 7 });
        }";
    let build = format!(
        "'{}' build-obj source.zig -target nvptx64-cuda -mcpu sm_75 -fno-strip -fno-ubsan-rt \
         -fno-emit-bin -femit-asm=k.ptx --cache-dir cache --global-cache-dir cache",
        zig.display()
    );
    assert_stripping_keeps_the_code("source.zig", source, &build, &ptxas);
}

#[test]
fn an_abstract_class_assembles_whole_once_it_has_a_stub() {
    let source = "struct Shape { DEVICE virtual int area() = 0; };
        struct Square : Shape { int side = 3; DEVICE int area() { return side * side; } };
        __attribute__((global)) void k(int* out) { Square square; Shape* shape = &square; *out = shape->area(); }";
    let sandbox = Sandbox::with(&[("k.cu", source.replace("DEVICE", "__attribute__((device))"))]);
    for version in [19, 22] {
        let Some(_) = tools::on_path(&format!("clang-{version}")) else { continue };
        sandbox.ok(&format!("{} -O0 k.cu -o k.ptx", clang_to_ptx(version)));
        assert!(
            sandbox.exits(1, "ptxfix symbols --undefined k.ptx").out.contains("__cxa_pure_virtual")
        );
        sandbox.ok("ptxfix --stub __cxa_pure_virtual symbols --undefined k.ptx");
        for ptxas in tools::assemblers() {
            let build = |options: &str| {
                format!("ptxfix {options} k.ptx | '{}' -arch=sm_75 -o k.cubin -", ptxas.display())
            };
            let ran = sandbox.exits(255, &build(""));
            assert!(ran.err.contains("__cxa_pure_virtual"), "{ran:?}");
            sandbox.ok(&build("--stub __cxa_pure_virtual"));
            let symbols = cubin::symbols(&fs::read(sandbox.path("k.cubin")).unwrap());
            assert!(symbols.iter().any(|name| name == "_Z1kPi"), "{symbols:?}");
        }
    }
}
