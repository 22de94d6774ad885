//! Which files a batch has, and where each is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use foldhash::{HashMap, HashSet};
use walkdir::WalkDir;

use super::Mode;
use crate::input::{Input, Source};
use crate::paths::{STANDARD, is_standard, is_stream, resolve};

pub(super) struct File {
    /// As the user would write it.
    pub path: PathBuf,
    /// With no links in it.
    pub real: PathBuf,
    pub destination: Option<PathBuf>,
    pub origin: Origin,
}

pub(super) enum Origin {
    Named,
    /// By a search, so it may be no PTX module at all.
    Found,
    /// A link that a search came upon, and passes over.
    Link,
    /// A pipe, which can be read only once.
    Stream(Arc<Input>),
    Unreadable(String),
}

pub(super) enum Opened {
    Unread(Source),
    Read(Arc<Input>),
    Failed(anyhow::Error),
}

impl File {
    pub(super) fn open(&self) -> Opened {
        match &self.origin {
            Origin::Named | Origin::Found => {
                Source::open(&self.path).map_or_else(Opened::Failed, Opened::Unread)
            }
            Origin::Link => {
                Opened::Failed(anyhow!("a search follows no link; name it to have it read"))
            }
            Origin::Stream(input) => Opened::Read(Arc::clone(input)),
            Origin::Unreadable(why) => Opened::Failed(anyhow!("{why}")),
        }
    }
}

impl Opened {
    pub(super) fn len(&self) -> usize {
        match self {
            Opened::Unread(source) => source.metadata.len().try_into().unwrap_or(usize::MAX),
            Opened::Read(input) => input.len(),
            Opened::Failed(_) => 0,
        }
    }

    pub(super) fn read(self) -> Result<Arc<Input>> {
        match self {
            Opened::Unread(source) => source.read().map(Arc::new),
            Opened::Read(input) => Ok(input),
            Opened::Failed(error) => Err(error),
        }
    }
}

/// The files under `paths`, sorted, and each once.
pub(super) fn gather(mode: Mode, paths: &[PathBuf]) -> Result<Vec<File>> {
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
        // Of two ways to one file, naming it counts.
        files.retain(|file| !(matches!(file.origin, Origin::Link) && given.contains(&file.path)));
        files.sort_by_key(|file| matches!(file.origin, Origin::Found));
        let mut seen = HashSet::default();
        let copy = |file: &File| file.destination.clone().filter(|_| mode != Mode::InPlace);
        files.retain(|file| seen.insert((file.real.clone().into_os_string(), copy(file))));
    }
    files.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
    if matches!(mode, Mode::OutDir(_)) {
        ensure_separate_destinations(&files)?;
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
    Ok(File { path: path.to_owned(), real, destination, origin })
}

fn search(mode: Mode, root: &Path, real_root: &Path, files: &mut Vec<File>) {
    for entry in WalkDir::new(root) {
        let (path, origin) = match entry {
            Ok(entry) if entry.file_type().is_file() && is_ptx_name(entry.path()) => {
                (entry.into_path(), Origin::Found)
            }
            Ok(entry) if entry.file_type().is_symlink() && is_ptx_name(entry.path()) => {
                (entry.into_path(), Origin::Link)
            }
            Ok(_) => continue,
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
        files.push(File { real: real_root.join(relative), destination, path, origin });
    }
}

pub(super) fn is_ptx_name(path: &Path) -> bool {
    path.as_os_str()
        .as_encoded_bytes()
        .last_chunk::<4>()
        .is_some_and(|end| end.eq_ignore_ascii_case(b".ptx"))
}

fn destination(mode: Mode, path: &Path, relative: &Path) -> Option<PathBuf> {
    match mode {
        Mode::InPlace => Some(path.to_owned()),
        Mode::OutDir(directory) => Some(directory.join(relative)),
        Mode::Check | Mode::Diff => None,
    }
}

fn ensure_separate_destinations(files: &[File]) -> Result<()> {
    let inputs: HashSet<&Path> = files.iter().map(|file| file.real.as_path()).collect();
    let mut sources: HashMap<PathBuf, &Path> = HashMap::default();
    for file in files {
        let Some(destination) = &file.destination else { continue };
        let real = resolve(destination);
        ensure!(
            !inputs.contains(real.as_path()),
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
