//! One module for each rule.

mod captured_name;
mod debug_aranges;
mod debug_target;
mod file_directive;
mod host_directive;
mod illegal_name;
mod non_ascii;
mod parenthesized_name;
mod reserved_name;
mod stale_reference;
mod trailing_nul;
mod unnamed_parameter;
mod version_too_low;

use crate::Rule;
use crate::fault::Check;

pub(crate) fn check(rule: Rule) -> &'static dyn Check {
    match rule {
        Rule::IllegalName => &illegal_name::IllegalName,
        Rule::ReservedName => &reserved_name::ReservedName,
        Rule::StaleReference => &stale_reference::StaleReference,
        Rule::CapturedName => &captured_name::CapturedName,
        Rule::UnnamedParameter => &unnamed_parameter::UnnamedParameter,
        Rule::ParenthesizedName => &parenthesized_name::ParenthesizedName,
        Rule::NonAscii => &non_ascii::NonAscii,
        Rule::FileDirective => &file_directive::FileDirective,
        Rule::HostDirective => &host_directive::HostDirective,
        Rule::DebugAranges => &debug_aranges::DebugAranges,
        Rule::VersionTooLow => &version_too_low::VersionTooLow,
        Rule::TrailingNul => &trailing_nul::TrailingNul,
        Rule::DebugTarget => &debug_target::DebugTarget,
    }
}
