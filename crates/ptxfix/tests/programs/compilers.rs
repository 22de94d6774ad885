//! Random IR with awkward names goes through each real llc. Once repaired, the module has to be
//! what the same llc prints for harmless names.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Output};

use fastrand::Rng;
use testkit::tools::{self, CUDA_13, assemble};
use testkit::{cubin, twin};

use crate::{PTXFIX, Sandbox};

const SPELLINGS: &[&str] = &[
    "a.b",
    ".str",
    ".str.1",
    "anon.3f.llvm.77",
    "9lives",
    "0x",
    "v.x",
    "ld.global",
    ".func",
    "$g",
    "$a.b",
    "_",
    "A7",
    "WARP_SZ",
    "inlined_at",
    "function_name",
    "x..",
    "ordinary",
];
/// What llc makes up itself.
const CAPTURED: &[&str] = &[
    "param0",
    "param1",
    "retval0",
    "func_retval0",
    "temp_param_reg",
    "prototype_1",
    "__local_depot1",
    "$L__BB1_2",
    "LBB1_2",
    "$L_brx_0",
];

/// What llc aborts on, or prints so that it could mean something else.
const BEYOND_PTX: &[&str] = &[
    "a-b",
    "σ",
    "<lambda>",
    "64",
    "0",
    "1.5",
    "0f3F800000",
    "%tid",
    "%tid.x",
    "%r1",
    "%",
    "a@b",
    ".debug_info",
    r"\01",
    r"\01x.y",
    r"\22; @\5C",
];

struct Program {
    variables: [String; 3],
    functions: [String; 2],
}

impl Program {
    fn harmless() -> Program {
        Program {
            variables: ["u", "v", "w"].map(String::from),
            functions: ["f", "g"].map(String::from),
        }
    }

    fn awkward(rng: &mut Rng, pool: &[&str]) -> Program {
        let mut names: Vec<String> =
            rng.choose_multiple(pool.iter().map(|name| name.to_string()), 5);
        rng.shuffle(&mut names);
        Program {
            variables: [0, 1, 2].map(|index| names[index].clone()),
            functions: [3, 4].map(|index| names[index].clone()),
        }
    }

    /// Pointers are typed, which llc 14 needs and later ones still read.
    fn ir(&self, seed: u64, has_debug_info: bool) -> String {
        let mut rng = Rng::with_seed(seed);
        let mut linkage = || ["", "internal", "weak"][rng.usize(..3)];
        let ([u, v, w], [f, g]) = (&self.variables, &self.functions);
        let debug = |text: &'static str| if has_debug_info { text } else { "" };
        let mut ir = format!(
            r#"target triple = "nvptx64-nvidia-cuda"
@"{u}" = {} addrspace(1) global [4 x i32] zeroinitializer{}
@"{v}" = {} addrspace(1) global i32 addrspace(1)* getelementptr ([4 x i32], [4 x i32] addrspace(1)* @"{u}", i32 0, i32 1){}
@"{w}" = {} addrspace(1) global i32 (i32, i32)* @"{f}"
define {} i32 @"{f}"(i32 %x, i32 %y) {{
  %p = load volatile i32 addrspace(1)*, i32 addrspace(1)* addrspace(1)* @"{v}"
  store volatile i32 %y, i32 addrspace(1)* %p
  ret i32 %x
}}
define i32 @"{g}"(i32 %x, i64* %out) {} {{
  %stack = alloca [8 x i32]
  %slot = getelementptr [8 x i32], [8 x i32]* %stack, i32 0, i32 %x
  store volatile i32 1, i32* %slot
  %direct = call i32 @"{f}"(i32 %x, i32 2){}
  store volatile i64 ptrtoint ([4 x i32] addrspace(1)* @"{u}" to i64), i64* %out
  switch i32 %direct, label %done [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d]
a:
  %callee = load volatile i32 (i32, i32)*, i32 (i32, i32)* addrspace(1)* @"{w}"
  %indirect = call i32 %callee(i32 %x, i32 3)
  ret i32 %indirect
b:
  %element = load volatile i32, i32 addrspace(1)* getelementptr ([4 x i32], [4 x i32] addrspace(1)* @"{u}", i32 0, i32 2)
  ret i32 %element
c:
  store volatile i64 ptrtoint (i32 (i32, i32)* @"{f}" to i64), i64* %out
  br label %done
d:
  store volatile i32 4, i32* %slot
  br label %done
done:
  ret i32 0
}}
"#,
            linkage(),
            debug(", !dbg !0"),
            linkage(),
            debug(", !dbg !9"),
            linkage(),
            linkage(),
            debug("!dbg !6"),
            debug(", !dbg !8"),
        );
        write!(ir, "{}", debug(DEBUG_INFO)).unwrap();
        ir
    }
}

