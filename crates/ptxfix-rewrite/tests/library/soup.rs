//! Skipping and cutting never change a result, however little sense the text makes.

use fastrand::Rng;
use testkit::oracle;

const STATEMENTS: &[&str] = &[
    ".func f()\n{\n",
    ".entry k(.param .b32 k_param_0)\n{\n",
    "}\n",
    "{\n",
    ".section .d\n{\n",
    ".global .u32 ",
    ".visible .global .u32 ",
    ".reg .b32 ",
    ".param .b32 ",
    " .param .b32 param0;",
    " .reg .b32 %r<2>;",
    " .callprototype _ (.param .b32 k);",
    ".global .u64 p[] = {1, 2, ",
    "};\n",
    ";\n",
    "add.s32 %r1, %r2, ",
    "\tmov.u64 \t%rd1, ",
    "ld.param.u32 %r1, [",
    "];\n",
    "call (",
    "@%p1 bra ",
    "\t.loc\t1 2 3\n",
    ".b8 1\n",
    ".b64 ",
    "\nret;\n",
    "$L__BB0_1:\n",
    ": .branchtargets ",
    ", function_name ",
    "1, 2, 3, ",
    "// begin inline asm\n",
    "// end inline asm\n",
    ".new {",
    ".entry v,k(",
    "@@DWARF .quad ",
    ".shared .u32 ",
];
const NAMES: &[&str] = &[
    "a.b",
    "a_$_b",
    "v.x",
    "v",
    "k",
    "$L__BB0_1",
    "$L.x",
    "$La$b",
    "$g",
    "param0",
    "k_param_0",
    "9x",
    "01x",
    "a-b",
    "<s>",
    "%r.1",
    "%r1",
    ".loc",
    ".b8",
    "é",
    "\"q r\"",
    "_",
    "WARP_SZ",
];
const RARE_NAMES: &[&str] = &["64", "0x1", "%tid", "$L", "-1", "r<4>"];
const MARKS: &[&str] = &[
    " ",
    " ",
    "\n",
    "\n",
    ";",
    ",",
    ":",
    "::",
    "(",
    ")",
    "[",
    "]",
    "+",
    "-",
    "@",
    "!",
    "%",
    "$",
    ".",
    "=",
    "1",
    "0",
    "// c;{\n",
    "/* ; */",
    "\"",
    "/",
    "# 1 \"x\"\n",
    "\r",
];

fn soup(rng: &mut Rng) -> Vec<u8> {
    let mut text = String::new();
    for _ in 0..rng.usize(1..4) {
        text += &format!(".global .u32 {};\n", rng.choice(NAMES).unwrap());
    }
    text += rng
        .choice([".func g()\n{\n", ".func g()\n{\n", ".section .s\n{\n", ".global .u64 q[] = {1,"])
        .unwrap();
    for _ in 0..rng.usize(..40) {
        let words = match rng.u8(..100) {
            0 => RARE_NAMES,
            1..30 => STATEMENTS,
            30..60 => NAMES,
            _ => MARKS,
        };
        text += rng.choice(words).unwrap();
        // A statement that comes a second time may be passed over.
        if rng.u8(..16) == 0 {
            let from = rng.choice(text.match_indices(" .").collect::<Vec<_>>()).unwrap().0;
            text.extend_from_within(from..text.floor_char_boundary(from + 60));
        }
    }
    text.into_bytes()
}

#[test]
fn random_words_read_the_same_with_and_without_shortcuts() {
    let count = std::env::var("PTXFIX_SOUPS").map_or(5000, |count| count.parse().unwrap());
    for seed in 0..count {
        let text = soup(&mut Rng::with_seed(seed));
        oracle::check_lexer(&oracle::as_module(&text));
        oracle::check_any_repair(&text);
    }
}

#[test]
fn what_the_fuzzers_found_stays_fixed() {
    for path in testkit::testdata("fuzz", "bin") {
        let text = std::fs::read(path).unwrap();
        oracle::check_lexer(&oracle::as_module(&text));
        oracle::check_any_repair(&text);
    }
}

/// The marks of a byte depend on those before, so each statement is tried at each place in a lane.
#[test]
fn a_use_is_found_at_offsets_across_a_window() {
    let routine = "\t@!%p1 add.s32 %r1, %r2, 0x10; // a.b\n$L__BB0_1:\n\t.loc 1 2 3\n".repeat(40);
    for offset in (0..64 * 9).step_by(9) {
        let padding = " ".repeat(offset);
        crate::check_name(
            "a.b",
            "a_$_b",
            &format!(
                ".global .u32 @@; .global .u64 p[] = {{{padding}{numbers}@@, {numbers}1}};
            .func f() {{{padding}\n{routine}\tld.u32 %r1, [@@];\n{routine}}}
            .section .d {{{padding}\n{rows}.b64 @@\n{rows}}}",
                numbers = "12, 0x1F, ".repeat(220),
                rows = ".b8 1, 2 // a.b\n.b64 $L__BB0_1\n".repeat(80),
            ),
        );
    }
}
