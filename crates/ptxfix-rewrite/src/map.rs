//! The map of renamed symbols. `docs/names.md` describes its format.

use std::fmt;
use std::str::FromStr;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Finding;

const VERSION: u64 = 1;

/// The renamed symbols of any number of modules. It shows as the JSON that `--map` writes.
///
/// ```
/// use ptxfix_rewrite::{Map, Options, repair};
///
/// let repaired = repair(b".version 7.0 .entry k.1() {}", &Options::default())?;
/// let json = Map::of(b"k.ptx", &repaired.findings).to_string();
///
/// let map: Map = json.parse()?;
/// assert_eq!((map.entries[0].old(), &*map.entries[0].new), (&b"k.1"[..], "k_$_1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// One for each symbol of each file.
    pub entries: Vec<MapEntry>,
}

/// One renamed module symbol.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct MapEntry {
    /// The module's path as it was given, or `-` for standard input.
    pub file: String,
    old: String,
    /// The symbol's name in the repaired module.
    pub new: String,
    /// The [name of its kind](crate::Kind::name).
    pub kind: String,
    /// The [name of its linkage](crate::Linkage::name).
    pub linkage: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_bytes: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_bytes: Option<Vec<u8>>,
}

/// Why some text cannot be read as a [`Map`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// It is other JSON, or none.
    #[error("not a ptxfix map: {0}")]
    Malformed(String),
    /// It has a version that this release does not know.
    #[error("the map has version {0}, and this ptxfix reads version {VERSION}")]
    Version(u64),
}

impl Map {
    /// The module symbols that `findings` rename in `file`.
    pub fn of(file: &[u8], findings: &[Finding]) -> Map {
        let (file, file_bytes) = text_and_bytes(file);
        let entries = findings.iter().filter_map(Finding::renamed_symbol).map(|rename| {
            let (old, old_bytes) = text_and_bytes(&rename.old);
            MapEntry {
                file: file.clone(),
                old,
                new: rename.new.to_string(),
                kind: rename.kind.name().to_owned(),
                linkage: rename.linkage.map_or("", |linkage| linkage.name()).to_owned(),
                file_bytes: file_bytes.clone(),
                old_bytes,
            }
        });
        Map { entries: entries.collect() }
    }

    /// Reads a map from its JSON.
    ///
    /// # Errors
    ///
    /// If it is none, or of a later version.
    pub fn parse(json: &[u8]) -> Result<Map, MapError> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        #[derive(Deserialize)]
        struct Body {
            symbols: Vec<MapEntry>,
        }
        let json = json.strip_prefix(ptxfix_lex::BOM).unwrap_or(json);
        let malformed = |error: serde_json::Error| MapError::Malformed(error.to_string());
        match serde_json::from_slice(json).map_err(malformed)? {
            Header { version: VERSION } => Ok(Map {
                entries: serde_json::from_slice::<Body>(json).map_err(malformed)?.symbols,
            }),
            Header { version } => Err(MapError::Version(version)),
        }
    }

    /// Takes in the entries of a `later` run, in place of any for the same symbols.
    pub fn update(&mut self, later: Map) {
        if !self.entries.is_empty() {
            let replaced: HashSet<_> = later.entries.iter().map(MapEntry::identity).collect();
            self.entries.retain(|entry| !replaced.contains(&entry.identity()));
        }
        self.entries.extend(later.entries);
        self.entries.sort_by(|one, other| one.file.cmp(&other.file));
    }
}

impl FromStr for Map {
    type Err = MapError;

    fn from_str(json: &str) -> Result<Map, MapError> {
        Map::parse(json.as_bytes())
    }
}

/// Joins the maps of several modules.
impl FromIterator<Map> for Map {
    fn from_iter<I: IntoIterator<Item = Map>>(maps: I) -> Map {
        Map { entries: maps.into_iter().flat_map(|map| map.entries).collect() }
    }
}

/// One entry a line, which keeps a map easy to grep and to diff.
impl fmt::Display for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{{\"version\": {VERSION}, \"symbols\": [")?;
        for (index, entry) in self.entries.iter().enumerate() {
            formatter.write_str(if index == 0 { "\n  " } else { ",\n  " })?;
            formatter.write_str(&serde_json::to_string(entry).map_err(|_| fmt::Error)?)?;
        }
        formatter.write_str("\n]}\n")
    }
}

impl MapEntry {
    /// The symbol's name in the input. It need not be UTF-8.
    pub fn old(&self) -> &[u8] {
        self.old_bytes.as_deref().unwrap_or(self.old.as_bytes())
    }

    /// What makes two entries the same symbol. Standard input is another module each time, so
    /// there a private name may have been numbered differently, and both entries are needed.
    fn identity(&self) -> (&[u8], &[u8], &str) {
        let is_anonymous = self.file == "-" && self.linkage == "private";
        let file = self.file_bytes.as_deref().unwrap_or(self.file.as_bytes());
        (file, self.old(), if is_anonymous { &self.new } else { "" })
    }
}

/// JSON strings hold only Unicode, so other names are given a second time as bytes.
fn text_and_bytes(name: &[u8]) -> (String, Option<Vec<u8>>) {
    (
        String::from_utf8_lossy(name).into_owned(),
        str::from_utf8(name).is_err().then(|| name.to_vec()),
    )
}
