//! `ptxfix toolkit`, first around scripts in the place of NVIDIA's tools, and then inside real builds.

use testkit::inputs::HEADER;
use testkit::tools::{self, CONDA_12, CUDA_13};

use crate::docs::example;
use crate::{Sandbox, kernel};

/// nvcc calls the first argument of a call `param0` too, and ptxas then reads that for the variable.
pub const CAPTURED_NAME: &str = r#"
extern "C" {
__attribute__((device)) int param0 = 7;
__attribute__((device, noinline)) int twice(int x) { return 2 * x + param0; }
__attribute__((global)) void k(int* p) { *p = twice(*p); }
}"#;

/// Asserts that `file` embeds [`CAPTURED_NAME`], and that no module in it has a fault.
#[track_caller]
pub fn assert_repaired(sandbox: &Sandbox, file: &str) {
    let cuobjdump = CUDA_13.bin().join("cuobjdump");
    let extract = format!("mkdir x; cd x; '{}' -xptx all ../{file}", cuobjdump.display());
    let modules = sandbox.ok(&format!("{extract} && ptxfix --check . && cat * && rm -r ../x")).out;
    assert!(modules.contains(".b32 param01;") && modules.contains(".u32 param0 = 7"), "{modules}");
}

/// Builds in which four ptxas read one file at once.
pub fn build_60_times(sandbox: &Sandbox, nvcc: &str) {
    let targets = "-gencode 'arch=compute_75,code=[sm_75,sm_80,sm_86,sm_89,compute_75]'";
    for _ in 0..60 {
        sandbox.ok(&format!("{nvcc} -t 4 -rdc=true {targets} -fatbin k.cu"));
        assert_repaired(sandbox, "k.fatbin");
    }
}

/// Each tool prints its own path and its arguments, and then the files that they name.
fn with_fake_cuda() -> Sandbox {
    let tool = r#"#!/bin/sh
printf '[%s]' "$0" "$@"
for word; do file=$(echo "${word##*file=}" | tr -d '"'); [ ! -f "$file" ] || cat -- "$file"; done"#;
    let function = format!("{HEADER}.func a.b() {{}}\n");
    let sandbox =
        Sandbox::with(&[("tool", tool), ("real/include/cuda.h", ""), ("a.ptx", &function)]);
    sandbox.ok("for name in ptxas fatbinary nvlink; do install -D tool real/bin/$name; done");
    sandbox
}

fn with_cuda_13() -> Option<Sandbox> {
    let sandbox = Sandbox::with(&[("k.cu", CAPTURED_NAME)]);
    sandbox.ok(&format!("PATH='{}/bin':$PATH ptxfix toolkit cuda", CUDA_13.root()?.display()));
    Some(sandbox)
}

#[test]
fn both_tools_get_a_repaired_copy_and_no_file_changes() {
    let sandbox = with_fake_cuda();
    let state = "find real -printf '%p %T@ %s\\n'; cat a.ptx k-*.s; ls -A ../tmp";
    let before = sandbox.ok(&format!("cp a.ptx k-sm_75-08ce95.s; cp a.ptx 'a,b'; {state}")).out;
    sandbox
        .ok("ptxfix toolkit cuda --from real && test -f cuda/include/cuda.h -a -x cuda/bin/nvlink");
    for command in [
        "ptxas k-sm_75-08ce95.s",
        "fatbinary --image3=kind=elf,sm=75,file=tool --image3=kind=ptx,sm=75,file=a.ptx",
        "fatbinary --image=profile=compute_75,file=k-sm_75-08ce95.s",
        r#"fatbinary -image3 'kind=ptx,sm=75,file="a,b"'"#,
        "fatbinary -optf <(echo --image3=kind=ptx,sm=75,file=a.ptx)",
    ] {
        let ran = sandbox.ok(&format!("PTXFIX_PTXAS=false PTXFIX_FLAGS=-i cuda/bin/{command}"));
        let tool = sandbox.path("real/bin").join(command.split(' ').next().unwrap());
        assert!(ran.out.starts_with(&format!("[{}]", tool.display())), "{ran:?}");
        assert!(ran.out.ends_with(".func a_$_b() {}\n") && ran.err.is_empty(), "{ran:?}");
    }
    assert_eq!(sandbox.ok(state).out, before);

    sandbox.write("k.ptx", kernel("k.x"));
    sandbox.fails(
        "cuda/bin/fatbinary --image3=kind=ptx,sm=75,file=k.ptx",
        "rename `k.x` in the source",
    );
    sandbox.fails("mv real moved; cuda/bin/ptxas --version", "run `ptxfix toolkit` again");
}

