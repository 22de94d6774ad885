//! A toolkit's links. Symbolic ones need an administrator, so a folder gets a junction and a file a
//! hard link. Where the drive or the target's permissions allow neither, it is a copy.

use std::path::Path;
use std::{fs, io};

use crate::io::TEMPORARY_PREFIX;

pub(crate) fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    if target.is_file() {
        return fs::hard_link(target, link).or_else(|_| copy(target, link));
    }
    // An earlier run may have made it. One to another machine can be made, but leads nowhere.
    let _ = junction::create(target, link);
    if is_junction_to(target, link) && link.is_dir() {
        return Ok(());
    } else if link.is_symlink() {
        fs::remove_dir(link)?;
    }
    fs::create_dir_all(link)?;
    fs::read_dir(target)?.try_for_each(|entry| {
        let name = entry?.file_name();
        make_link(&target.join(&name), &link.join(&name))
    })
}

/// A folder of links counts while it has nothing else in it, even if some are missing.
pub(crate) fn is_link_to(target: &Path, path: &Path) -> bool {
    if path.is_symlink() {
        return is_junction_to(target, path);
    }
    let Ok(mut entries) = fs::read_dir(path) else { return is_copy_of(target, path) };
    entries.all(|entry| {
        entry.is_ok_and(|entry| {
            entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX)
                || is_link_to(&target.join(entry.file_name()), &entry.path())
        })
    })
}

pub(crate) fn remove_link(link: &Path) -> io::Result<()> {
    // `remove_dir_all` follows no junction.
    if link.is_file() { fs::remove_file(link) } else { fs::remove_dir_all(link) }
}

fn is_junction_to(target: &Path, path: &Path) -> bool {
    fs::read_link(path).is_ok_and(|found| dunce::simplified(&found) == target)
}

fn is_copy_of(target: &Path, path: &Path) -> bool {
    let state = |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
    state(target).is_ok_and(|target| state(path).is_ok_and(|found| found == target))
}

fn copy(target: &Path, link: &Path) -> io::Result<()> {
    if is_copy_of(target, link) {
        return Ok(());
    }
    let folder = link.parent().unwrap_or(link);
    let mut temporary = tempfile::NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, folder)?;
    io::copy(&mut fs::File::open(target)?, &mut temporary)?;
    temporary.as_file().set_modified(target.metadata()?.modified()?)?;
    Ok(temporary.persist_noclobber(link).map(drop)?)
}
