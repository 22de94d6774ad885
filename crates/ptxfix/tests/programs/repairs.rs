//! A real compiler prints each fault. Once repaired, the module has to assemble to the same code,
//! data and relocations as a twin that needs no repair.

use std::fmt::Write;
use std::process::Command;

use testkit::cubin;
use testkit::tools::{self, assemble};

use crate::{PTXFIX, Sandbox, clang_to_ptx};

/// What this version of llc prints for `ir`.
fn llc(version: u32, ir: &str, arguments: &[&str]) -> Option<String> {
    let mut llc = Command::new(tools::on_path(&format!("llc-{version}"))?);
    llc.args(["-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_75", "-mattr=+ptx75", "-o", "-"]);
    llc.args((version == 14).then_some("-opaque-pointers")).args(arguments);
    Some(String::from_utf8(tools::output_of(&mut llc, ir.as_bytes())).unwrap())
}

fn fix(ptx: &str) -> Vec<u8> {
    tools::output_of(&mut Command::new(PTXFIX), ptx.as_bytes())
}

/// Every ptxas has to reject `broken`, and `rule` alone has to make it the same program as `twin`.
fn assert_repairs(rule: &str, broken: &str, twin: &str, arguments: &[&str]) {
    let repaired = fix(broken);
    let what = String::from_utf8(repaired.clone()).unwrap();
    assert_eq!(fix(&what), repaired, "a second run changes {what}");
    assert_eq!(fix(twin), twin.as_bytes(), "the twin needs a repair: {twin}");
    let without =
        tools::output_of(Command::new(PTXFIX).args(["--disable", rule]), broken.as_bytes());
    assert_eq!(without, broken.as_bytes(), "another rule than {rule} changes {broken}");
    for ptxas in tools::assemblers() {
        assert!(assemble(&ptxas, broken.as_bytes(), arguments).is_err(), "valid: {broken}");
        let build = |ptx: &[u8]| {
            assemble(&ptxas, ptx, arguments).unwrap_or_else(|error| panic!("{error}\n{what}"))
        };
        cubin::assert_same_program(&build(&repaired), &build(twin.as_bytes()), &what);
    }
}

/// The same for `ir`, in which each `«broken→twin»` gives the two modules.
fn assert_repairs_ir(rule: &str, versions: &[u32], ir: &str) {
    for &version in versions {
        let [Some(broken), Some(twin)] = sides(ir).map(|ir| llc(version, &ir, &[])) else {
            continue;
        };
        assert_repairs(rule, &broken, &twin, &[]);
    }
}

fn sides(marked: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = marked.split(['«', '»']);
        parts.map(|part| part.split('→').nth(side).unwrap_or(part)).collect()
    })
}

/// The value that each `st.global` in `ptx` writes, which has to be a constant.
fn stored_bytes(ptx: &str) -> Vec<(String, usize, Vec<u8>)> {
    let stores = ptx.lines().filter_map(|line| line.trim().strip_prefix("st.global."));
    let parse = |store: &str| {
        let words: Vec<&str> =
            store.split(['\t', ' ', '[', ']', ',', ';']).filter(|word| !word.is_empty()).collect();
        let [kind, address, value] = words[..] else { panic!("{store}") };
        let (name, offset) = address.split_once('+').unwrap_or((address, "0"));
        let bytes = value.parse::<i64>().unwrap().to_le_bytes();
        let len = kind[1..].parse::<usize>().unwrap() / 8;
        (name.to_owned(), offset.parse().unwrap(), bytes[..len].to_vec())
    };
    stores.map(parse).collect()
}

#[test]
fn an_odd_width_starts_with_the_bytes_that_llvm_would_store() {
    let (mut variables, mut stores, mut names) = (String::new(), String::new(), Vec::new());
    for bits in (2..64).filter(|bits| ![8, 16, 32].contains(bits)) {
        let min = -1_i64 << (bits - 1);
        for value in [-1, -2, 1, min, !min, min / 3 - 1] {
            let name = format!("g{}", names.len());
            writeln!(variables, "@{name} = addrspace(1) global i{bits} {value}").unwrap();
            writeln!(stores, "store i{bits} {value}, ptr addrspace(1) @{name}").unwrap();
            names.push(name);
        }
    }
    // Only llc 22 puts the constant itself in a store.
    let Some(stores) =
        llc(22, &format!("{variables} define void @f() {{ {stores} ret void }}"), &[])
    else {
        return;
    };
    let stores = stored_bytes(&stores);
    for (version, ptxas) in [14, 19, 22].into_iter().zip(tools::assemblers()) {
        let Some(ptx) = llc(version, &variables, &[]) else { continue };
        let cubin = assemble(&ptxas, &fix(&ptx), &[]).unwrap();
        for name in &names {
            let actual = cubin::initial_bytes(&cubin, name);
            let mut expected = vec![0; actual.len()];
            for (_, offset, bytes) in stores.iter().filter(|(stored, ..)| stored == name) {
                expected[*offset..][..bytes.len()].copy_from_slice(bytes);
            }
            assert_eq!(actual, expected, "{name} from llc {version}");
        }
    }
}

