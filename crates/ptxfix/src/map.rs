//! The format of the map of renamed symbols, which `docs/names.md` describes.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use ptxfix_rewrite::Finding;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// One renamed module symbol.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Entry {
    pub(crate) file: String,
    old: String,
    /// The symbol's name in the repaired module.
    pub new: String,
    kind: String,
    pub(crate) linkage: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file_bytes: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_bytes: Option<Vec<u8>>,
}

impl Entry {
    pub(crate) fn all(file: &Path, findings: &[Finding]) -> Vec<Entry> {
        let (file, file_bytes) = text_and_bytes(file.as_os_str().as_encoded_bytes());
        let entries = findings.iter().filter_map(Finding::renamed_symbol).map(|(rename, _)| {
            let (old, old_bytes) = text_and_bytes(&rename.old);
            Entry {
                file: file.clone(),
                old,
                new: rename.new.to_string(),
                kind: rename.subject.kind().to_owned(),
                linkage: rename.subject.linkage().unwrap_or_default().to_owned(),
                file_bytes: file_bytes.clone(),
                old_bytes,
            }
        });
        entries.collect()
    }

    /// The symbol's name in the input.
    pub fn old(&self) -> &[u8] {
        self.old_bytes.as_deref().unwrap_or(self.old.as_bytes())
    }

    /// What makes two entries the same symbol. Standard input is another module each time, so
    /// there a private name may have been numbered differently, and both entries are needed.
    fn identity(&self) -> (&[u8], &[u8], &str) {
        let is_anonymous = self.file == "-" && self.linkage == "private";
        (
            self.file_bytes.as_deref().unwrap_or(self.file.as_bytes()),
            self.old(),
            if is_anonymous { &self.new } else { "" },
        )
    }
}

/// JSON strings hold only Unicode, so other names are given a second time as bytes.
fn text_and_bytes(name: &[u8]) -> (String, Option<Vec<u8>>) {
    (
        String::from_utf8_lossy(name).into_owned(),
        str::from_utf8(name).is_err().then(|| name.to_vec()),
    )
}

/// Reads the entries of a map.
pub fn parse(json: &[u8]) -> Result<Vec<Entry>> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    #[derive(Deserialize)]
    struct Body {
        symbols: Vec<Entry>,
    }
    let json = json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(json);
    let Header { version } = serde_json::from_slice(json).context("not a ptxfix map")?;
    ensure!(
        version == VERSION,
        "the map has version {version}, and this ptxfix reads version {VERSION}"
    );
    Ok(serde_json::from_slice::<Body>(json).context("not a ptxfix map")?.symbols)
}

/// Writes one entry a line, which keeps a map easy to grep and to diff.
pub fn write(entries: &[Entry], writer: impl Write) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    write!(writer, "{{\"version\": {VERSION}, \"symbols\": [")?;
    for (index, entry) in entries.iter().enumerate() {
        writer.write_all(if index == 0 { b"\n  " } else { b",\n  " })?;
        serde_json::to_writer(&mut writer, entry)?;
    }
    writer.write_all(b"\n]}\n")?;
    writer.flush()
}

/// Adds `entries` to `kept`, in place of any for the same symbols.
pub(crate) fn merge(mut kept: Vec<Entry>, entries: Vec<Entry>) -> Vec<Entry> {
    if !kept.is_empty() {
        let replaced: HashSet<_> = entries.iter().map(Entry::identity).collect();
        kept.retain(|entry| !replaced.contains(&entry.identity()));
    }
    kept.extend(entries);
    kept.sort_by(|one, other| one.file.cmp(&other.file));
    kept
}
