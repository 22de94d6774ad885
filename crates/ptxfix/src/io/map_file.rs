//! The file of `--map`, which parallel runs can share.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use ptxfix_rewrite::{Finding, Map};

use super::output::Output;
use super::paths::{comparable, is_standard, is_stream, resolve};
use super::platform::{self, FileInfo, FileKind, Permissions};

/// What `findings` rename in the module at `path`.
pub(crate) fn entries(path: &Path, findings: &[Finding]) -> Map {
    Map::of(path.as_os_str().as_encoded_bytes(), findings)
}

/// The map at `path`. One that is missing or empty, or is a stream, has no entries.
pub(crate) fn read(path: &Path) -> Result<Map> {
    naming(path, || read_entries(path))
}

/// Adds `entries` to the map at `path`.
pub(crate) fn record(path: &Path, entries: Map) -> Result<()> {
    naming(path, || {
        let _lock = (!is_stream(path)).then(|| Lock::beside(path)).transpose()?;
        let mut map = read_entries(path)?;
        map.update(entries);
        let output = Output::create(path, Permissions::DEFAULT)?;
        let mut writer = BufWriter::new(output.file());
        write!(writer, "{map}").and_then(|()| writer.flush())?;
        drop(writer);
        output.commit()
    })
}

/// Fails if one of the `modules` would be written over the map, or into the same stream.
pub(crate) fn ensure_apart<'p>(
    map: &Path,
    modules: impl IntoIterator<Item = &'p Path>,
) -> Result<()> {
    // A terminal or `/dev/null` can take both.
    let stream = |path: &Path| {
        let info = if is_standard(path) {
            platform::as_file(io::stdout()).and_then(|stdout| FileInfo::of(&stdout))
        } else {
            FileInfo::at(path)
        };
        info.ok().filter(|file| file.kind != FileKind::Device).map(|file| file.stamp.identity)
    };
    let (real, map_is_stream) = (comparable(resolve(map)), is_stream(map));
    let is_shared = |module: &Path| match map_is_stream || is_stream(module) {
        true if is_standard(map) && is_standard(module) => true,
        true => stream(map).is_some_and(|map| stream(module) == Some(map)),
        false => comparable(resolve(module)) == real,
    };
    ensure!(
        !modules.into_iter().any(is_shared),
        "--map {}: a module is to be written there too",
        map.display()
    );
    Ok(())
}

fn read_entries(path: &Path) -> Result<Map> {
    let json = if is_stream(path) || !path.try_exists()? { Vec::new() } else { fs::read(path)? };
    if json.trim_ascii().is_empty() { Ok(Map::default()) } else { Ok(Map::parse(&json)?) }
}

/// The error becomes text, so that a closed pipe is not taken for the quiet end of the output.
fn naming<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| anyhow!("--map {}: {error:#}", path.display()))
}

/// The right to update the maps of one directory. It is a file of our own, since the caller may
/// hold an `flock` on the map or on the directory.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    fn beside(map: &Path) -> io::Result<Lock> {
        let path = resolve(map).with_file_name(".ptxfix-map.lock");
        loop {
            // Another user's lock file may be open only to reading.
            let file = File::options().write(true).create(true).truncate(false).open(&path);
            let file = file.or_else(|error| File::open(&path).map_err(|_| error))?;
            file.lock()?;
            // Each holder removes the file, so the one that we waited for may be gone.
            let locked = FileInfo::of(&file)?.stamp.identity;
            if FileInfo::at(&path).is_ok_and(|now| now.stamp.identity == locked) {
                return Ok(Lock { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if platform::CAN_REMOVE_OPEN_FILE {
            let _ = fs::remove_file(&self.path);
        }
    }
}