#[test]
fn an_odd_width_is_laid_out_as_the_next_type_is() {
    for (odd, even) in [(5, 8), (24, 32), (48, 64), (96, 128)] {
        let kernel = format!(
            "define ptx_kernel void @k(i8 %before, «i{odd} %a→i{even} %wide», ptr addrspace(1) %p) {{
              «→%a = trunc i{even} %wide to i{odd}»
              store i{odd} %a, ptr addrspace(1) %p
              ret void
            }}"
        );
        assert_repairs_ir("odd-width", &[22], &kernel);
    }
    for (odd, twin) in [("i1", "i8"), ("i24", "i32"), ("i65", "[9 x i8]"), ("i256", "[32 x i8]")] {
        let external = format!(
            "@e = external addrspace(1) global «{odd}→{twin}», align 16
            define void @f(ptr %p) {{
              %a = load {odd}, ptr addrspace(1) @e
              store {odd} %a, ptr %p
              ret void
            }}"
        );
        assert_repairs_ir("odd-width", &[19, 22], &external);
    }
    let calls = "declare W @x(W)
        define W @f(W %a, ptr %p) {
          %b = call W @x(W %a)
          %c = call W %p(W %b)
          ret W %c
        }";
    // The twin is llc's own spelling of an `i128`, around the same code.
    let (Some(broken), Some(wide)) =
        (llc(22, &calls.replace('W', "i96"), &[]), llc(22, &calls.replace('W', "i128"), &[]))
    else {
        return;
    };
    let declares = |line: &&str| line.contains(".param .");
    let mut declarations = wide.lines().filter(declares);
    let twin = broken
        .lines()
        .map(|line| if declares(&line) { declarations.next().unwrap() } else { line });
    assert_repairs("odd-width", &broken, &twin.collect::<Vec<_>>().join("\n"), &[]);
}

#[test]
fn an_offset_keeps_its_value() {
    let table = "@g = addrspace(1) global [9 x i32] zeroinitializer\n@p = addrspace(1) global";
    let at = |offset| format!("getelementptr (i8, ptr addrspace(1) @g, i64 {offset})");
    let generic = format!("addrspacecast (ptr addrspace(1) {} to ptr)", at(-4));
    for (versions, value) in [
        (&[14, 19, 22][..], format!("ptr addrspace(1) {}", at(-4))),
        (&[19, 22], format!("[2 x ptr] [ptr null, ptr {generic}]")),
        (&[19, 22], format!("<{{i8, ptr}}> <{{i8 1, ptr {generic}}}>")),
    ] {
        for broken in
            versions.iter().filter_map(|&version| llc(version, &format!("{table} {value}"), &[]))
        {
            // No llc prints a valid offset below 0, but it wraps around.
            let twin = broken.replace("-4", &format!("+{}", 4_u64.wrapping_neg()));
            assert_repairs("negative-offset", &broken, &twin, &[]);
        }
    }
    let nested = format!(
        "{table} «i64 add (i64 ptrtoint (ptr addrspace(1) {} to i64), i64 8)→ptr addrspace(1) {}»",
        at(4),
        at(12)
    );
    assert_repairs_ir("nested-offset", &[14, 19], &nested);
}

#[test]
fn an_alias_in_a_table_is_its_plain_address() {
    let ir = "define void @f() { ret void }
        @a = alias void (), ptr @f
        @p = addrspace(1) global «ptr @a→i64 ptrtoint (ptr @a to i64)»";
    assert_repairs_ir("generic-function", &[19, 22], ir);
}

#[test]
fn an_over_aligned_parameter_is_passed_as_one_of_128_is() {
    let ir = "declare void @x(PAGE)
        define i32 @f(PAGE %own, ptr %other, ptr %callee) {
          call void @x(PAGE %other)
          call void %callee(PAGE %other)
          %first = load i32, ptr %own
          ret i32 %first
        }";
    let ir = ir.replace("PAGE", "ptr byval([64 x i32]) align «256→128»");
    assert_repairs_ir("over-aligned-parameter", &[19, 22], &ir);
}

#[test]
fn a_dynamic_alloca_is_that_of_a_later_llc() {
    let ir = "declare void @use(ptr)
        define void @f(i64 %n) {
          %a = alloca i8, i64 %n, align 4
          call void @use(ptr %a)
          ret void
        }";
    let [Some(broken), Some(twin)] = [19, 22].map(|version| llc(version, ir, &[])) else { return };
    assert_repairs("alloca-alignment", &broken, &twin, &[]);
}

