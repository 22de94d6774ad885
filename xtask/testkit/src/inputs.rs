//! Large modules for benchmarks, in the manner of real compilers.

use std::fmt::Write;

use fastrand::Rng;

/// The start of every generated module.
pub const HEADER: &str = ".version 7.8\n.target sm_75\n.address_size 64\n";

/// Whose output a module resembles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Optimized rustc: long names, and a label every ten lines.
    Rustc,
    /// `llc -g`: a `.loc` and a comment for most instructions, and 40% sections.
    Debug,
    /// nvcc: long kernels and large tables.
    Nvcc,
    /// Unoptimized rustc or clang: tiny functions that only call each other.
    Unoptimized,
}

/// A module of about `len` bytes, in which this `share` of the symbols has a dotted name.
pub fn module(style: Style, len: usize, share: f64) -> String {
    let mut rng = Rng::with_seed(1);
    let mut text = String::with_capacity(len + (1 << 20)) + HEADER;
    let mut callee = None;
    for index in 0.. {
        if text.len() >= len {
            break;
        }
        let mut name = |stem: &str| {
            format!(
                "_RNvNtNtCslBF1atA5RGI_4demo4math{index}{stem}{0}llvm{0}77",
                if rng.f64() < share { '.' } else { '_' }
            )
        };
        let function =
            Function { style, index, name: name("function"), table: name("table"), callee };
        function.write(&mut text, &mut rng).expect("a string takes any text");
        callee = Some(function.name);
    }
    text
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

struct Function {
    style: Style,
    index: usize,
    name: String,
    table: String,
    callee: Option<String>,
}

impl Function {
    fn write(&self, text: &mut String, rng: &mut Rng) -> std::fmt::Result {
        let Function { style, index, name, table, .. } = self;
        let (elements, blocks, calls) = match style {
            Style::Rustc => (24, 28, 1),
            Style::Debug => (200, 40, 1),
            Style::Nvcc => (5000, 60, 1),
            Style::Unoptimized => (12, 1, 2),
        };
        let values: Vec<String> = (0..elements).map(|_| rng.u8(..).to_string()).collect();
        writeln!(text, ".global .align 4 .b8 {table}[{elements}] = {{{}}};", values.join(", "))?;
        writeln!(text, "\t// .globl\t{name}\n.visible .func  (.param .b64 func_retval0) {name}(")?;
        writeln!(text, "\t.param .b64 {name}_param_0,\n\t.param .b32 {name}_param_1\n)\n{{")?;
        writeln!(text, "\t.reg .pred \t%p<9>;\n\t.reg .b32 \t%r<400>;\n\t.reg .b64 \t%rd<400>;\n")?;
        writeln!(
            text,
            "\tld.param.b64 \t%rd1, [{name}_param_0];\n\tld.param.b32 \t%r1, [{name}_param_1];"
        )?;
        writeln!(text, "\tmov.b64 \t%rd2, {table};")?;
        for block in 0..blocks {
            for _ in 0..if *style == Style::Nvcc { 20 } else { 6 } {
                self.instruction(text, rng)?;
            }
            writeln!(
                text,
                "\t@%p{} bra \t$L__BB{index}_{};\n$L__BB{index}_{block}:",
                rng.u8(..9),
                rng.usize(..blocks)
            )?;
        }
        for callee in self.callee.iter().cycle().take(calls) {
            writeln!(
                text,
                "\t{{ // callseq {index}, 0\n\t.param .b64 \tparam0;\n\t.param .b32 \tparam1;\n\t.param .b64 \tretval0;"
            )?;
            writeln!(text, "\tst.param.b64 \t[param0], %rd2;\n\tst.param.b32 \t[param1], %r1;")?;
            writeln!(
                text,
                "\tcall.uni (retval0), {callee}, (param0, param1);\n\tld.param.b64 \t%rd3, [retval0];\n\t}} // callseq {index}"
            )?;
        }
        writeln!(text, "\tst.param.b64 \t[func_retval0], %rd3;\n\tret;\n\n}}")?;
        if *style == Style::Debug {
            writeln!(text, "\t.section\t.debug_info\n\t{{\n.b64 {table}")?;
            for row in 0..1000 {
                match row % 10 {
                    0 => writeln!(
                        text,
                        ".b64 $L__BB{index}_0                        // DW_AT_low_pc"
                    )?,
                    1..4 => writeln!(text, ".b8 {:<36}// DW_AT_name", rng.u8(..))?,
                    _ => writeln!(text, ".b8 {}", rng.u8(..))?,
                }
            }
            writeln!(text, "\t}}")?;
        }
        Ok(())
    }

    fn instruction(&self, text: &mut String, rng: &mut Rng) -> std::fmt::Result {
        if self.style == Style::Debug {
            let line = rng.u16(..2000);
            writeln!(
                text,
                "\t//DEBUG_VALUE: demo:n <- %{line}\n\t.loc\t1 {line} 5                        // demo.c:{line}:5"
            )?;
        }
        let (a, b, c) = (rng.u16(..400), rng.u16(..400), rng.u16(..400));
        match rng.u8(..5) {
            0 => writeln!(text, "\tadd.rn.f64 \t%rd{a}, %rd{b}, 0d{:016X};", rng.u64(..)),
            1 => writeln!(text, "\tld.global.b32 \t%r{a}, [%rd{b}+{}];", 4 * c),
            2 => writeln!(text, "\tsetp.lt.u32 \t%p{}, %r{b}, {c};", a % 9),
            3 => writeln!(text, "\tmul.lo.s32 \t%r{a}, %r{b}, %r{c};"),
            _ => writeln!(text, "\txor.b32 \t%r{a}, %r{b}, -{c};"),
        }
    }
}
