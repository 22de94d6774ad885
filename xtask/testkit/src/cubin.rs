//! Compares cubins apart from their names.

use object::{File, Object, ObjectSection, ObjectSymbol};

/// The sections that hold code, data or constants.
const PROGRAM: [&str; 4] = [".text", ".nv.global", ".nv.constant", ".nv.shared"];

/// Panics unless both have the same code, data, relocations and symbols, each by its index.
pub fn assert_same_program(one: &[u8], other: &[u8], what: &str) {
    let (one, other) = (program(one), program(other));
    assert_eq!(one.len(), other.len(), "{what}: the cubins differ in their number of parts");
    for ((name, one), (_, other)) in one.iter().zip(&other) {
        assert!(one == other, "{what}: the cubins differ in {name}");
    }
}

/// Whether [`assert_same_program`] would pass.
pub fn is_same_program(one: &[u8], other: &[u8]) -> bool {
    program(one)
        .into_iter()
        .map(|(_, part)| part)
        .eq(program(other).into_iter().map(|(_, part)| part))
}

/// The name and the machine code of each function. Unlike symbols, these do not depend on debug data.
pub fn code(cubin: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut parts = program(cubin);
    parts.retain(|(name, _)| name.starts_with(".text"));
    assert!(!parts.is_empty(), "the cubin has no code");
    parts
}

/// The names of the symbols.
pub fn symbols(cubin: &[u8]) -> Vec<String> {
    let file = File::parse(cubin).expect("a cubin is an ELF file");
    file.symbols().map(|symbol| symbol.name().unwrap_or_default().to_owned()).collect()
}

/// The bytes that the variable `name` starts with.
pub fn initial_bytes(cubin: &[u8], name: &str) -> Vec<u8> {
    let file = File::parse(cubin).expect("a cubin is an ELF file");
    let symbol = file.symbol_by_name(name).expect("the cubin has the variable");
    let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
    let data = section.and_then(|section| section.data().ok()).expect("it has an initializer");
    data[symbol.address() as usize..][..symbol.size() as usize].to_vec()
}

fn program(cubin: &[u8]) -> Vec<(String, Vec<u8>)> {
    let file = File::parse(cubin).expect("a cubin is an ELF file");
    let sections = file.sections().filter_map(|section| {
        let name = section.name().ok()?;
        let target =
            name.strip_prefix(".rela").or_else(|| name.strip_prefix(".rel")).unwrap_or(name);
        // Some of NVIDIA's sections have a size but no bytes in the file.
        let data = if target.starts_with(".nv.shared") || target == ".nv.global" {
            &[]
        } else {
            section.data().ok()?
        };
        let part = [&section.size().to_le_bytes(), data].concat();
        PROGRAM.iter().any(|prefix| target.starts_with(prefix)).then(|| (name.to_owned(), part))
    });
    let symbols = file.symbols().map(|symbol| {
        let facts =
            format!("{:?}", (symbol.section(), symbol.address(), symbol.size(), symbol.scope()));
        (format!("the symbol {}", symbol.name().unwrap_or_default()), facts.into_bytes())
    });
    sections.chain(symbols).collect()
}
