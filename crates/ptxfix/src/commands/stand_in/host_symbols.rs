//! The symbols that a stand-in does not rename unasked. The compiler registers their old names in
//! host code, so the build would pass and the launch fail.

use bstr::ByteSlice;
use ptxfix_rewrite::{Finding, Kind, Options, Printable};

use crate::report::{Diagnostic, Level};

/// How the names start that LLVM, clang and rustc give to constants of their own.
const GENERATED_PREFIXES: [&str; 7] = [
    "anon.",
    ".str.",
    "switch.table.",
    "__const.",
    "__func__.",
    "__FUNCTION__.",
    "__PRETTY_FUNCTION__.",
];

/// Whether `finding` renames a symbol that host code may have registered.
pub(super) fn is_registered(finding: &Finding) -> bool {
    finding.renamed_symbol().is_some_and(|rename| {
        rename.is_host_addressable && (rename.kind == Kind::Kernel || !is_generated(&rename.old))
    })
}

pub(super) fn refusal(finding: &Finding, options: &Options) -> Option<Diagnostic<'static>> {
    let rename = finding.renamed_symbol()?;
    (is_registered(finding) && options.chosen_name(&rename.old).is_none()).then(|| Diagnostic::Other {
        level: Level::Error,
        span: Some(finding.span.clone()),
        message: format!("{}, and host code finds it by that name", finding.problem()),
        help: Some(format!(
            "rename `{}` in the source; if the host looks up `{}` instead, or nothing, add --rename-host-symbols to `ptxfix toolkit` or PTXFIX_FLAGS",
            Printable(&rename.old),
            rename.new
        )),
    })
}

/// Whether the compiler chose `name`. Link-time optimization adds `.llvm.N` to private names.
fn is_generated(name: &[u8]) -> bool {
    let is_number = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    name == b".str"
        || GENERATED_PREFIXES.iter().any(|prefix| name.starts_with_str(prefix))
        || name.rsplit_once_str(".llvm.").is_some_and(|(_, suffix)| is_number(suffix))
}
