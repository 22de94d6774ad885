//! One file of a batch, and how many of them are worked on side by side.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::io::input::{Input, Source};
use crate::threads::Threads;

/// How many small files are worked on at a time. It bounds the memory for their reports.
pub(super) const WINDOW: usize = 256;

pub(crate) struct File {
    /// As the user would write it.
    pub path: PathBuf,
    /// With no links in it.
    pub real: PathBuf,
    pub destination: Option<PathBuf>,
    pub origin: Origin,
    /// Whether the batch has no other. Only then is it mapped, as a mapped file that shrinks ends the process.
    pub is_alone: bool,
}

pub(crate) enum Origin {
    Named,
    /// By a search, so it may be no PTX module at all.
    Found,
    /// A link or a compressed module that a search came upon, and why it is not read.
    Skipped(&'static str),
    /// A pipe, which can be read only once.
    Stream(Arc<Input>),
    Unreadable(String),
}

pub(crate) enum Opened {
    Unread { source: Box<Source>, is_alone: bool },
    Read(Arc<Input>),
    Failed(anyhow::Error),
}

impl File {
    pub(super) fn open(&self) -> Opened {
        match &self.origin {
            Origin::Named | Origin::Found => {
                Source::open(&self.path).map_or_else(Opened::Failed, |source| Opened::Unread {
                    source: Box::new(source),
                    is_alone: self.is_alone,
                })
            }
            Origin::Skipped(why) => Opened::Failed(anyhow!(*why)),
            Origin::Stream(input) => Opened::Read(Arc::clone(input)),
            Origin::Unreadable(why) => Opened::Failed(anyhow!("{why}")),
        }
    }
}

impl Opened {
    fn len(&self) -> usize {
        match self {
            Opened::Unread { source, .. } => source.info.stamp.len.try_into().unwrap_or(usize::MAX),
            Opened::Read(input) => input.len(),
            Opened::Failed(_) => 0,
        }
    }

    pub(crate) fn read(self, threads: &Threads) -> Result<Arc<Input>> {
        let len = self.len();
        match self {
            Opened::Unread { source, is_alone: true } => source.map().map(Arc::new),
            Opened::Unread { source, .. } => threads.lend(len, || source.read()).map(Arc::new),
            Opened::Read(input) => Ok(input),
            Opened::Failed(error) => Err(error),
        }
    }
}

/// Does `job` for the small files, side by side. A file that is worth several threads gets `None`.
pub(super) fn for_small_files<R: Send>(
    files: &[File],
    threads: &Threads,
    job: impl Fn(&File, Opened) -> R + Sync,
) -> Vec<Option<R>> {
    for_opened(files, threads, |file, opened| {
        (!Threads::would_share(opened.len())).then(|| job(file, opened))
    })
}

/// Does `job` for the small files side by side, and then for each large one alone.
pub(crate) fn for_each_file<R: Send>(
    files: &[File],
    threads: &Threads,
    job: impl Fn(&File, Opened) -> R + Sync,
) -> Vec<R> {
    let small = files.iter().zip(for_small_files(files, threads, &job));
    small.map(|(file, small)| small.unwrap_or_else(|| job(file, file.open()))).collect()
}

/// Does `job` for the text of each file, side by side. A file that cannot be read gets `None`.
pub(super) fn for_all_files<R: Send>(
    files: &[File],
    threads: &Threads,
    job: impl Fn(&[u8]) -> R + Sync,
) -> Vec<Option<R>> {
    for_opened(files, threads, |_, opened| Some(job(&opened.read(threads).ok()?)))
}

pub(super) fn for_opened<R: Send>(
    files: &[File],
    threads: &Threads,
    job: impl Fn(&File, Opened) -> R + Sync,
) -> Vec<R> {
    threads.map(files.iter().collect(), |file: &File| job(file, file.open()))
}
