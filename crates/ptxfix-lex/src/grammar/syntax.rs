//! What the grammar makes of a statement. Each `&[u8]` is a slice of the module's text, so
//! [`Module::span`](crate::Module::span) tells where it stands.

use std::fmt;

/// The keyword of the block in which PTX 9.4 embeds the text of an intermediate language.
pub const SOURCE_SECTION: &[u8] = b".nv_intermediate_source_section";

/// One statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<'a> {
    /// All of it. Of a function, the header alone.
    pub text: &'a [u8],
    /// Its parts.
    pub form: Form<'a>,
}

/// The kinds of statement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form<'a> {
    /// `.global .u32 a, b[2] = {1, 2};`
    Variables(Vec<Variable<'a>>),
    /// `.func (.param .b32 r) f(.param .b32 x)`, up to its `;` or the `{` of its body.
    Function(Function<'a>),
    /// `.callprototype (.param .b32 _) _ (.param .b32 _);` with its results and parameters.
    CallPrototype(Vec<Variable<'a>>),
    /// `name:`
    Label(&'a [u8]),
    /// `@!p`, with its predicate. The instruction after it is a statement of its own.
    Guard(&'a [u8]),
    /// `add.s32 a, b, 1;` with all but the `;`.
    Instruction(&'a [u8]),
    /// `.alias a, f;` with its operands.
    Alias(&'a [u8]),
    /// `.calltargets f, g;` with its operands.
    CallTargets(&'a [u8]),
    /// `.branchtargets L1, L2;` with its operands.
    BranchTargets(&'a [u8]),
    /// `.version 7.8`, with the number's text and value.
    Version(&'a [u8], Version),
    /// `.target sm_75, debug`
    Target(Vec<TargetWord<'a>>),
    /// `.address_size 64`
    AddressSize(u32),
    /// `.file 1 "name"`, or the host assemblers' `.file 1 "directory" "name"`.
    File {
        /// The first of two strings, with its quotes.
        directory: Option<&'a [u8]>,
        /// The last string, with its quotes.
        name: &'a [u8],
    },
    /// `.loc 1 2 3`, or `.loc_intermediate`.
    Location,
    /// `, function_name L+1` after a `.loc`, with the label and its offset.
    FunctionName(&'a [u8]),
    /// `.globl name`, `.p2align 5` or another directive that is not PTX, with its keyword.
    HostDirective(&'a [u8]),
    /// `.section .name { ... }`
    Section {
        /// Its name.
        name: &'a [u8],
        /// The first label in it.
        first_label: Option<&'a [u8]>,
    },
    /// `.b64 a+4` in a section.
    Row(Row<'a>),
    /// `@@DWARF .quad a`, as sections were written before PTX 2.0.
    Dwarf(Option<Row<'a>>),
    /// A directive that is newer than this grammar. A block after it is part of it, and not read.
    Unknown {
        /// Its first word.
        keyword: &'a [u8],
        /// What follows that, up to any block.
        operands: &'a [u8],
    },
    /// `// ...`, `/* ... */` or `# 1 "file"`
    Comment,
    /// The text that a compiler has copied from one `asm` statement, with the comments around it.
    /// It has each name that is declared outside its own braces, and the `N` of a `name<N>`.
    InlineAsm(Vec<(&'a [u8], Option<u32>)>),
    /// `.pragma`, or a word that starts no statement.
    Other,
}

impl<'a> Form<'a> {
    /// The variables or parameters that it declares, in the order of the text.
    pub fn variables(&self) -> &[Variable<'a>] {
        match self {
            Form::Variables(variables) | Form::CallPrototype(variables) => variables,
            Form::Function(function) => &function.parameters,
            _ => &[],
        }
    }
}

/// One variable, register or parameter. Those of one statement share the fields before `name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    /// Who else sees it.
    pub linkage: Linkage,
    /// Where it lives.
    pub space: Space,
    /// The `8` of `.align 8`.
    pub alignment: Option<Integer<'a>>,
    /// Whether it has a `.v2`, a `.v4` or the like.
    pub is_vector: bool,
    /// `.u32`, `.texref`. It is empty if the type is not known.
    pub element_type: &'a [u8],
    /// Its name, with any quotes. PTX lets it be empty.
    pub name: &'a [u8],
    /// The `N` of `name<N>`.
    pub range: Option<u32>,
    /// `[2][3]`. Of a scalar, it is the empty text after the name.
    pub dimensions: &'a [u8],
    /// What follows `=`.
    pub initializer: Option<&'a [u8]>,
}

impl Variable<'_> {
    /// Whether it is an array that has neither a size nor an initializer: `a[]`.
    pub fn is_unsized(&self) -> bool {
        let is_empty = |dimension: &[u8]| dimension.trim_ascii_start().starts_with(b"]");
        self.initializer.is_none() && self.dimensions.split(|&byte| byte == b'[').any(is_empty)
    }

    /// Whether it is a texture, a sampler or a surface.
    pub fn is_image(&self) -> bool {
        matches!(self.element_type, b".texref" | b".samplerref" | b".surfref")
    }
}

/// The header of a function or a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function<'a> {
    /// Who else sees it.
    pub linkage: Linkage,
    /// Whether it is an `.entry`.
    pub is_kernel: bool,
    /// Its name, with any quotes.
    pub name: &'a [u8],
    /// Its results, and then its parameters.
    pub parameters: Vec<Variable<'a>>,
    /// The directives after the parameters.
    pub tuning: Vec<Tuning<'a>>,
    /// Whether a body follows. If not, it is a prototype.
    pub has_body: bool,
}

/// `.maxntid 128, 1, 1`, `.noreturn`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuning<'a> {
    /// All of it.
    pub text: &'a [u8],
    /// Its first word.
    pub keyword: &'a [u8],
    /// Its operands. A string counts as 0.
    pub values: Vec<u32>,
}

/// One word of a `.target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetWord<'a> {
    /// `sm_75`, `debug`
    pub word: &'a [u8],
    /// The same with the comma that joins it to the others, so that they can do without it.
    pub with_comma: &'a [u8],
}

/// One row of debug data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// The size of each value.
    pub width: Width,
    /// `a+4`, `1, 2`
    pub values: &'a [u8],
}

/// An integer constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer<'a> {
    /// As it is written.
    pub text: &'a [u8],
    /// Its value, which saturates.
    pub value: u32,
}

/// A linking directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Linkage {
    /// None is given.
    Private,
    /// `.extern`
    Extern,
    /// `.visible`
    Visible,
    /// `.weak`
    Weak,
    /// `.common`
    Common,
}

impl Linkage {
    /// The directive without its dot, or `private`.
    pub fn name(self) -> &'static str {
        match self {
            Linkage::Private => "private",
            Linkage::Extern => "extern",
            Linkage::Visible => "visible",
            Linkage::Weak => "weak",
            Linkage::Common => "common",
        }
    }
}

/// A state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// `.global`
    Global,
    /// `.const`
    Const,
    /// `.shared`
    Shared,
    /// `.local`
    Local,
    /// `.param`
    Param,
    /// `.reg`
    Reg,
    /// `.tex`
    Tex,
}

/// The size of a value, as far as it could hold an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// `.b32`, `.u32`
    Bits32,
    /// `.b64`, `.u64`
    Bits64,
    /// Anything else.
    Other,
}

impl Width {
    /// The width of a type, or of an opcode that ends in one.
    pub(crate) fn of(word: &[u8]) -> Width {
        match word {
            [.., b'b' | b'u' | b's', b'3', b'2'] | b".4byte" => Width::Bits32,
            [.., b'b' | b'u' | b's', b'6', b'4'] | b".8byte" | b".quad" => Width::Bits64,
            _ => Width::Other,
        }
    }
}

/// A version of the PTX language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u32,
    /// The number after it.
    pub minor: u32,
}

impl Version {
    /// `major.minor`
    pub const fn new(major: u32, minor: u32) -> Version {
        Version { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
