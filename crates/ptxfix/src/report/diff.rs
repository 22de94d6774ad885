//! A unified diff, built from the edits with no comparing.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Component, Path};

use anstream::ColorChoice;
use bstr::ByteSlice;
use clap::builder::styling::{AnsiColor, Style};
use ptxfix_rewrite::{Patch, Plan, Printable};

use crate::io::paths::as_in_git;

const CONTEXT_LINES: usize = 3;

/// Whole lines that change, and what they become.
struct ChangedLines {
    old: Range<usize>,
    new: Vec<u8>,
}

/// How lines are shown. A terminal gets no control bytes, and a file gets every byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Appearance {
    is_terminal: bool,
    is_coloured: bool,
}

impl Appearance {
    pub(crate) fn of_stdout() -> Appearance {
        let is_terminal = io::IsTerminal::is_terminal(&io::stdout());
        Appearance {
            is_terminal,
            is_coloured: is_terminal
                && anstream::AutoStream::choice(&io::stdout()) != ColorChoice::Never,
        }
    }

    fn write_lines(self, out: &mut dyn Write, sign: u8, text: &[u8]) -> io::Result<()> {
        let style = match sign {
            b'-' if self.is_coloured => AnsiColor::Red.on_default(),
            b'+' if self.is_coloured => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        for line in text.lines_with_terminator() {
            if self.is_terminal {
                let parts: Vec<String> = line
                    .trim_end_with(|last| matches!(last, '\r' | '\n'))
                    .split_str("\t")
                    .map(|part| Printable(part).to_string())
                    .collect();
                writeln!(out, "{style}{}{}{style:#}", char::from(sign), parts.join("\t"))?;
                continue;
            }
            out.write_all(&[sign])?;
            out.write_all(line)?;
            if !line.ends_with(b"\n") {
                out.write_all(b"\n\\ No newline at end of file\n")?;
            }
        }
        Ok(())
    }
}

pub(crate) fn write(
    out: &mut dyn Write,
    appearance: Appearance,
    path: &[u8],
    plan: &Plan,
    patch: &Patch,
) -> io::Result<()> {
    let text = plan.text();
    let name = header_name(path);
    writeln!(out, "--- {name}\n+++ {name}")?;
    let mut changes = changes(text, patch).peekable();
    // Only `--strip-debug` drops lines, at the end of a module.
    let mut dropped = 0;
    while let Some(first) = changes.next() {
        let start = (0..CONTEXT_LINES)
            .fold(first.old.start, |at, _| line_start(text, at.saturating_sub(1)));
        let mut end = first.old.end;
        let mut hunk = vec![first];
        while let Some(next) =
            changes.next_if(|next| next.old.start <= lines_after(text, end, 2 * CONTEXT_LINES))
        {
            end = next.old.end;
            hunk.push(next);
        }
        let end = lines_after(text, end, CONTEXT_LINES);
        let line = plan.position(start).line;

        let old_count = line_count(&text[start..end]);
        let new_count = hunk.iter().fold(old_count, |count, change| {
            count + line_count(&change.new) - line_count(&text[change.old.clone()])
        });
        writeln!(out, "@@ -{line},{old_count} +{},{new_count} @@", line - dropped)?;
        dropped += old_count.saturating_sub(new_count);
        let mut shown = start;
        for ChangedLines { old, new } in hunk {
            appearance.write_lines(out, b' ', &text[shown..old.start])?;
            shown = old.end;
            appearance.write_lines(out, b'-', &text[old])?;
            appearance.write_lines(out, b'+', &new)?;
        }
        appearance.write_lines(out, b' ', &text[shown..end])?;
    }
    Ok(())
}

/// Gathers the edits of neighbouring lines.
fn changes(text: &[u8], patch: &Patch) -> impl Iterator<Item = ChangedLines> {
    let mut edits = patch.edits().peekable();
    std::iter::from_fn(move || {
        let start = line_start(text, edits.peek()?.0.start);
        let (mut new, mut copied, mut end) = (Vec::new(), start, start);
        let is_near =
            |at: usize, end: usize| at < end || memchr::memchr(b'\n', &text[end..at]).is_none();
        while let Some((old, replacement)) = edits.next_if(|(old, _)| is_near(old.start, end)) {
            new.extend_from_slice(&text[copied..old.start]);
            new.extend_from_slice(replacement);
            copied = old.end;
            if copied >= end {
                end = lines_after(text, copied, 1);
            }
        }
        new.extend_from_slice(&text[copied..end]);
        Some(ChangedLines { old: start..end, new })
    })
}

fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)
}

/// The offset after the next `count` line ends.
fn lines_after(text: &[u8], at: usize, count: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[at..])
        .nth(count - 1)
        .map_or(text.len(), |newline| at + newline + 1)
}

fn line_count(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
        + usize::from(text.last().is_some_and(|&byte| byte != b'\n'))
}

/// `patch` takes no absolute path, no `..` and no link, so such a path is replaced by the part of
/// `real` below the current directory, if there is one.
pub(crate) fn patchable_path(given: &Path, real: &Path) -> Vec<u8> {
    let is_plain =
        given.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if is_plain && !given.is_symlink() {
        return as_in_git(given);
    }
    let below = dunce::canonicalize(".").ok().and_then(|here| real.strip_prefix(here).ok());
    as_in_git(below.unwrap_or(given))
}

/// The path as `patch` reads it: with a tab after a name with spaces, and odd names as C strings.
fn header_name(path: &[u8]) -> String {
    let plain = Printable(path).to_string();
    if plain.as_bytes() == path && path.find_byteset(b"\"\\").is_none() && path.trim_ascii() == path
    {
        return if path.contains(&b' ') { plain + "\t" } else { plain };
    }
    let escaped = path.iter().map(|&byte| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
