//! The comments that mean something to tools.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{space0, space1};
use nom::combinator::recognize;
use nom::sequence::{delimited, preceded};

use super::token::{self, Parsed};

/// The comments that open and close the text of an `asm` statement: those of LLVM and nvcc, of GCC,
/// and of old versions of nvcc.
pub(crate) const ASM_MARKERS: [[&[u8]; 2]; 3] = [
    [b"// begin inline asm", b"// end inline asm"],
    [b"// #APP", b"// #NO_APP"],
    [b"// inline asm", b"// inline asm"],
];

/// The name in `// .globl f`, or in GCC's `// BEGIN FUNCTION DEF: f` and `//:FUNC_MAP "f"`.
pub(crate) fn marker(comment: &[u8]) -> Parsed<'_> {
    let linkage = recognize((space0, alt((tag(".globl"), tag(".weak"))), space1));
    let role = alt((take_until(" DEF: "), take_until(" DECL: ")));
    let begin = recognize((tag(" BEGIN"), role, space1, token::word, space1));
    let map_name = alt((tag(":VAR_MAP"), tag(":FUNC_MAP"), tag(":IND_FUNC_MAP")));
    let map = delimited((map_name, space1, tag("\"")), take_until("\""), tag("\""));
    preceded(tag("//"), alt((preceded(alt((linkage, begin)), token::word), map))).parse(comment)
}
