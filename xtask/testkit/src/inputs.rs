//! Large modules for benchmarks, in the manner of real compilers.

use std::fmt::{self, Write};

use fastrand::Rng;

/// The start of every generated module.
pub const HEADER: &str = ".version 7.8\n.target sm_75\n.address_size 64\n";

/// Whose output a module resembles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// GCC: a `.reg` line for each register, `%` names for parameters, and no indentation.
    Gcc,
    /// Zig's Debug mode: many calls and labels.
    Zig,
    /// rustc's debug profile: tiny functions with very long names.
    Unoptimized,
    /// `nvcc -G`: half of it is rows of debug data.
    NvccDebug,
    /// Optimized rustc, as in `compiler_builtins`: small functions that seldom call.
    Rustc,
    /// `clang -O0`: tiny functions with short names.
    Clang,
    /// Optimized nvcc: long kernels and large tables.
    Nvcc,
    /// `llc -g`: a `.loc` and a comment for most instructions, and 40% debug data.
    Debug,
}

/// What the average function has, as counted in that compiler's modules.
struct Shape {
    name_len: usize,
    parameters: usize,
    labels: usize,
    instructions_per_label: usize,
    calls: f64,
    variables: f64,
    bytes_per_variable: usize,
    debug_rows: usize,
}

impl Style {
    #[rustfmt::skip]
    fn shape(self) -> Shape {
        let (name_len, parameters, labels, instructions_per_label, calls, variables, bytes_per_variable, debug_rows) =
            match self {
                Style::Gcc =>         ( 23, 1,  4,  7, 2.0, 0.8,    8,   0),
                Style::Zig =>         ( 39, 2, 12,  3, 4.4, 0.9,   16,   0),
                Style::Unoptimized => (119, 2,  2,  5, 1.2, 0.7,   24,   0),
                Style::NvccDebug =>   ( 29, 2,  8,  3, 1.1, 1.1,   12, 280),
                Style::Rustc =>       ( 56, 2,  8,  8, 0.2, 0.1,   24,   0),
                Style::Clang =>       ( 23, 2,  1, 22, 1.0, 1.2,   12,   0),
                Style::Nvcc =>        ( 40, 4, 60, 20, 1.0, 1.0, 5000,   0),
                Style::Debug =>       ( 61, 3, 60,  4, 0.9, 1.4,  200, 900),
            };
        Shape { name_len, parameters, labels, instructions_per_label, calls, variables, bytes_per_variable, debug_rows }
    }
}

/// A module of about `len` bytes, in which this `share` of the symbols has a dotted name.
pub fn module(style: Style, len: usize, share: f64) -> String {
    let mut rng = Rng::with_seed(1);
    let mut generator = Generator {
        style,
        shape: style.shape(),
        share,
        instructions: (0..1000).map(|_| instruction(style, &mut rng)).collect(),
        rng,
        text: String::with_capacity(len + (1 << 20)) + HEADER,
        functions: Vec::new(),
    };
    while generator.text.len() < len {
        generator.function().expect("a string takes any text");
    }
    generator.text
}

/// LLVM IR of about `len` bytes, in which one function in four has a name that stops llc.
pub fn ir(len: usize) -> String {
    let name = |index| format!("@\"demo_function{}{index}\"", ["-", "_", "_", "_"][index % 4]);
    let body: String = (0..40).map(|n| format!("  %v{} = add i32 %v{n}, {n}\n", n + 1)).collect();
    repeat(len, |index| {
        let (name, callee) = (name(index), name(index / 2));
        format!("define i32 {name}(i32 %v0) {{\n{body}")
            + &format!("  %r = call i32 {callee}(i32 %v40)\n  ret i32 %r\n}}\n")
    })
}

/// `line(0)`, `line(1)` and so on, up to about `len` bytes.
pub fn repeat(len: usize, line: impl Fn(usize) -> String) -> String {
    let mut text = String::with_capacity(len + 256);
    for index in 0.. {
        if text.len() >= len {
            break;
        }
        text += &line(index);
    }
    text
}

struct Generator {
    style: Style,
    shape: Shape,
    share: f64,
    /// Lines to draw from, since formatting each anew would take longer than the benchmark.
    instructions: Vec<String>,
    rng: Rng,
    text: String,
    functions: Vec<String>,
}