const DEBUG_INFO: &str = r#"
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!5}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "first", scope: !2, file: !3, type: !4, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3, emissionKind: FullDebug, globals: !{!0, !9})
!3 = !DIFile(filename: "k.c", directory: "/src")
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = distinct !DISubprogram(name: "g", file: !3, line: 1, type: !7, spFlags: DISPFlagDefinition, unit: !2)
!7 = !DISubroutineType(types: !{})
!8 = !DILocation(line: 1, scope: !6)
!9 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression())
!10 = distinct !DIGlobalVariable(name: "second", scope: !2, file: !3, type: !4, isDefinition: true)
"#;

fn compile(llc: &Path, ir: &str) -> Vec<u8> {
    tools::output_of(
        Command::new(llc).args(["-mcpu=sm_75", "-mattr=+ptx70", "-o", "-"]),
        ir.as_bytes(),
    )
}

/// A name of any bytes but NUL, which IR forbids.
fn random_name(rng: &mut Rng) -> String {
    let mut byte =
        || format!("\\{:02X}", if rng.bool() { rng.u8(1..) } else { rng.u8(b' '..b'A') });
    [byte(), byte(), byte(), byte()][..rng.usize(1..=4)].concat()
}

fn fix(ptx: &[u8], scheme: &str) -> Vec<u8> {
    tools::output_of(Command::new(PTXFIX).args(["--scheme", scheme]), ptx)
}

#[test]
fn awkward_names_give_the_same_program_as_harmless_ones() {
    compare_with_harmless_names(|_| Vec::new(), |ir, _| ir);
}

#[test]
fn after_ptxfix_ir_names_of_any_bytes_do_too() {
    let more_names = |rng: &mut Rng| {
        let random: BTreeSet<String> = (0..30).map(|_| random_name(rng)).collect();
        BEYOND_PTX.iter().map(|name| name.to_string()).chain(random).collect()
    };
    compare_with_harmless_names(more_names, |ir, scheme| {
        let rename = |scheme| {
            tools::run(Command::new(PTXFIX).args(["ir", "--scheme", scheme]), ir.as_bytes())
        };
        // Any other scheme can spell two linkable names alike.
        let collides = |ran: &Output| String::from_utf8_lossy(&ran.stderr).contains("is taken");
        let ran = Some(rename(scheme)).filter(|ran| !collides(ran));
        let ran = ran.unwrap_or_else(|| rename("escape"));
        assert!(ran.status.success(), "{ran:?}");
        String::from_utf8(ran.stdout).unwrap()
    });
}

/// `prepare` gets the IR and the scheme before llc does.
fn compare_with_harmless_names(
    more_names: fn(&mut Rng) -> Vec<String>,
    prepare: fn(String, &str) -> String,
) {
    let assemblers = tools::assemblers();
    for (version, llc) in tools::llcs() {
        for seed in 0..30 {
            let has_debug_info = seed % 3 == 0;
            let mut rng = Rng::with_seed(seed + 100 * u64::from(version));
            let more = more_names(&mut rng);
            let mut pool = [SPELLINGS, if has_debug_info { &[] } else { CAPTURED }].concat();
            pool.extend(more.iter().map(String::as_str));
            let awkward = Program::awkward(&mut rng, &pool);
            let what =
                format!("llc {version} with {:?} and {:?}", awkward.variables, awkward.functions);
            let scheme = ["escape", "llvm", "openmp", "julia", "itanium"][seed as usize % 5];

            let ir = prepare(awkward.ir(seed, has_debug_info), scheme);
            let repaired = fix(&compile(&llc, &ir), scheme);
            let harmless = compile(&llc, &Program::harmless().ir(seed, has_debug_info));
            // With debug info, even harmless names leave a `.file` or a `.version` to repair.
            let twin = fix(&harmless, scheme);
            assert!(has_debug_info || twin == harmless, "{what}");
            twin::assert_same(&repaired, &twin, &what);
            if let Some(ptxas) = assemblers.get(seed as usize / 3 % 3) {
                let build = |ptx: &[u8]| {
                    assemble(ptxas, ptx, &["-O0"]).unwrap_or_else(|error| panic!("{what}: {error}"))
                };
                cubin::assert_same_program(&build(&repaired), &build(&twin), &what);
            }
        }
    }
}

#[test]
fn an_unnamed_function_is_the_same_program_as_a_named_one() {
    let ir = |name: &str| {
        format!(
            "target triple = \"nvptx64-nvidia-cuda\"
        define i32 @{name}([4 x i32]* byval([4 x i32]) %array, i32 %index) {{
          %element = getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 %index
          %value = load i32, i32* %element
          ret i32 %value
        }}"
        )
    };
    for (version, llc) in tools::llcs() {
        twin::assert_same(
            &fix(&compile(&llc, &ir("0")), "escape"),
            &compile(&llc, &ir("f")),
            &format!("llc {version}"),
        );
    }
}

