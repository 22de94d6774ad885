//! Renames the globals of textual LLVM IR, before llc aborts on them or prints them ambiguously.

mod assembly;
mod renames;

use std::sync::Arc;

use ptxfix_lex::ir::{self, Module, Role, Use};
use ptxfix_lex::{BOM, Lines, MAX_TEXT_LEN, Span, parallel};

use self::assembly::Assembly;
use self::renames::{Entry, Renames};
use crate::diagnostic::{Change, Finding, Refusal, RefusalKind, Rename};
use crate::options::Options;
use crate::patch::Replacement;
use crate::plan::{self, Draft, Plan};
use crate::repair::{Error, Repaired};
use crate::rules::Rule;

/// Gives a new name to each global of an LLVM module that llc or ptxas would reject.
///
/// A linkable symbol is spelled as [`repair`](crate::repair) spells it. Of the options, the scheme,
/// the renames and the rules about names and the byte order mark apply.
///
/// # Errors
///
/// If `text` is no textual IR, if a linkable symbol's new name is taken, or if assembly text in the
/// module mentions a symbol that is renamed.
///
/// ```
/// use ptxfix_rewrite::{Options, repair_ir};
///
/// let repaired = repair_ir(br#"declare void @"<lambda>"()"#, &Options::default())?;
/// assert_eq!(*repaired.text, *b"declare void @$3clambda$3e()");
/// # Ok::<(), ptxfix_rewrite::Error>(())
/// ```
pub fn repair_ir<'a>(text: &'a [u8], options: &Options) -> Result<Repaired<'a>, Error> {
    Plan::for_ir(text, options).apply()
}

impl<'a> Plan<'a> {
    /// Plans what [`repair_ir`] does.
    pub fn for_ir(text: &'a [u8], options: &Options) -> Plan<'a> {
        scan(text).map_or_else(
            |refusal| Plan::refused(text, refusal),
            |module| plan(text, &module, options),
        )
    }
}

fn scan(text: &[u8]) -> Result<Module<'_>, Refusal> {
    if !ir::is_module(text) {
        let (what, help) = identify(text);
        let message = format!("not textual LLVM IR: {what}");
        return Err(Refusal::new(RefusalKind::NotPtx, Span::default(), message, help));
    }
    if text.len() > MAX_TEXT_LEN {
        return Err(Refusal::too_large());
    }
    let module = Module::scan(text);
    module.open_quote.map_or(Ok(module), |quote| {
        let help = "check that the file is complete";
        Err(Refusal::new(RefusalKind::HiddenText, quote, "this string never ends", help))
    })
}

/// What `text` is, and what to do with it.
fn identify(text: &[u8]) -> (&'static str, &'static str) {
    if plan::is_module(text) {
        return ("it is PTX", "repair it with plain `ptxfix`, without `ir`");
    }
    plan::recognize(text).unwrap_or((
        "it starts with no declaration or directive of IR",
        "`ptxfix ir` reads what `clang -S -emit-llvm` or `llvm-dis` prints",
    ))
}

fn plan<'a>(text: &'a [u8], module: &Module, options: &Options) -> Plan<'a> {
    let assembly = Assembly::of(text, module);
    let mut renames = Renames::of(text, module, &assembly, options);
    let needs_no_repair = renames.entries.is_empty() && renames.refusals.is_empty();
    let mut draft =
        Draft::new(if needs_no_repair { Lines::uncounted(text) } else { Lines::counted(text) });
    draft.refusals.append(&mut renames.refusals);

    let uses = rename_uses(text, module, &renames, &mut draft);
    for (Entry { global, new, cause: (rule, fault), .. }, uses) in renames.entries.iter().zip(uses)
    {
        let old = ir::printed(&global.name);
        draft.refusals.extend(assembly.refusal(old, new, global.symbol));
        if options.chosen_name(old).is_some() {
            draft.refusals.extend(assembly.refusal_of_choice(old, new));
        }
        let rename = Rename::of_symbol(old, Arc::clone(new), global.symbol, uses);
        let change = Change::Rename(rename, fault);
        draft.findings.push(Finding { rule, span: global.span.range(), change });
    }
    // llc rejects it too.
    if text.starts_with(BOM) && options.is_enabled(Rule::NonAscii) {
        let span = Span::new(0, BOM.len());
        let problem = "the file starts with a byte order mark".into();
        let change = Change::Text { problem, repair: "it is dropped".into() };
        draft.add_edits(vec![(span, Vec::new())], draft.findings.len());
        draft.findings.push(Finding { rule: Rule::NonAscii.name(), span: span.range(), change });
    }
    draft.finish()
}

/// Lists the edits of each entry under its index, and returns how often each is used.
fn rename_uses(text: &[u8], module: &Module, renames: &Renames, draft: &mut Draft) -> Vec<usize> {
    let mut uses = vec![0; renames.entries.len()];
    if uses.is_empty() {
        return uses;
    }
    for Entry { new, keeps_prefix, .. } in &renames.entries {
        let quoted = format!("\"{}{new}\"", if *keeps_prefix { "\\01" } else { "" });
        let quoted: Arc<[u8]> = quoted.as_bytes().into();
        let plain = if *keeps_prefix { Arc::clone(&quoted) } else { Arc::clone(new).into() };
        draft.texts.extend([plain, quoted]);
    }
    let look_up = |&Use { span, role }: &Use| {
        let name = ir::name_in(&text[span.range()]);
        let index = match role {
            Role::LinkageName | Role::Summary => renames.index_of_symbol(&name),
            _ => renames.index_of(&name),
        };
        Some((span, role, index?))
    };
    let renamed = parallel::map_shares(module.uses.len(), |share| {
        module.uses[share].iter().filter_map(look_up).collect::<Vec<_>>()
    });
    for (span, role, index) in renamed.into_iter().flatten() {
        uses[index] += usize::from(role == Role::Reference);
        // In `@"a-b"to`, only the quote ends the name.
        let touches = |&next: &u8| ir::is_name_byte(next) || next == b':' || next == b'"';
        let needs_quotes = matches!(role, Role::LinkageName | Role::Summary)
            || text.get(span.end as usize).is_some_and(touches);
        let (text, finding) = (2 * index as u32 + u32::from(needs_quotes), index as u32);
        draft.replacements.push(Replacement { old: span, text, finding });
    }
    uses
}
