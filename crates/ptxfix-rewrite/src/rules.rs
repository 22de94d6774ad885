//! The table of rules. Each has a module, whose type implements [`Check`].

mod alloca_alignment;
mod captured_name;
mod debug_aranges;
mod debug_target;
mod duplicate_name;
mod empty_debug_target;
mod empty_parameter;
mod file_directive;
mod generic_function;
mod host_directive;
mod illegal_name;
mod negative_offset;
mod nested_offset;
mod non_ascii;
mod odd_width;
mod over_aligned_parameter;
mod parenthesized_name;
mod reserved_name;
mod stale_reference;
mod thread_bounds;
mod trailing_nul;
mod unnamed_parameter;
mod version_too_low;
mod weak_undefined;

use std::fmt;

use ptxfix_lex::syntax::Statement;

pub(crate) use self::captured_name::CapturedWithStubs;
pub(crate) use self::odd_width::OddWidthUpTo;
use crate::proposal::Check;

macro_rules! rules {
    ($($(#[$doc:meta])* $module:ident::$rule:ident = $name:literal, on: $is_on:literal;)*) => {
        /// A kind of fault. Rules run in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// The name on the command line and in reports.
            pub fn name(self) -> &'static str {
                match self { $(Rule::$rule => $name,)* }
            }

            /// Whether the rule runs unless it is disabled.
            pub fn is_on_by_default(self) -> bool {
                match self { $(Rule::$rule => $is_on,)* }
            }

            pub(crate) fn check(self) -> Box<dyn Check> {
                match self { $(Rule::$rule => Box::new($module::$rule),)* }
            }
        }

        /// Whether any rule, on or off, selects `statement`.
        pub(crate) fn any_selects(statement: &Statement) -> bool {
            $($module::$rule.selects(statement))||*
        }
    };
}

rules! {
    /// A declared name outside PTX's grammar.
    illegal_name::IllegalName = "illegal-name", on: true;
    /// A name that ptxas keeps for itself.
    reserved_name::ReservedName = "reserved-name", on: true;
    /// Debug data that spells a variable otherwise than its declaration does.
    stale_reference::StaleReference = "stale-reference", on: true;
    /// A local name that ptxas confuses with a module symbol or a variable.
    captured_name::CapturedName = "captured-name", on: true;
    /// `[_param_0]` inside `__unnamed_1`.
    unnamed_parameter::UnnamedParameter = "unnamed-parameter", on: true;
    /// `($name)` as a value.
    parenthesized_name::ParenthesizedName = "parenthesized-name", on: true;
    /// A byte order mark, or bytes above 0x7F in comments and file names.
    non_ascii::NonAscii = "non-ascii", on: true;
    /// A `.file` with two strings, or with `\"`.
    file_directive::FileDirective = "file-directive", on: true;
    /// A `.globl`, a `.p2align` or another directive for the host's assembler.
    host_directive::HostDirective = "host-directive", on: true;
    /// A label at module level, and the `.debug_aranges` that uses it.
    debug_aranges::DebugAranges = "debug-aranges", on: true;
    /// A name that inline `asm` declares once for each time it was inlined.
    duplicate_name::DuplicateName = "duplicate-name", on: true;
    /// `.u24`, or another type that memory cannot have.
    odd_width::OddWidth = "odd-width", on: true;
    /// `table-4` in an initializer.
    negative_offset::NegativeOffset = "negative-offset", on: true;
    /// `(table+4)+8` in an initializer.
    nested_offset::NestedOffset = "nested-offset", on: true;
    /// `generic(f)` of a function.
    generic_function::GenericFunction = "generic-function", on: true;
    /// A parameter of a function that is aligned above 128.
    over_aligned_parameter::OverAlignedParameter = "over-aligned-parameter", on: true;
    /// A parameter of a function that has no bytes.
    empty_parameter::EmptyParameter = "empty-parameter", on: true;
    /// `alloca` with the alignment 0.
    alloca_alignment::AllocaAlignment = "alloca-alignment", on: true;
    /// Both `.maxntid` and `.reqntid`.
    thread_bounds::ThreadBounds = "thread-bounds", on: true;
    /// A function or array that is neither defined nor `.extern`.
    weak_undefined::WeakUndefined = "weak-undefined", on: true;
    /// `.target ..., debug` with no debug section.
    empty_debug_target::EmptyDebugTarget = "empty-debug-target", on: true;
    /// A `.version` below what the target or the sections need.
    version_too_low::VersionTooLow = "version-too-low", on: true;
    /// A NUL at the end. Off by default.
    trailing_nul::TrailingNul = "trailing-nul", on: false;
    /// `.target ..., debug`. Off by default.
    debug_target::DebugTarget = "debug-target", on: false;
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
