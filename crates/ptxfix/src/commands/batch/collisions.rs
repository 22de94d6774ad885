//! Linkable names of different files that a batch would make one symbol.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ptxfix_rewrite::{Finding, Linkage, Map, MapEntry, Options, Printable, Symbol, symbols};

use super::quick_look::linkable_words;
use crate::report::{Diagnostic, Level};

/// A linkable symbol that gets a new name.
pub(super) struct Renamed {
    old: Vec<u8>,
    new: Arc<str>,
    linkage: Linkage,
}

#[derive(Default)]
pub(super) struct Collisions {
    /// By new name, up to two different old names that get it, and a file that has each.
    claims: HashMap<Arc<str>, Vec<(Vec<u8>, PathBuf)>>,
    /// The new names of symbols that are defined, and not only declared.
    defined: HashSet<Vec<u8>>,
    /// By new name, the files that define it already.
    namesakes: HashMap<String, Vec<(Symbol, PathBuf)>>,
    /// What the map says of earlier runs, by new name.
    history: HashMap<String, Vec<MapEntry>>,
}

impl Renamed {
    pub(super) fn of(finding: &Finding) -> Option<Renamed> {
        let rename = finding.renamed_symbol().filter(|rename| rename.is_linkable())?;
        Some(Renamed {
            old: rename.old.to_vec(),
            new: Arc::clone(&rename.new),
            linkage: rename.linkage?,
        })
    }
}

impl Collisions {
    pub(super) fn add_renamed(&mut self, Renamed { old, new, linkage }: &Renamed, file: &Path) {
        let claims = self.claims.entry(Arc::clone(new)).or_default();
        if claims.len() < 2 && claims.iter().all(|(other, _)| other != old) {
            claims.push((old.clone(), file.to_owned()));
        }
        if is_definition(*linkage) {
            self.defined.insert(new.as_bytes().to_vec());
        }
    }

    pub(super) fn add_namesake(&mut self, namesake: Symbol, file: &Path) {
        self.namesakes
            .entry(String::from_utf8_lossy(&namesake.name).into_owned())
            .or_default()
            .push((namesake, file.to_owned()));
    }

    pub(super) fn add_history(&mut self, map: Map) {
        for entry in map.entries.into_iter().filter(|entry| self.namesakes.contains_key(&entry.new))
        {
            self.history.entry(entry.new.clone()).or_default().push(entry);
        }
    }

    pub(super) fn can_have_namesakes(&self) -> bool {
        !self.defined.is_empty()
    }

    /// The definitions in `text` that have one of the new names, and keep it under `options`.
    pub(super) fn namesakes_in(&self, text: &[u8], options: &Options) -> Vec<Symbol> {
        if !linkable_words(text).any(|word| self.defined.contains(word)) {
            return Vec::new();
        }
        let mut symbols = symbols(text, options).unwrap_or_default();
        symbols.retain(|symbol| {
            symbol.is_defined && symbol.new.is_none() && self.defined.contains(&*symbol.name)
        });
        symbols
    }

    /// Why `renamed` may not get its new name, and the way out.
    fn reason(&self, Renamed { old, new, linkage }: &Renamed) -> Option<(String, String)> {
        let shown = |file: &Path| Printable(file.as_os_str().as_encoded_bytes()).to_string();
        let becomes = || format!("`{}` would become `{new}`", Printable(old));
        let rename = || format!("--rename '{}=NEW'", Printable(old));
        if let Some((other, file)) = self.claims.get(new)?.iter().find(|(other, _)| other != old) {
            return Some((
                format!("{}, and so would `{}` in {}", becomes(), Printable(other), shown(file)),
                format!("use --scheme escape, or {}", rename()),
            ));
        }
        let history = self.history.get(&**new).map_or(&[][..], Vec::as_slice);
        let (_, file) = self.namesakes.get(&**new)?.iter().find(|(namesake, file)| {
            let had_old_name = |entry: &MapEntry| {
                entry.old() == old
                    && entry.linkage == namesake.linkage.name()
                    && Path::new(&entry.file).file_name() == file.file_name()
            };
            overrides_silently(*linkage, namesake.linkage) && !history.iter().any(had_old_name)
        })?;
        Some((
            format!("{}, which {} defines already", becomes(), shown(file)),
            format!(
                "use {}, or if they are one, give the --map of the run that renamed it there",
                rename()
            ),
        ))
    }

    pub(super) fn refuses(&self, renamed: &Renamed) -> bool {
        self.reason(renamed).is_some()
    }

    /// A refusal for each of `findings` that gives a linkable symbol the name of another.
    pub(super) fn refusals(&self, findings: &[Finding]) -> Vec<Diagnostic<'static>> {
        let refusal = |finding: &Finding| {
            let (message, way_out) = self.reason(&Renamed::of(finding)?)?;
            Some(Diagnostic::Other {
                level: Level::Error,
                span: Some(finding.span.clone()),
                message,
                help: Some(format!("they would link as one symbol; {way_out}")),
            })
        };
        if self.claims.is_empty() {
            Vec::new()
        } else {
            findings.iter().filter_map(refusal).collect()
        }
    }
}

fn is_definition(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Visible | Linkage::Weak | Linkage::Common)
}

/// Whether the linker would drop one of two such definitions without a word. Two of one linkage are
/// left alone: it reports two visible ones, and two weak ones are what a half-repaired build has.
fn overrides_silently(one: Linkage, other: Linkage) -> bool {
    is_definition(one) && is_definition(other) && one != other
}
