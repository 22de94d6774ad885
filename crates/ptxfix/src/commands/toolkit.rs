//! `ptxfix toolkit`: a directory of links to CUDA, with stand-ins for `ptxas` and `fatbinary`.

mod cuda;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ptxfix_rewrite::Printable;

use super::stand_in::arguments::Tool;
use crate::cli::StandInFlags;
use crate::io::TEMPORARY_PREFIX;
use crate::io::manifest::{self, Manifest, program};
use crate::io::output::Output;
use crate::io::paths::resolve;
use crate::io::platform::{self, Permissions};
use crate::status::Status;

pub(crate) fn run(directory: &Path, from: Option<&Path>, options: Vec<String>) -> Result<Status> {
    // A bad option fails now, and not in the middle of a build.
    let flags = StandInFlags::with_environment(&options)?.options;
    let reporter = flags.common.settings()?.reporter;
    let (toolkit, shown) = (resolve(directory), directory.display());
    let earlier = Manifest::read(&toolkit)?;
    let cuda = cuda::find(from, earlier.as_ref())?;
    for real in [cuda.clone(), resolve(&cuda.join("bin"))] {
        ensure!(
            !toolkit.starts_with(&real),
            "{shown} lies inside the real toolkit {}",
            cuda.display()
        );
    }
    ensure!(
        flags.map.is_none_or(|map| !resolve(&map).starts_with(&toolkit)),
        "--map: a toolkit holds nothing but its own files; put the map outside {shown}"
    );
    if toolkit.exists() {
        let entries = entries(&toolkit).with_context(|| format!("cannot read {shown}"))?;
        if let Some(foreign) =
            entries.iter().find(|entry| !is_own(&toolkit, entry, earlier.as_ref()))
        {
            bail!(
                "{shown} holds {}, which `ptxfix toolkit` did not put there; name a new or empty directory",
                foreign.display()
            );
        }
    }

    let entries = entries(&cuda).with_context(|| format!("cannot read {}", cuda.display()))?;
    let is_linked = |entry: &&PathBuf| !is_stand_in(entry) && !is_folder(&cuda, entry);
    let links = entries.iter().filter(is_linked).cloned().collect();
    let manifest = Manifest { cuda, options, links };
    make(&toolkit, &manifest, &entries, earlier.as_ref())
        .with_context(|| format!("cannot make {shown}"))?;
    cuda::ensure_nvcc_uses(&toolkit)?;
    let message = format!("{shown} now stands in for {}", manifest.cuda.display());
    reporter.say(format_args!("{}", Printable(message.as_bytes())));
    Ok(Status::Done)
}

/// At each step the manifest lists every link that exists, so a run that is cut short can be repeated.
fn make(
    toolkit: &Path,
    manifest: &Manifest,
    real_entries: &[PathBuf],
    earlier: Option<&Manifest>,
) -> Result<()> {
    fs::create_dir_all(toolkit)?;
    if let Some(earlier) = earlier {
        for link in &earlier.links {
            let is_wanted = earlier.cuda == manifest.cuda && manifest.links.contains(link);
            if !is_wanted && platform::is_link_to(&earlier.cuda.join(link), &toolkit.join(link)) {
                platform::remove_link(&toolkit.join(link))?;
            }
        }
    }
    manifest.write(toolkit)?;
    for folder in entries(toolkit)?.iter().rev().filter(|entry| is_folder(toolkit, entry)) {
        if !is_folder(&manifest.cuda, folder) {
            fs::remove_dir(toolkit.join(folder))?;
        }
    }
    for folder in real_entries.iter().filter(|entry| is_folder(&manifest.cuda, entry)) {
        fs::create_dir_all(toolkit.join(folder))?;
    }
    // The stand-ins are copies, not links: a program can learn its own path only with links resolved.
    for stand_in in Tool::ALL.map(|tool| program(tool.name())) {
        let path = toolkit.join(&stand_in);
        if real_entries.contains(&stand_in) {
            let output = Output::create(&path, Permissions::PROGRAM)?;
            io::copy(&mut File::open(std::env::current_exe()?)?, &mut output.file())?;
            output.commit()?;
        } else if path.exists() {
            fs::remove_file(path)?;
        }
    }
    for link in &manifest.links {
        platform::make_link(&manifest.cuda.join(link), &toolkit.join(link))?;
    }
    Ok(())
}

/// What a toolkit has in its root and its folders, relative to the root. Each folder comes before
/// what is in it.
fn entries(root: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut entries, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = folder.join(entry?.file_name());
            folders.extend(is_folder(root, &entry).then(|| entry.clone()));
            entries.push(entry);
        }
    }
    entries.sort();
    Ok(entries)
}

/// Whether `entry` of `root` becomes a directory of links, and not one link. The stand-ins go into
/// `bin`. Conda's nvcc looks for them in `targets/*/../../bin`, which a link would lead away from.
fn is_folder(root: &Path, entry: &Path) -> bool {
    let targets = Path::new("targets");
    (entry == "bin" || entry == targets || entry.parent() == Some(targets))
        && root.join(entry).is_dir()
}

fn is_stand_in(entry: &Path) -> bool {
    Tool::ALL.iter().any(|tool| program(tool.name()) == entry)
}

/// Whether this command made `entry` of `toolkit`, and so may replace it.
fn is_own(toolkit: &Path, entry: &Path, manifest: Option<&Manifest>) -> bool {
    let path = toolkit.join(entry);
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    match manifest {
        _ if name.starts_with(TEMPORARY_PREFIX) => true,
        None => false,
        Some(_)
            if is_folder(toolkit, entry) || entry == manifest::FILE_NAME || is_stand_in(entry) =>
        {
            !path.is_symlink()
        }
        Some(manifest) => {
            manifest.links.iter().any(|link| link == entry)
                && platform::is_link_to(&manifest.cuda.join(entry), &path)
        }
    }
}