#[test]
fn it_remembers_its_options_wherever_it_is_run_from() {
    let sandbox = with_fake_cuda();
    sandbox.write("k.ptx", kernel("k.x") + ".entry l.x() {}");
    sandbox.write("pairs", "l.x chosen");
    sandbox.ok("ptxfix --scheme julia toolkit cuda --from real -q --rename-host-symbols --rename-file pairs --map map.json");
    let ran = sandbox.ok("mv cuda moved; cd real; PATH=../moved/bin:$PATH ptxas ../k.ptx");
    assert!(
        ran.out.ends_with(&(kernel("k_x") + ".entry chosen() {}")) && ran.err.is_empty(),
        "{ran:?}"
    );
    assert!(sandbox.read("map.json").contains("chosen"));
    assert!(sandbox.ok("PTXFIX_FLAGS='--scheme openmp' moved/bin/ptxas a.ptx").out.contains("a$b"));
    assert!(
        sandbox
            .ok("ptxfix toolkit moved --from real && moved/bin/ptxas a.ptx")
            .out
            .contains("a_$_b")
    );
}

#[test]
fn it_updates_its_own_directory_and_touches_no_other() {
    let sandbox = with_fake_cuda();
    sandbox.ok("mkdir -p cuda real/targets/x/lib other/bin other/lib; cp real/bin/ptxas other/bin; ln -s real link");
    for directory in ["real", "real/new", "link/bin/new"] {
        sandbox.fails(
            &format!("ptxfix toolkit {directory} --from real"),
            "lies inside the real toolkit",
        );
    }
    sandbox.fails("ptxfix toolkit other --from real", "did not put there");
    sandbox.fails("ptxfix toolkit a.ptx --from real", "cannot read a.ptx");
    sandbox.fails("ptxfix toolkit new --from real/include", "no CUDA toolkit");
    sandbox.fails("ptxfix toolkit new --from real --rename a=b.c", "illegal or reserved");
    sandbox.fails("PATH=$(dirname $(type -P ptxfix)) ptxfix toolkit new", "--from");
    assert!(!sandbox.path("new").exists() && !sandbox.path("real/new").exists());

    let listing =
        || sandbox.ok("cd cuda; find . -mindepth 1 -printf '%P:%y\\n' | sort | xargs").out;
    sandbox.ok("PATH=$PWD/real/bin:$PATH ptxfix toolkit cuda");
    let first = listing();
    assert_eq!(
        first,
        "bin/fatbinary:f bin/nvlink:l bin/ptxas:f bin:d include:l ptxfix-toolkit.json:f targets/x/lib:l targets/x:d targets:d\n"
    );
    // The toolkit on PATH is now this one, which leads to the real one.
    sandbox.ok("PATH=$PWD/cuda/bin:$PATH ptxfix toolkit cuda && cuda/bin/ptxas a.ptx");
    assert_eq!(listing(), first);
    sandbox.ok("ptxfix toolkit cuda --from other");
    assert_eq!(listing(), "bin/ptxas:f bin:d lib:l ptxfix-toolkit.json:f\n");
    sandbox
        .fails("echo mine > cuda/bin/nvlink; ptxfix toolkit cuda --from real", "holds bin/nvlink");
    assert_eq!(sandbox.read("cuda/bin/nvlink"), "mine\n");
}

#[test]
fn an_nvcc_that_would_pass_the_stand_ins_by_is_an_error() {
    let Some(nvcc) = CUDA_13.program("nvcc") else { return };
    let sandbox = with_fake_cuda();
    sandbox.write("wrapper", format!("#!/bin/sh\nexec '{}' \"$@\"\n", nvcc.display()));
    sandbox.fails(
        "install wrapper real/bin/nvcc; ptxfix toolkit cuda --from real",
        "would not run the stand-ins",
    );
}