#[test]
fn the_llvm_scheme_spells_as_llc_does() {
    let names =
        [".str", "<str>", "_$_str", "another-str", ".function.", "_$_function_$_", "σ 1", "a@b$c"];
    let ir: String = names
        .iter()
        .map(|name| format!("@\"{name}\" = internal addrspace(1) global i32 0\n"))
        .collect();
    let ptx: String = names.iter().map(|name| format!(".global .u32 \"{name}\";\n")).collect();
    let declared = |ptx: Vec<u8>| -> Vec<String> {
        let text = String::from_utf8(ptx).unwrap();
        text.lines()
            .filter(|line| line.starts_with(".global"))
            .map(|line| line.rsplit(' ').next().unwrap().to_owned())
            .collect()
    };
    for (_, llc) in tools::llcs().into_iter().filter(|(version, _)| *version >= 19) {
        let by_llc =
            declared(compile(&llc, &format!("target triple = \"nvptx64-nvidia-cuda\"\n{ir}")));
        assert_eq!(by_llc.len(), names.len());
        assert_eq!(declared(fix(format!(".version 7.0\n{ptx}").as_bytes(), "llvm")), by_llc);
    }
}

#[test]
fn separately_fixed_modules_link_and_errors_show_the_old_names() {
    let (Some(ptxas), Some(nvlink)) = (CUDA_13.program("ptxas"), CUDA_13.program("nvlink")) else {
        return;
    };
    let header = testkit::inputs::HEADER;
    // The private names collide in one module only, which must not shift the linkable ones.
    let sandbox = Sandbox::with(&[
        (
            "a.ptx",
            format!(
                "{header}.global .u32 p.q, p_$_q, p$q, p_q; .visible .global .u32 anon.3f.llvm.77; .visible .func 9f-g() {{ ret; }}"
            ),
        ),
        (
            "b.ptx",
            format!(
                "{header}.extern .func 9f-g(); .extern .global .u32 anon.3f.llvm.77; .visible .entry kern.el() {{ call 9f-g; st.global.u32 [anon.3f.llvm.77], 1; ret; }}"
            ),
        ),
    ]);
    sandbox.install("ptxas", &ptxas);
    sandbox.install("nvlink", &nvlink);
    for scheme in ["escape", "llvm", "openmp", "julia", "itanium"] {
        sandbox.ok(&format!("for m in a b; do ptxfix --scheme {scheme} --map names.json $m.ptx | ptxas -c -arch=sm_75 -o $m.cubin - || exit; done"));
        sandbox.ok("nvlink -arch=sm_75 a.cubin b.cubin -o linked.cubin");
        let kernel = sandbox.ok(&format!("ptxfix name --scheme {scheme} kern.el")).out;
        assert!(
            cubin::symbols(&std::fs::read(sandbox.path("linked.cubin")).unwrap())
                .contains(&kernel.trim().to_owned())
        );

        let errors = sandbox
            .exits(
                255,
                "nvlink -arch=sm_75 b.cubin -o linked.cubin 2>&1 | ptxfix restore --map names.json",
            )
            .out;
        assert!(
            errors.contains("'9f-g'") && errors.contains("'anon.3f.llvm.77'"),
            "{scheme}: {errors}"
        );
    }
}

/// The asm is self-contained, and never mentions the variable. Yet ptxas takes its register for that.
const REGISTER_NAMED_LIKE_VARIABLE: &str = r#"
__device__ unsigned NAME = 5;
extern "C" __device__ __noinline__ unsigned f(unsigned a, const unsigned *p) {
  unsigned r;
  asm volatile("{ .reg .b32 t; .reg .pred q; mov.u32 t, 7; setp.lt.u32 q, %1, 9;"
               " @q ld.u32 t, [%2]; mov.u32 %0, t; }" : "=r"(r) : "r"(a), "l"(p));
  return r;
}"#;

#[test]
fn a_register_named_like_a_variable_no_longer_changes_what_nvcc_builds() {
    let (Some(nvcc), Some(ptxas)) = (CUDA_13.program("nvcc"), CUDA_13.program("ptxas")) else {
        return;
    };
    let [faulty, harmless] = ["t", "u"].map(|name| {
        let sandbox =
            Sandbox::with(&[("k.cu", REGISTER_NAMED_LIKE_VARIABLE.replace("NAME", name))]);
        sandbox.ok(&format!("'{}' -arch=sm_75 -rdc=true -ptx k.cu", nvcc.display()));
        sandbox.read("k.ptx").into_bytes()
    });
    let build = |ptx: &[u8]| assemble(&ptxas, ptx, &[]).unwrap();
    assert!(!cubin::is_same_program(&build(&faulty), &build(&harmless)));
    cubin::assert_same_program(&build(&fix(&faulty, "escape")), &build(&harmless), "`t`");
}
