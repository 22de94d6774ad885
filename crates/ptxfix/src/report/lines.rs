//! The formats that give each diagnostic one line.

use std::borrow::Cow;
use std::io::{self, Write};

use bstr::ByteSlice;
use ptxfix_rewrite::{Position, Printable};
use serde::Serialize;

use super::{Diagnostic, Level, Module};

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
        kind: rename.map(|rename| rename.subject.kind()),
        linkage: rename.and_then(|rename| rename.subject.linkage()),
        uses: rename.map(|rename| rename.uses),
    };
    let json = serde_json::to_string(&record)?;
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
    for &byte in module.name.to_str_lossy().as_bytes() {
        match byte {
            b'%' | b':' | b',' | 0..=0x1F | 0x7F => write!(out, "%{byte:02X}")?,
            _ => out.push(byte),
        }
    }
    if diagnostic.span().is_some() {
        write!(out, ",line={},col={}", at.line, at.column)?;
    }
    // Messages have no line ends: names in them are made printable.
    let message = diagnostic.to_string().replace('%', "%25");
    writeln!(out, ",title=ptxfix {}::{message}", diagnostic.rule().unwrap_or(command))
}
