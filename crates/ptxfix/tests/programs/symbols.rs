//! `ptxfix symbols`, with nvlink as the judge of `--undefined`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use testkit::inputs::HEADER;
use testkit::tools::{self, CUDA_13};

use crate::{Sandbox, ambiguous, kernel};

#[test]
fn each_symbol_has_a_line_or_an_object() {
    let module = format!(
        "{HEADER}.extern .func f.1(); .weak .global .u32 \"a b\"; .const .u32 plain;\n\
         .visible .entry k(.param .u32 p) {{ .reg .b32 r; call f.1; }}"
    );
    let sandbox = Sandbox::with(&[("t/a.ptx", &module)]);
    assert_eq!(
        sandbox.ok("ptxfix symbols t --scheme julia").out,
        "t/a.ptx\tfunction\textern\tundefined\tf.1\tf_1\n\
         t/a.ptx\tvariable\tweak\tdefined\ta b\ta_b\n\
         t/a.ptx\tvariable\tprivate\tdefined\tplain\n\
         t/a.ptx\tkernel\tvisible\tdefined\tk\n"
    );
    for arguments in ["symbols --output-format json", "--output-format json symbols -"] {
        let out = sandbox.ok(&format!("ptxfix {arguments} < t/a.ptx")).out;
        let objects: Vec<Value> = out.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(
            [&objects[0], &objects[3]],
            [
                &json!({"file": "<stdin>", "name": "f.1", "new": "f_$_1", "kind": "function", "linkage": "extern", "defined": false}),
                &json!({"file": "<stdin>", "name": "k", "new": null, "kind": "kernel", "linkage": "visible", "defined": true}),
            ]
        );
    }
}

#[test]
fn a_file_that_cannot_be_listed_spoils_no_other() {
    let sandbox = Sandbox::with(&[
        ("t/empty.ptx", String::new()),
        ("t/refused.ptx", ambiguous()),
        ("t/\x1B\t.ptx", kernel("\"\x1B\t\"")),
    ]);
    let ran = sandbox.ok("ptxfix symbols t");
    assert!(ran.out.lines().count() == 3 && !ran.out.contains('\x1B'), "{ran:?}");
    assert!(ran.out.lines().all(|line| line.split('\t').count() <= 6), "{ran:?}");
    assert!(ran.err.contains("skipped"), "{ran:?}");
    for bad in ["missing.ptx", "t/empty.ptx"] {
        assert_eq!(sandbox.exits(2, &format!("ptxfix symbols {bad} t")).out, ran.out);
    }
    sandbox.fails("mkdir none; ptxfix symbols none", "no PTX module was found");
    sandbox.fails("ptxfix symbols t > /dev/full", "No space left on device");
}

/// Each module uses the others, and has what is undefined and yet no concern of the linker's.
const PROGRAM: [(&str, &str); 3] = [
    (
        "main",
        r#"extern "C" DEVICE int vprintf(const char*, void*);
        extern "C" DEVICE void *malloc(unsigned long), free(void*);
        extern __attribute__((shared)) int scratch[];
        extern DEVICE int table[4] asm("lookup.table"), never_used;
        DEVICE int scale(int) asm("geo.scale"), shift(int);
        static DEVICE __attribute__((noinline)) int twice(int x) asm("twice");
        static DEVICE int twice(int x) { return 2 * x; }
        __attribute__((global)) void k(int* p) {
            free(malloc(4));
            *p = twice(scale(table[*p]) + shift(scratch[*p])) + vprintf("!", p);
        }"#,
    ),
    (
        "geometry",
        r#"extern "C" DEVICE int twice(int), by_pointer(int);
        DEVICE int (*hook)(int) = by_pointer;
        DEVICE int scale(int) asm("geo.scale");
        DEVICE int scale(int x) { return twice(hook(x)); }
        __attribute__((weak)) DEVICE int shift(int x) { return x + 1; }"#,
    ),
    (
        "tables",
        r#"DEVICE int table[4] asm("lookup.table") = {1, 2, 3, 4};
        extern "C" DEVICE int twice(int x) { return x + x; }
        extern "C" DEVICE int by_pointer(int x) { return table[x]; }"#,
    ),
];

#[test]
fn the_undefined_symbols_are_those_that_nvlink_misses() {
    let (Some(ptxas), Some(nvlink), Some(_)) =
        (CUDA_13.program("ptxas"), CUDA_13.program("nvlink"), tools::on_path("clang-19"))
    else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.install("ptxas", &ptxas);
    sandbox.install("nvlink", &nvlink);
    for (name, source) in PROGRAM {
        sandbox.write(&format!("{name}.cu"), source.replace("DEVICE", "__attribute__((device))"));
        sandbox.ok(&format!(
            "{} -fgpu-rdc {name}.cu -o {name}.ptx && ptxfix {name}.ptx | ptxas -c -arch=sm_75 -o {name}.cubin -",
            crate::clang_to_ptx(19)
        ));
    }
    for (modules, count) in [("main,geometry,tables", 0), ("main,tables", 2), ("main,geometry", 3)]
    {
        let linked = sandbox.run(&format!("nvlink -arch=sm_75 {{{modules}}}.cubin -o linked"));
        let missed: BTreeSet<&str> = (linked.err.split("Undefined reference to '").skip(1))
            .map(|rest| rest.split('\'').next().unwrap())
            .collect();
        assert_eq!((missed.len(), linked.status == 0), (count, count == 0), "{linked:?}");
        let listed = sandbox
            .exits(i32::from(count > 0), &format!("ptxfix symbols --undefined {{{modules}}}.ptx"));
        let names = listed.out.lines().map(|line| line.rsplit('\t').next().unwrap());
        assert_eq!(names.collect::<BTreeSet<_>>(), missed, "{modules}");
    }
    // Where one module is repaired already, its new names are the other's old ones.
    sandbox.ok("ptxfix -i tables.ptx && ptxfix symbols --undefined *.ptx");
}