#[test]
fn nvcc_embeds_only_repaired_modules() {
    let Some(sandbox) = with_cuda_13() else { return };
    let faulty =
        format!("'{}/nvcc' -rdc=true -ptx k.cu && ptxfix --check k.ptx", CUDA_13.bin().display());
    sandbox.exits(1, &faulty);
    for build in [
        "cuda/bin/nvcc -c --keep",
        "mkdir t; TMP=$PWD/t TMPDIR= cuda/bin/nvcc -fatbin",
        "cuda/bin/nvcc -fatbin -gencode arch=compute_75,code=compute_75",
        "PATH=$PWD/cuda/bin:$PATH nvcc -fatbin",
    ] {
        sandbox.ok(&format!("rm -f out; {build} -rdc=true k.cu -o out"));
        assert_repaired(&sandbox, "out");
    }
    // The code is that of a module whose variable has a harmless name.
    sandbox.write("twin.cu", CAPTURED_NAME.replace("param0", "harmle"));
    let [code, twin] = ["k", "twin"].map(|name| {
        sandbox.ok(&format!("cuda/bin/nvcc -rdc=true -cubin {name}.cu"));
        std::fs::read(sandbox.path(&format!("{name}.cubin"))).unwrap()
    });
    testkit::cubin::assert_same_program(&code, &twin, "nvcc");
}

#[test]
fn parallel_nvcc_builds_pass() {
    let Some(sandbox) = with_cuda_13() else { return };
    build_60_times(&sandbox, "cuda/bin/nvcc");
}

#[test]
fn cmake_builds_with_it() {
    let (Some(_), Some(cuda)) = (tools::on_path("cmake"), CUDA_13.root()) else { return };
    let project = "cmake_minimum_required(VERSION 3.18)
        project(k CUDA)
        add_library(k STATIC k.cu)
        set_target_properties(k PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 75)";
    let sandbox = Sandbox::with(&[("k.cu", CAPTURED_NAME), ("CMakeLists.txt", project)]);
    let recipe = example("recipes.md", "CMAKE_CUDA_COMPILER");
    sandbox.ok(&format!("set -e; CUDA='{}'\n{recipe}", cuda.display()));
    assert_repaired(&sandbox, "build/libk.a");
}

#[test]
fn clang_embeds_only_repaired_modules() {
    let (Some(cuda_13), Some(conda)) = (CUDA_13.root(), CONDA_12.root()) else { return };
    let sandbox = Sandbox::with(&[("k.cu", CAPTURED_NAME)]);
    let (cuda_13, conda) = (cuda_13.display(), conda.display());
    sandbox.ok(&format!(
        "mkdir real-19; ln -s '{conda}/bin' '{cuda_13}/include' real-19; ln -s '{cuda_13}' real-22"
    ));
    for version in [19, 22] {
        let Some(_) = tools::on_path(&format!("clang-{version}")) else { continue };
        sandbox.ok(&format!("ptxfix toolkit cuda --from real-{version}"));
        // Without CUDA's headers, the host side lacks the function that launches kernels.
        sandbox.write("launch.h", "struct dim3 { int x, y, z; }; extern \"C\" int cudaLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*), cudaSetupArgument(void*, unsigned long, unsigned long), cudaLaunch(void*);");
        for setting in ["", "-save-temps", "-g"] {
            sandbox.ok(&format!(
                "rm -f k.o; mkdir -p t; unset TMPDIR; TMP=$PWD/t clang-{version} --cuda-path=cuda -nocudainc -nocudalib -include launch.h \
                 --offload-arch=sm_75 --cuda-feature=+ptx78 --cuda-include-ptx=all --no-offload-new-driver -fgpu-rdc {setting} -c k.cu"
            ));
            assert_repaired(&sandbox, "k.o");
        }
    }
}

#[test]
fn clang_links_openmp_with_debug_info() {
    let Some(sandbox) = with_cuda_13() else { return };
    // The two functions stand in for OpenMP's device library.
    let source = "#pragma omp declare target
        int __kmpc_target_init(void* environment, void* launch) { return -1; }
        void __kmpc_target_deinit(void) {}
        #pragma omp end declare target
        void run(const char** out) {
        #pragma omp target is_device_ptr(out)
          *out = __func__;
        }";
    sandbox.write("k.c", source);
    let build = |version: u32| {
        format!(
            "clang-{version} --cuda-path=cuda -fopenmp --offload-arch=sm_75 -g -foffload-lto -nogpulib -nostdlib -fPIC -shared k.c"
        )
    };
    for version in [19, 22] {
        let Some(_) = tools::on_path(&format!("clang-{version}")) else { return };
        sandbox.ok(&build(version));
    }
    let ran = sandbox.exits(1, &format!("PTXFIX_FLAGS='--disable debug-target' {}", build(19)));
    assert!(ran.err.contains("Optimized debugging not supported"), "{ran:?}");
}
