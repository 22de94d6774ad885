//! The comments that mean something to tools.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{space0, space1};
use nom::combinator::recognize;
use nom::sequence::{delimited, preceded};

use super::token::{self, Parsed};

/// LLVM and nvcc put these around the text of each `asm` statement.
pub(crate) const ASM_BEGIN: &[u8] = b"// begin inline asm";
pub(crate) const ASM_END: &[u8] = b"// end inline asm";

/// The name in `// .globl f`, or in GCC's `// BEGIN FUNCTION DEF: f` and `//:FUNC_MAP "f"`.
pub(crate) fn marker(comment: &[u8]) -> Parsed<'_> {
    let linkage = recognize((space0, alt((tag(".globl"), tag(".weak"))), space1));
    let role = alt((take_until(" DEF: "), take_until(" DECL: ")));
    let begin = recognize((tag(" BEGIN"), role, space1, token::word, space1));
    let map_name = alt((tag(":VAR_MAP"), tag(":FUNC_MAP"), tag(":IND_FUNC_MAP")));
    let map = delimited((map_name, space1, tag("\"")), take_until("\""), tag("\""));
    preceded(tag("//"), alt((preceded(alt((linkage, begin)), token::word), map))).parse(comment)
}
