use std::fmt;

/// A kind of fault. Rules run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// A declared name outside PTX's grammar.
    IllegalName,
    /// A name that ptxas keeps for itself.
    ReservedName,
    /// Debug data that spells a variable otherwise than its declaration does.
    StaleReference,
    /// An inner name that hides a module symbol by accident.
    CapturedName,
    /// `[_param_0]` inside `__unnamed_1`.
    UnnamedParameter,
    /// `($name)` as a value.
    ParenthesizedName,
    /// A byte order mark, or bytes above 0x7F in comments and file names.
    NonAscii,
    /// A `.file` with two strings, or with `\"`.
    FileDirective,
    /// A `.globl` from a host header.
    HostDirective,
    /// A label at module level, and the `.debug_aranges` that uses it.
    DebugAranges,
    /// Sections that need a later `.version`.
    VersionTooLow,
    /// A NUL at the end. Off by default.
    TrailingNul,
    /// `.target ..., debug`. Off by default.
    DebugTarget,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Rule; 13] = [
        Rule::IllegalName,
        Rule::ReservedName,
        Rule::StaleReference,
        Rule::CapturedName,
        Rule::UnnamedParameter,
        Rule::ParenthesizedName,
        Rule::NonAscii,
        Rule::FileDirective,
        Rule::HostDirective,
        Rule::DebugAranges,
        Rule::VersionTooLow,
        Rule::TrailingNul,
        Rule::DebugTarget,
    ];

    /// The name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Rule::IllegalName => "illegal-name",
            Rule::ReservedName => "reserved-name",
            Rule::StaleReference => "stale-reference",
            Rule::CapturedName => "captured-name",
            Rule::UnnamedParameter => "unnamed-parameter",
            Rule::ParenthesizedName => "parenthesized-name",
            Rule::NonAscii => "non-ascii",
            Rule::FileDirective => "file-directive",
            Rule::HostDirective => "host-directive",
            Rule::DebugAranges => "debug-aranges",
            Rule::VersionTooLow => "version-too-low",
            Rule::TrailingNul => "trailing-nul",
            Rule::DebugTarget => "debug-target",
        }
    }

    /// Whether the rule runs unless it is disabled.
    pub fn is_on_by_default(self) -> bool {
        !matches!(self, Rule::TrailingNul | Rule::DebugTarget)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
