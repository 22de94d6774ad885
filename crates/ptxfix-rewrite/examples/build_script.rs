//! The `build.rs` of `docs/recipes.md`.

use std::{env, error::Error, fs, path::Path};

use ptxfix_rewrite::{Options, new_name, repair};

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::default();
    let ptx = fs::read("build/geo.ptx")?;
    let repaired = repair(&ptx, &options)?;
    for warning in &repaired.warnings {
        println!("cargo::warning={}", warning.concern);
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("geo.ptx"), &repaired.text)?;

    let kernel = String::from_utf8(new_name(b"geo.scale", &options).into_owned())?;
    println!("cargo::rustc-env=SCALE_KERNEL={kernel}");
    println!("cargo::rerun-if-changed=build/geo.ptx");
    Ok(())
}