impl Generator {
    /// Appends a function, with its variables and its debug data.
    fn function(&mut self) -> fmt::Result {
        let index = self.functions.len();
        let name = self.name(&format!("f{index}"));
        self.functions.push(name.clone());
        let mut variables = Vec::new();
        for number in 0..self.count(self.shape.variables) {
            let (name, len) =
                (self.name(&format!("v{index}_{number}")), self.shape.bytes_per_variable);
            let values: Vec<String> = (0..len).map(|_| self.rng.u8(..).to_string()).collect();
            writeln!(self.text, ".global .align 4 .b8 {name}[{len}] = {{{}}};", values.join(", "))?;
            variables.push(name);
        }
        // A callee is one of the last few functions, as it is in a module linked from many.
        let callees: Vec<String> = (0..self.count(self.shape.calls))
            .map(|_| self.functions[self.rng.usize(index.saturating_sub(50)..=index)].clone())
            .collect();
        match self.style {
            Style::Gcc => self.gcc_function(&name, &variables, &callees),
            _ => self.llvm_function(&name, &variables, &callees),
        }
    }

    fn gcc_function(
        &mut self,
        name: &str,
        variables: &[String],
        callees: &[String],
    ) -> fmt::Result {
        let head = format!(".visible .func (.param .u32 %value_out) {name} (.param .u64 %in_ar0)");
        let text = &mut self.text;
        writeln!(text, "// BEGIN GLOBAL FUNCTION DECL: {name}\n{head};")?;
        writeln!(text, "// BEGIN GLOBAL FUNCTION DEF: {name}\n{head}\n{{")?;
        *text += ".reg .u32 %value;\n.reg .u64 %ar0;\nld.param.u64 %ar0,[%in_ar0];\n";
        *text += ".reg .u64 %stack;\n.reg .u64 %frame;\n";
        for number in 22..40 {
            let kind = ["u64", "u32", "pred"][number % 3];
            writeln!(text, ".reg .{kind} %r{number};")?;
        }
        for variable in variables {
            writeln!(text, "cvta.global.u64 %r24,{variable};")?;
        }
        let first = self.functions.len() * self.shape.labels;
        for label in first..first + self.shape.labels {
            self.block();
            writeln!(self.text, "@ %r23 bra $L{label};\n$L{label}:")?;
        }
        for callee in callees {
            self.text += "{\n.param .u32 %value_in;\n.param .u64 %out_arg1;\n";
            self.text += "st.param.u64 [%out_arg1],%stack;\n";
            writeln!(self.text, "call (%value_in),{callee},(%out_arg1);")?;
            self.text += "ld.param.u32 %value,[%value_in];\n}\n";
        }
        writeln!(self.text, "st.param.u32 [%value_out],%value;\nret;\n}}")
    }

    fn llvm_function(
        &mut self,
        name: &str,
        variables: &[String],
        callees: &[String],
    ) -> fmt::Result {
        let Shape { parameters, labels, debug_rows, .. } = self.shape;
        let index = self.functions.len();
        let list = |item: &dyn Fn(usize) -> String, separator| {
            (0..parameters).map(item).collect::<Vec<_>>().join(separator)
        };
        let text = &mut self.text;
        let declared = list(&|n| format!("\t.param .b64 {name}_param_{n}"), ",\n");
        writeln!(text, "\t// .globl\t{name}\n.visible .func  (.param .b64 func_retval0) {name}(")?;
        writeln!(text, "{declared}\n)\n{{")?;
        *text += "\t.reg .pred \t%p<9>;\n\t.reg .b32 \t%r<40>;\n\t.reg .b64 \t%rd<40>;\n";
        if !matches!(self.style, Style::Rustc | Style::Nvcc | Style::Debug) {
            writeln!(text, "\t.local .align 8 .b8 \t__local_depot{index}[32];")?;
            *text += "\t.reg .b64 \t%SP;\n\t.reg .b64 \t%SPL;\n\n";
            writeln!(
                text,
                "\tmov.b64 \t%SPL, __local_depot{index};\n\tcvta.local.u64 \t%SP, %SPL;"
            )?;
        }
        *text += &list(&|n| format!("\tld.param.b64 \t%rd{n}, [{name}_param_{n}];\n"), "");
        for variable in variables {
            writeln!(text, "\tmov.b64 \t%rd2, {variable};")?;
        }
        for label in 0..labels {
            self.block();
            let (predicate, target) = (self.rng.u8(..9), self.rng.usize(..labels));
            writeln!(self.text, "\t@%p{predicate} bra \t$L__BB{index}_{target};")?;
            writeln!(self.text, "$L__BB{index}_{label}:")?;
        }
        let text = &mut self.text;
        let stores = list(
            &|n| format!("\t.param .b64 \tparam{n};\n\tst.param.b64 \t[param{n}], %rd2;\n"),
            "",
        );
        let arguments = list(&|n| format!("param{n}"), ", ");
        for callee in callees {
            writeln!(text, "\t{{ // callseq {index}, 0\n{stores}\t.param .b64 \tretval0;")?;
            writeln!(text, "\tcall.uni (retval0), {callee}, ({arguments});")?;
            writeln!(text, "\tld.param.b64 \t%rd3, [retval0];\n\t}} // callseq {index}")?;
        }
        *text += "\tst.param.b64 \t[func_retval0], %rd3;\n\tret;\n\n}\n";
        if debug_rows > 0 {
            writeln!(text, "\t.section\t.debug_info\n\t{{\n.b64 {name}")?;
            for row in 0..debug_rows {
                let byte = self.rng.u8(..);
                match (self.style, row % 40) {
                    (_, 0) | (Style::Debug, 20) => writeln!(text, ".b64 $L__BB{index}_0")?,
                    (Style::Debug, ..16) => writeln!(text, ".b8 {byte:<36}// DW_AT_name")?,
                    _ => writeln!(text, ".b8 {byte}")?,
                }
            }
            *text += "\t}\n";
        }
        Ok(())
    }