#[test]
fn a_required_size_stands_alone() {
    let threads =
        r#"define ptx_kernel void @k() "nvvm.reqntid"="8,4,2" «"nvvm.maxntid"="64"→» { ret void }"#;
    assert_repairs_ir("thread-bounds", &[22], threads);
    let clusters = r#"define ptx_kernel void @k() "nvvm.cluster_dim"="2,1,1" «"nvvm.maxclusterrank"="4"→» { ret void }"#;
    let for_clusters = |ir: String| llc(22, &ir, &["-mcpu=sm_90", "-mattr=+ptx78"]);
    let [Some(broken), Some(twin)] = sides(clusters).map(for_clusters) else { return };
    assert_repairs("thread-bounds", &broken, &twin, &["-arch=sm_90"]);
}

#[test]
fn what_is_weak_and_undefined_is_external() {
    let ir = "@a = «extern_weak→external» addrspace(1) global [0 x i32]
        @s = «extern_weak→external» addrspace(3) global [0 x i32]
        declare «extern_weak→» void @hook()
        define void @f() {
          %a = load i32, ptr addrspace(1) @a
          store i32 %a, ptr addrspace(3) @s
          call void @hook()
          ret void
        }";
    assert_repairs_ir("weak-undefined", &[19, 22], ir);

    let ir = "declare void @outside()\ndefine void @f() { call void @outside()\nret void }";
    let Some(broken) = llc(22, ir, &["-mtriple=nvptx64-nvidia-nvcl"]) else { return };
    let cuda = llc(22, ir, &[]).unwrap().replace(".visible ", "");
    assert_repairs(
        "weak-undefined",
        &broken,
        &cuda.replace("sm_75", "sm_75, texmode_independent"),
        &[],
    );
}

#[test]
fn inlined_asm_is_as_if_it_had_braces() {
    let text = "«→{» .reg .pred p; .reg .b32 t<2>; mov.b32 t1, $1; again: sub.s32 t1, t1, 3; \
        setp.gt.s32 p, t1, 0; @p bra again; mov.b32 $0, t1; «→}»";
    let ir = format!(
        r#"define i32 @f(i32 %a) {{
          %b = call i32 asm sideeffect "{text}", "=r,r"(i32 %a)
          %c = call i32 asm sideeffect "{text}", "=r,r"(i32 %b)
          %d = call i32 asm sideeffect "{text}", "=r,r"(i32 %c)
          ret i32 %d
        }}"#
    );
    assert_repairs_ir("duplicate-name", &[14, 19, 22], &ir);
}

#[test]
fn a_scalar_tid_is_as_if_it_had_another_name() {
    let ir = r#"define i32 @f() {
          %a = call i32 asm "{ .reg .b32 NAME; mov.u32 NAME, %tid.y; add.u32 $0, NAME, 1; }", "=r"()
          ret i32 %a
        }"#;
    assert_repairs_ir("reserved-name", &[22], &ir.replace("NAME", "«%tid→own»"));
}

#[test]
fn hints_for_the_host_change_no_code() {
    let source = "__attribute__((device, noinline)) int square(int x) { return x * x; }
        __attribute__((device)) int (*step)(int) = square;
        __attribute__((global)) void k(int* out, int n) { for (int i = 0; i < n; i++) out[i] = step(out[i]); }";
    let sandbox = Sandbox::with(&[("k.cu", source)]);
    for version in [19, 22] {
        let Some(_) = tools::on_path(&format!("clang-{version}")) else { continue };
        let [broken, twin] = ["-falign-loops=32 -faddrsig", ""].map(|options| {
            sandbox.ok(&format!("{} -O2 {options} k.cu -o -", clang_to_ptx(version))).out
        });
        assert!(broken.contains(".p2align") && broken.contains(".addrsig_sym"));
        assert_repairs("host-directive", &broken, &twin, &[]);
    }
}

#[test]
fn an_empty_struct_is_passed_as_one_of_a_byte_is() {
    let ir = "declare void @x(EMPTY, i32)
        define i32 @f(EMPTY %e, i32 %a) {
          call void @x(EMPTY %e, i32 %a)
          ret i32 %a
        }";
    let ir = ir.replace("EMPTY", "ptr byval(«{}→{i8}») align 1");
    let [Some(broken), Some(twin)] = sides(&ir).map(|ir| llc(22, &ir, &[])) else { return };
    // The twin has a byte to copy, which an empty struct does not.
    let twin: Vec<&str> = twin.lines().filter(|line| !line.contains(".param.b8")).collect();
    assert_repairs("empty-parameter", &broken, &twin.join("\n"), &[]);
}
