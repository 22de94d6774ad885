//! The list of a module's symbols, as `nm` gives for an object file.

use foldhash::{HashMap, HashSet};
use ptxfix_lex::syntax::{Linkage, Space};
use ptxfix_lex::{Module, NameId, Role, Use, spelling};

use crate::diagnostic::{Finding, Kind, Refusal};
use crate::options::Options;
use crate::plan::{self, Plan};
use crate::ptx::driver;
use crate::ptx::generated::{Generated, Origin};
use crate::repair::Error;

/// The members of a range are listed one by one.
const MAX_RANGE_LEN: u32 = 1 << 20;

/// A kernel, a function or a variable that the whole module sees.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name in the input, without quotes. It need not be UTF-8.
    pub name: Box<[u8]>,
    /// Its name after a repair, if that is another.
    pub new: Option<String>,
    /// What it names.
    pub kind: Kind,
    /// Who else sees it.
    pub linkage: Linkage,
    /// Whether the module has its body or its storage, or makes it an alias.
    pub is_defined: bool,
    /// Whether another module has to define it: code or data here uses it, and neither the driver
    /// nor the launch supplies it.
    pub is_needed: bool,
}

impl Symbol {
    /// The name by which it links once the module is repaired.
    pub fn final_name(&self) -> &[u8] {
        self.new.as_ref().map_or(&self.name, |new| new.as_bytes())
    }

    /// Whether other modules can refer to it.
    pub fn is_linkable(&self) -> bool {
        self.kind == Kind::Kernel || self.linkage != Linkage::Private
    }
}

/// The symbols of a module, faulty or not, in order of declaration.
///
/// # Errors
///
/// If `text` cannot be read as a module. A fault that [`repair`](crate::repair) refuses is no error.
///
/// ```
/// use ptxfix_rewrite::{Options, symbols};
///
/// let text = b".version 7.0 .extern .func f.1(); .entry k() { call f.1; }";
/// let [f, k] = &symbols(text, &Options::default())?[..] else { panic!() };
/// assert_eq!((f.new.as_deref(), f.is_needed), (Some("f_$_1"), true));
/// assert_eq!((&*k.name, k.is_defined), (&b"k"[..], true));
/// # Ok::<(), ptxfix_rewrite::Error>(())
/// ```
pub fn symbols(text: &[u8], options: &Options) -> Result<Vec<Symbol>, Error> {
    let module = plan::scan(text, options).map_err(|refusal| Error::of(text, refusal))?;
    let Plan { findings, .. } = Plan::of(&module, options);
    let renames = findings.iter().filter_map(Finding::renamed_symbol);
    let new_names: HashMap<&[u8], &str> =
        renames.map(|rename| (&*rename.old, &*rename.new)).collect();
    let (needed, stubs) = (needed(&module), options.stubs_in(&module));

    let mut symbols = Vec::new();
    for (id, name) in module.names() {
        let Some(symbol) = name.symbol else { continue };
        let is_stub = stubs.binary_search(&id).is_ok();
        let numbers = match name.range {
            None => vec![String::new()],
            Some(len @ ..=MAX_RANGE_LEN) => (0..len).map(|number| number.to_string()).collect(),
            Some(_) => {
                let span = module.declarations_of(&[id])[0].1.span;
                return Err(Error::of(
                    text,
                    Refusal::beyond_limit(span, "the length of a range", MAX_RANGE_LEN as usize),
                ));
            }
        };
        let new = new_names.get(&*name.spelling).filter(|new| new.as_bytes() != &*name.spelling);
        symbols.extend(numbers.iter().map(|number| Symbol {
            name: [&name.spelling, number.as_bytes()].concat().into(),
            new: new.map(|new| format!("{new}{number}")),
            kind: Kind::of_symbol(symbol),
            linkage: if is_stub { Linkage::Weak } else { symbol.linkage },
            is_defined: symbol.is_defined || is_stub,
            is_needed: needed.contains(&id) && !is_stub,
        }));
    }
    Ok(symbols)
}

fn needed(module: &Module) -> HashSet<NameId> {
    let undefined =
        module.names().filter(|(_, name)| name.symbol.is_some_and(|symbol| !symbol.is_defined));
    let undefined: Vec<NameId> =
        undefined.filter(|(_, name)| !driver::supplies(&name.spelling)).map(|(id, _)| id).collect();
    let mut needed: HashSet<NameId> = undefined.iter().copied().collect();
    // The launch says how large a shared array without a size is.
    let mut read_up_to = 0;
    for (_, declaration) in module.declarations_of(&undefined) {
        if declaration.span.start >= read_up_to {
            let statement = module.statement_of(&declaration);
            read_up_to = module.span(statement.text).end;
            let variables = statement.form.variables().iter();
            let dynamic =
                variables.filter(|found| found.space == Space::Shared && found.is_unsized());
            for id in dynamic.filter_map(|found| module.find(&spelling::unquote(found.name))) {
                needed.remove(&id);
            }
        }
    }
    let is_reference =
        |role: Role| !(matches!(role, Role::Declared | Role::Marker) || role.is_debug_data());
    let uses = module.uses_of(&undefined);
    // ptxas binds a use to a generated name such as `param0`, but the repair does not.
    let means_symbol = |found: &Use| match (found.local, found.name) {
        (Some(local), Some(id)) => {
            Generated::of(&module[id].spelling, module).is_some_and(|generated| {
                generated.kinds().contains(local)
                    && generated.origin(found.role, local) == Origin::Source
            })
        }
        _ => true,
    };
    let references = uses.iter().filter(|found| is_reference(found.role) && means_symbol(found));
    references.filter_map(|found| found.name).filter(|id| needed.contains(id)).collect()
}