    fn block(&mut self) {
        for _ in 0..self.shape.instructions_per_label {
            self.text += &self.instructions[self.rng.usize(..self.instructions.len())];
        }
    }

    fn name(&mut self, unique: &str) -> String {
        let separator = if self.rng.f64() < self.share { '.' } else { '_' };
        let tail = format!("{unique}{separator}llvm{separator}77");
        let path = "_RNvNtCslBF1atA5RGI_4demo4math".repeat(4);
        format!("{}{tail}", &path[..self.shape.name_len.saturating_sub(tail.len())])
    }

    /// A whole number, which is `mean` on average.
    fn count(&mut self, mean: f64) -> usize {
        (mean + self.rng.f64()) as usize
    }
}

fn instruction(style: Style, rng: &mut Rng) -> String {
    let (a, b, c, line) = (rng.u16(..40), rng.u16(..40), rng.u16(..40), rng.u16(1..2000));
    // GCC's registers have a type by their number, modulo 3.
    let (wide, narrow) = (24 + a % 6 * 3, 22 + b % 6 * 3);
    let location = match style {
        Style::Debug => format!(
            "\t//DEBUG_VALUE: demo:n <- %{line}\n\t.loc\t1 {line} 5{:24}// demo.c:{line}:5\n",
            ""
        ),
        Style::NvccDebug if c < 12 => format!("\n\t.loc\t1 {line} 5\n"),
        _ => String::new(),
    };
    location
        + &match (style, rng.u8(..5)) {
            (Style::Gcc, 0) => format!("st.u32 [%frame+{}],%r{narrow};\n", 4 * c),
            (Style::Gcc, 1) => format!("setp.ne.u32 %r23,%r{narrow},{c};\n"),
            (Style::Gcc, 2) => format!("cvt.u32.u64 %r{narrow},%r{wide};\n"),
            (Style::Gcc, _) => format!("add.u64 %r{wide},%r{wide},{c};\n"),
            (_, 0) => format!("\tadd.rn.f64 \t%rd{a}, %rd{b}, 0d{:016X};\n", rng.u64(..)),
            (Style::Rustc | Style::Nvcc | Style::Debug, 1) => {
                format!("\tld.global.b32 \t%r{a}, [%rd{b}+{}];\n", 4 * c)
            }
            (_, 1) => format!("\tld.b32 \t%r{a}, [%SP+{}];\n", c % 8 * 4),
            (_, 2) => format!("\tsetp.lt.u32 \t%p{}, %r{b}, {c};\n", a % 9),
            (_, 3) => format!("\tmul.lo.s32 \t%r{a}, %r{b}, %r{c};\n"),
            _ => format!("\txor.b32 \t%r{a}, %r{b}, -{c};\n"),
        }
}
