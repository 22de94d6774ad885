//! Finds the real toolkit, and checks that its nvcc can be led to the stand-ins.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::io::manifest::{Manifest, program};
use crate::io::paths::resolve;
use crate::io::platform::os_string;

/// The toolkit that `from` names, or else the one on PATH, or else that of the `earlier` run.
pub(super) fn find(from: Option<&Path>, earlier: Option<&Manifest>) -> Result<PathBuf> {
    if let Some(from) = from {
        return real(from).with_context(|| {
            format!(
                "--from {}: it is no CUDA toolkit, which has NVIDIA's ptxas in bin",
                from.display()
            )
        });
    }
    let on_path = ["nvcc", "ptxas"].into_iter().filter_map(|name| which::which_all(name).ok());
    let roots = on_path.flatten().flat_map(|program| {
        // nvcc works from where its profile is. A link with no profile beside it only leads there.
        let unresolved = program.with_file_name("nvcc.profile").exists().then(|| program.clone());
        unresolved.into_iter().chain([resolve(&program)])
    });
    roots
        .filter_map(|program| Some(program.parent()?.parent()?.to_owned()))
        .chain(earlier.map(|earlier| earlier.cuda.clone()))
        .find_map(|root| real(&root))
        .context("no CUDA toolkit has its nvcc or ptxas on PATH; name one with --from")
}

/// `root` if it is a real toolkit, or the real one behind it if it is one of ours.
fn real(root: &Path) -> Option<PathBuf> {
    let root = Manifest::read(root).ok()?.map_or_else(|| resolve(root), |manifest| manifest.cuda);
    let ptxas = root.join(program("ptxas")).canonicalize().ok()?;
    (ptxas.is_file() && ptxas.file_stem()? != "ptxfix-ptxas").then_some(root)
}

/// Fails if the toolkit's nvcc would pass the stand-ins by, as a script that calls another nvcc does.
pub(super) fn ensure_nvcc_uses(toolkit: &Path) -> Result<()> {
    let nvcc = toolkit.join(program("nvcc"));
    // A dry run prints, last of all, the PATH on which nvcc looks for its tools. No nvcc is no fault.
    let Ok(dry_run) = Command::new(&nvcc).args(["--dryrun", "-c", "k.cu"]).output() else {
        return Ok(());
    };
    let lines = dry_run.stdout.lines().chain(dry_run.stderr.lines());
    let Some(path) = lines.rev().find_map(|line| line.strip_prefix(b"#$ PATH=")) else {
        return Ok(());
    };
    let ptxas = which::which_in("ptxas", Some(os_string(path)), toolkit).unwrap_or_default();
    ensure!(
        resolve(&ptxas) == toolkit.join(program("ptxas")),
        "{} would not run the stand-ins, so its builds would stay faulty; \
         give --from the directory that has bin/nvcc.profile and bin/ptxas",
        nvcc.display()
    );
    Ok(())
}
