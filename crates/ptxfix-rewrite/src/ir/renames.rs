//! Which globals get a new name, and which name.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ptxfix_lex::ir::{self, Global, Module, Role, printed};
use ptxfix_lex::spelling;

use super::assembly::Assembly;
use crate::diagnostic::{Printable, Refusal, RefusalKind};
use crate::naming::{Allocator, Existing, llvm_spelling};
use crate::options::Options;
use crate::ptx::generated::split_parameter;
use crate::ptx::reserved;
use crate::rules::Rule;

/// Who asks for a rename, and what they say is wrong with the name.
type Cause = (&'static str, &'static str);

pub(super) struct Entry<'m> {
    pub global: &'m Global<'m>,
    pub cause: Cause,
    pub new: Arc<str>,
    /// `@"\01a"` and `@a` are one symbol, but a module that declares both has to keep them apart.
    pub keeps_prefix: bool,
}

#[derive(Default)]
pub(super) struct Renames<'m> {
    pub entries: Vec<Entry<'m>>,
    pub refusals: Vec<Refusal>,
    /// For the name of each global, the index of its entry if it has one.
    indexes: HashMap<&'m [u8], Option<usize>>,
}

/// The names that a new name has to differ from.
struct ExistingNames<'m> {
    declared: HashSet<Cow<'m, [u8]>>,
    assembly: &'m Assembly<'m>,
}

impl Existing for ExistingNames<'_> {
    fn declares(&self, name: &[u8]) -> bool {
        self.declared.contains(name)
    }

    fn dangles(&self, name: &[u8]) -> bool {
        self.assembly.has_word(name)
    }
}

impl<'m> Renames<'m> {
    pub(super) fn of(
        text: &'m [u8],
        module: &'m Module<'m>,
        assembly: &Assembly,
        options: &Options,
    ) -> Renames<'m> {
        let mut renames = Renames::default();
        let mut wishes = Vec::new();
        renames.indexes.reserve(module.globals.len());
        for global in &module.globals {
            if renames.indexes.insert(&global.name, None).is_none() {
                wishes.extend(cause(global, options).map(|cause| (global, cause)));
            }
        }
        let existing = ExistingNames { declared: kept_names(text, module, &wishes), assembly };
        let mut allocator = Allocator::new(&existing, options.scheme, wishes.len());
        // Names that may not be numbered go first.
        wishes.sort_by_key(|(global, _)| !is_fixed(global, options));
        for (global, cause) in wishes {
            let new = renames.allocate(global, options, &mut allocator);
            renames.add(global, cause, new);
        }
        if options.is_enabled(Rule::CapturedName) {
            renames.avoid_generated_names(module, options, &mut allocator);
        }
        renames
    }

    /// The index of the entry for the global called exactly `name`.
    pub(super) fn index_of(&self, name: &[u8]) -> Option<usize> {
        *self.indexes.get(name)?
    }

    /// The same, or if there is no such global, for its twin.
    pub(super) fn index_of_symbol(&self, name: &[u8]) -> Option<usize> {
        *self.indexes.get(name).or_else(|| self.indexes.get(&*twin(name)))?
    }

    fn add(&mut self, global: &'m Global<'m>, cause: Cause, new: Arc<str>) {
        self.indexes.insert(&global.name, Some(self.entries.len()));
        self.entries.push(Entry { global, cause, new, keeps_prefix: false });
        if let Some(other) = self.index_of(&twin(&global.name))
            && let last = self.entries.len() - 1
            && self.entries[other].new == self.entries[last].new
        {
            let prefixed = if *global.name == *printed(&global.name) { other } else { last };
            self.entries[prefixed].keeps_prefix = true;
        }
    }

    fn allocate(&mut self, global: &Global, options: &Options, names: &mut Allocator) -> Arc<str> {
        let old = printed(&global.name);
        let spelled =
            options.chosen_name(old).map_or_else(|| options.scheme.spell(old), str::to_owned);
        let candidate = || names.candidate(&spelled);
        if !is_fixed(global, options) {
            // Assembly text that has llc's own spelling of this name means this symbol.
            if spelled == llvm_spelling(old) && names.claim(candidate(), None).is_ok() {
                return spelled.into();
            }
            let new = names.claim_or_number(old, names.candidate(&spelled), None);
            return Arc::clone(&names.names[new as usize]);
        }
        if spelled.starts_with('%') {
            let message = format!("llc cannot print the new name `{spelled}`");
            let help = "choose a name without `%`";
            self.refusals.push(Refusal::new(RefusalKind::Conflict, global.span, message, help));
        } else if self.index_of(&twin(&global.name)).is_none()
            && names.claim(candidate(), None).is_err()
        {
            self.refusals.push(Refusal::taken(global.span, old, &spelled));
        }
        spelled.into()
    }

    /// Moves private symbols off the names that llc gives to parameters and to unnamed globals.
    /// In PTX, nothing would tell the two apart.
    fn avoid_generated_names(
        &mut self,
        module: &'m Module<'m>,
        options: &Options,
        allocator: &mut Allocator,
    ) {
        let name_of = |global: &'m Global<'m>| match self.index_of(&global.name) {
            Some(index) => self.entries[index].new.as_bytes(),
            None => printed(&global.name),
        };
        let is_unnamed = |name: &[u8]| {
            let number = name.strip_prefix(b"__unnamed_").filter(|rest| !rest.starts_with(b"0"));
            number.and_then(spelling::decimal).is_some_and(|found| found as usize <= module.unnamed)
        };
        let functions = module.globals.iter().filter(|global| global.symbol.is_function());
        let functions: LazyCell<HashSet<&[u8]>, _> = LazyCell::new(|| {
            functions.filter(|global| global.symbol.is_defined).map(name_of).collect()
        });
        let is_parameter = |name: &[u8]| {
            split_parameter(name)
                .is_some_and(|(function, _)| functions.contains(function) || is_unnamed(function))
        };
        let named = module.globals.iter().map(|global| (global, name_of(global)));
        let clashes: Vec<(&Global, Vec<u8>)> = named
            .filter(|(_, name)| {
                (is_unnamed(name) || is_parameter(name)) && reserved::is_allowed(name)
            })
            .map(|(global, name)| (global, name.to_vec()))
            .collect();

        for (global, name) in clashes {
            if !is_fixed(global, options) {
                let new = allocator.fresh(&[&name[..], b"_"].concat(), None);
                let cause = (Rule::CapturedName.name(), "has a name that llc makes up too");
                match self.index_of(&global.name) {
                    Some(index) => self.entries[index].new = new,
                    None => self.add(global, cause, new),
                }
            } else if is_unnamed(&name) {
                let message =
                    format!("llc would call an unnamed global `{}` too", Printable(&name));
                let old = Printable(printed(&global.name));
                let help = format!("choose another name with --rename '{old}=NEW'");
                self.refusals.push(Refusal::new(
                    RefusalKind::NameTaken,
                    global.span,
                    message,
                    help,
                ));
            }
        }
    }
}

