//! The formats that give each diagnostic or symbol one line.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;
use ptxfix_rewrite::{Position, Printable, Symbol};
use serde::Serialize;

use super::{Diagnostic, Level, Module};
use crate::io::paths::as_in_git;
use crate::io::platform::os_string;

pub(super) fn concise(
    out: &mut Vec<u8>,
    module: Module,
    diagnostic: &Diagnostic,
    at: Position,
) -> io::Result<()> {
    write!(out, "{}", Printable(module.name))?;
    if diagnostic.span().is_some() {
        write!(out, ":{}:{}", at.line, at.column)?;
    }
    let label = diagnostic
        .rule()
        .filter(|_| diagnostic.level() == Level::Finding)
        .unwrap_or(diagnostic.level().name());
    writeln!(out, ": {label}: {diagnostic}")
}

pub(super) fn json(
    out: &mut Vec<u8>,
    module: Module,
    diagnostic: &Diagnostic,
    at: Position,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Record<'r> {
        file: Cow<'r, str>,
        line: Option<usize>,
        column: Option<usize>,
        level: &'r str,
        rule: Option<&'r str>,
        message: String,
        old: Option<Cow<'r, str>>,
        new: Option<&'r str>,
        kind: Option<&'r str>,
        linkage: Option<&'r str>,
        uses: Option<usize>,
    }
    let (at, rename) = (diagnostic.span().map(|_| at), diagnostic.rename());
    let record = Record {
        file: module.name.to_str_lossy(),
        line: at.map(|at| at.line),
        column: at.map(|at| at.column),
        level: diagnostic.level().name(),
        rule: diagnostic.rule(),
        message: diagnostic.to_string(),
        old: rename.map(|rename| rename.old.to_str_lossy()),
        new: rename.map(|rename| &*rename.new),
        kind: rename.map(|rename| rename.kind.name()),
        linkage: rename.and_then(|rename| Some(rename.linkage?.name())),
        uses: rename.map(|rename| rename.uses),
    };
    write_json(out, &record)
}

/// The fields are parted by tabs, which no printable name has.
pub(super) fn symbol(out: &mut impl Write, file: &[u8], symbol: &Symbol) -> io::Result<()> {
    let (kind, linkage) = (symbol.kind.name(), symbol.linkage.name());
    let state = if symbol.is_defined { "defined" } else { "undefined" };
    write!(out, "{}\t{kind}\t{linkage}\t{state}\t{}", Printable(file), Printable(&symbol.name))?;
    match &symbol.new {
        Some(new) => writeln!(out, "\t{new}"),
        None => writeln!(out),
    }
}

pub(super) fn symbol_as_json(out: &mut impl Write, file: &[u8], symbol: &Symbol) -> io::Result<()> {
    #[derive(Serialize)]
    struct Record<'r> {
        file: Cow<'r, str>,
        name: Cow<'r, str>,
        new: Option<&'r str>,
        kind: &'r str,
        linkage: &'r str,
        defined: bool,
    }
    let record = Record {
        file: file.to_str_lossy(),
        name: symbol.name.to_str_lossy(),
        new: symbol.new.as_deref(),
        kind: symbol.kind.name(),
        linkage: symbol.linkage.name(),
        defined: symbol.is_defined,
    };
    write_json(out, &record)
}

fn write_json(out: &mut impl Write, record: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(record)?;
    if json.bytes().fold(true, |is_plain, byte| is_plain & (byte < 0x7F)) {
        return writeln!(out, "{json}");
    }
    // JSON lets these controls stand unescaped, but a terminal would act on them.
    for character in json.chars() {
        if character.is_control() {
            write!(out, "\\u{:04x}", u32::from(character))?;
        } else {
            write!(out, "{character}")?;
        }
    }
    writeln!(out)
}

pub(super) fn github(
    out: &mut Vec<u8>,
    module: Module,
    diagnostic: &Diagnostic,
    at: Position,
) -> io::Result<()> {
    let command = if diagnostic.level() == Level::Warning { "warning" } else { "error" };
    write!(out, "::{command} file=")?;
    let path = as_in_git(Path::new(&os_string(module.name)));
    // GitHub decodes only these five, so other control characters are shown as in any message.
    for part in path.split_inclusive(|byte| b"%:,\r\n".contains(byte)) {
        match part {
            [text @ .., last @ (b'%' | b':' | b',' | b'\r' | b'\n')] => {
                write!(out, "{}%{last:02X}", Printable(text))?
            }
            text => write!(out, "{}", Printable(text))?,
        }
    }
    if diagnostic.span().is_some() {
        write!(out, ",line={},col={}", at.line, at.column)?;
    }
    // Messages have no line ends: names in them are made printable.
    let message = diagnostic.to_string().replace('%', "%25");
    writeln!(out, ",title=ptxfix {}::{message}", diagnostic.rule().unwrap_or(command))
}
