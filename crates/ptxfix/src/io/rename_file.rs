//! The file of `objcopy --redefine-syms`: one `old new` pair a line, and `#` comments.

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use ptxfix_rewrite::Options;

/// Adds the pairs in `text` to `options`.
pub fn apply(text: &[u8], mut options: Options) -> Result<Options> {
    ensure!(
        !text.contains(&0),
        "it has NUL bytes, as UTF-16 and compressed files do; save it as UTF-8 text"
    );
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    for (line, number) in text.lines().flat_map(|line| line.split_str("\r")).zip(1_usize..) {
        let pair = line.split_once_str("#").map_or(line, |(pair, _comment)| pair);
        let words: Vec<&[u8]> =
            pair.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
        match words[..] {
            [] => {}
            [old, new] => {
                options = options.rename(old, new).with_context(|| format!("line {number}"))?
            }
            _ => bail!("line {number}: expected two names, `old new`, but found {}", words.len()),
        }
    }
    Ok(options)
}
