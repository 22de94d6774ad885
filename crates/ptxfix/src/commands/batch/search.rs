//! Which files a batch has, and where each is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use walkdir::{DirEntry, WalkDir};

use super::file::{File, Origin};
use crate::cli::Mode;
use crate::io::input::{Input, Source};
use crate::io::paths::{STANDARD, comparable, is_standard, is_stream, resolve};

/// What follows `.ptx` in the name of a compressed module.
const COMPRESSED: [&str; 11] =
    ["gz", "xz", "zst", "zstd", "bz2", "lz4", "lz", "lzma", "br", "zip", "z"];

/// The files under `paths`, sorted, and each once.
pub(crate) fn gather(mode: Mode, paths: &[PathBuf]) -> Result<Vec<File>> {
    let stdin = [PathBuf::from(STANDARD)];
    let mut files = Vec::new();
    let mut given = HashSet::default();
    for path in
        if paths.is_empty() { &stdin } else { paths }.iter().filter(|path| given.insert(*path))
    {
        let real = if is_standard(path) { path.clone() } else { resolve(path) };
        if is_standard(path) || !path.is_dir() {
            files.push(named(mode, path, real)?);
            continue;
        }
        if let Mode::OutDir(directory) = mode {
            ensure!(
                !resolve(directory).starts_with(&real),
                "--out-dir {} lies inside the input {}",
                directory.display(),
                path.display()
            );
        }
        search(mode, path, &real, &mut files);
    }
    if paths.len() > 1 {
        // A file that is both named and found counts as named.
        files.retain(|file| {
            !(matches!(file.origin, Origin::Skipped(_)) && given.contains(&file.path))
        });
        files.sort_by_key(|file| matches!(file.origin, Origin::Found));
        let mut seen = HashSet::default();
        let copy = |file: &File| file.destination.clone().filter(|_| mode != Mode::InPlace);
        files.retain(|file| seen.insert((file.real.clone().into_os_string(), copy(file))));
    }
    files.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
    if matches!(mode, Mode::OutDir(_)) {
        ensure_separate_destinations(&files)?;
    }
    if let [only] = &mut files[..] {
        only.is_alone = true;
    }
    Ok(files)
}

fn named(mode: Mode, path: &Path, real: PathBuf) -> Result<File> {
    let origin = match is_stream(path) {
        false => Origin::Named,
        true if mode.writes() => {
            bail!("{} is no regular file; use the filter for it", path.display())
        }
        true => Input::read(path).map_or_else(
            |error| Origin::Unreadable(format!("{error:#}")),
            |input| Origin::Stream(Arc::new(input)),
        ),
    };
    let destination = destination(mode, path, Path::new(path.file_name().unwrap_or_default()));
    Ok(File { path: path.to_owned(), real, destination, origin, is_alone: false })
}

fn search(mode: Mode, root: &Path, real_root: &Path, files: &mut Vec<File>) {
    for entry in WalkDir::new(root) {
        let (path, origin) = match entry {
            Ok(entry) => {
                let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let Some(origin) = origin(mode, &entry, relative) else { continue };
                (entry.into_path(), origin)
            }
            Err(error) => {
                let why = error.io_error().map_or_else(
                    || error.to_string(),
                    |cause| format!("cannot search it: {cause}"),
                );
                (error.path().unwrap_or(root).to_owned(), Origin::Unreadable(why))
            }
        };
        let relative = path.strip_prefix(root).unwrap_or(&path);
        let destination =
            destination(mode, &path, relative).filter(|_| matches!(origin, Origin::Found));
        files.push(File {
            real: real_root.join(relative),
            destination,
            path,
            origin,
            is_alone: false,
        });
    }
}

/// How a search takes `entry`, unless it passes over it in silence.
fn origin(mode: Mode, entry: &DirEntry, relative: &Path) -> Option<Origin> {
    let (path, is_link) = (entry.path(), entry.file_type().is_symlink());
    if !is_link && !entry.file_type().is_file() {
        return None;
    }
    let is_compressed = COMPRESSED.iter().any(|extension| has_extension(path, extension));
    if is_compressed && is_ptx_name(&path.with_extension("")) {
        return Some(Origin::Skipped("it is compressed; decompress it first"));
    }
    // Assembly for any machine ends in `.s`. If the output of an earlier run is a module, this was one.
    let is_ptx_assembly = || {
        path.is_file() && Source::open(path).and_then(|source| source.is_module()).unwrap_or(true)
            || matches!(mode, Mode::OutDir(directory) if holds_module(&directory.join(relative)))
    };
    (is_ptx_name(path) || has_extension(path, "s") && is_ptx_assembly()).then_some(match is_link {
        true => Origin::Skipped("a search follows no link; name it to have it read"),
        false => Origin::Found,
    })
}

pub(super) fn is_ptx_name(path: &Path) -> bool {
    has_extension(path, "ptx")
}

/// Whether `path` is a file with a PTX module in it.
pub(super) fn holds_module(path: &Path) -> bool {
    path.is_file() && Source::open(path).and_then(|source| source.is_module()).unwrap_or(false)
}

/// In any letter case, and also if the name has nothing before it.
fn has_extension(path: &Path, extension: &str) -> bool {
    let last = path.as_os_str().as_encoded_bytes().rsplit_once_str(".");
    last.is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension.as_bytes()))
}

fn destination(mode: Mode, path: &Path, relative: &Path) -> Option<PathBuf> {
    match mode {
        Mode::InPlace => Some(path.to_owned()),
        Mode::OutDir(directory) => Some(directory.join(relative)),
        Mode::Check | Mode::Diff => None,
    }
}

fn ensure_separate_destinations(files: &[File]) -> Result<()> {
    let inputs: HashSet<PathBuf> = files.iter().map(|file| comparable(file.real.clone())).collect();
    let mut sources: HashMap<PathBuf, &Path> = HashMap::default();
    for file in files {
        let Some(destination) = &file.destination else { continue };
        let real = comparable(resolve(destination));
        ensure!(
            !inputs.contains(&real),
            "--out-dir would write over the input {}; use --in-place for that",
            destination.display()
        );
        if let Some(other) = sources.insert(real, &file.path) {
            bail!(
                "{} and {} would both be written to {}",
                other.display(),
                file.path.display(),
                destination.display()
            );
        }
    }
    Ok(())
}
