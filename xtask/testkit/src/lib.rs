//! What ptxfix's tests, benchmarks and fuzz targets share.

pub mod cubin;
pub mod inputs;
pub mod oracle;
pub mod tools;
pub mod twin;

use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is in xtask/testkit")
}

/// The files in `testdata/FOLDER` with this extension, sorted. There is at least one.
pub fn testdata(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(root().join("testdata").join(folder)).expect("the folder exists");
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.expect("the folder is readable").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    assert!(!paths.is_empty(), "testdata/{folder} has no *.{extension}");
    paths
}
