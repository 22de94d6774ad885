use std::fmt::{self, Write};

/// Shows bytes from a module as text that a terminal will not act on.
///
/// ```
/// # use ptxfix_rewrite::Printable;
/// assert_eq!(Printable(b"\xCF\x83\x1B[2J\xFF").to_string(), r"σ\x1b[2J\xff");
/// assert_eq!(Printable("\u{9B}\u{202E}".as_bytes()).to_string(), r"\u{9b}\u{202e}");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a [u8]);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain =
            self.0.iter().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(byte));
        if let (true, Ok(text)) = (is_plain, str::from_utf8(self.0)) {
            return formatter.write_str(text);
        }
        for chunk in self.0.utf8_chunks() {
            for character in chunk.valid().chars() {
                match character {
                    '\0'..='\x1F' | '\x7F' => write!(formatter, "\\x{:02x}", u32::from(character))?,
                    // Further controls, line separators, and marks that reorder or hide text.
                    '\u{80}'..='\u{9F}'
                    | '\u{2028}'..='\u{202E}'
                    | '\u{2066}'..='\u{2069}'
                    | '\u{FEFF}' => {
                        write!(formatter, "{}", character.escape_unicode())?;
                    }
                    _ => formatter.write_char(character)?,
                }
            }
            chunk.invalid().iter().try_for_each(|byte| write!(formatter, "\\x{byte:02x}"))?;
        }
        Ok(())
    }
}