fn cause(global: &Global, options: &Options) -> Option<Cause> {
    let name = printed(&global.name);
    if global.name.starts_with(b"llvm.") {
        return None;
    }
    let by_rule = |rule: Rule, fault| options.is_enabled(rule).then(|| (rule.name(), fault));
    let by_own_rule = |rule: Rule| by_rule(rule, rule.check().fault_of_name());
    let fault = if reserved::is_reserved(name) {
        by_own_rule(Rule::ReservedName)
    } else if !spelling::is_legal(name) {
        by_own_rule(Rule::IllegalName)
    } else if name.starts_with(b"%") {
        by_rule(Rule::IllegalName, "has a name that llc cannot print")
    } else {
        None
    };
    match options.chosen_name(name) {
        Some(new) if new.as_bytes() == name => None,
        Some(_) => fault.or(Some(("rename", "is to be renamed"))),
        None => fault,
    }
}

/// Whether other modules, or the user, count on one exact name.
fn is_fixed(global: &Global, options: &Options) -> bool {
    global.symbol.is_linkable() || options.chosen_name(printed(&global.name)).is_some()
}

/// The names of the globals and the comdats that stay as they are.
fn kept_names<'m>(
    text: &'m [u8],
    module: &'m Module<'m>,
    wishes: &[(&Global, Cause)],
) -> HashSet<Cow<'m, [u8]>> {
    let globals = module.globals.iter().map(|global| Cow::Borrowed(printed(&global.name)));
    let comdats = module.uses.iter().filter(|found| found.role == Role::Comdat);
    let comdats = comdats.map(|found| ir::name_in(&text[found.span.range()]));
    let mut names: HashSet<_> = globals.chain(comdats).collect();
    for (global, _) in wishes {
        names.remove(printed(&global.name));
    }
    names
}

/// The other name for which llc prints the same symbol: with the `\01` prefix, or without it.
fn twin(name: &[u8]) -> Cow<'_, [u8]> {
    match printed(name) {
        symbol if symbol.len() < name.len() => symbol.into(),
        _ => [b"\x01", name].concat().into(),
    }
}
