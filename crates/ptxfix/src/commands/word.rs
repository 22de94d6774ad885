//! Where a legal name ends, for the commands that search text without parsing it.

/// A dot ends a word, so that a name is found in `.text.NAME` too.
#[inline]
pub(super) fn is_word_byte(byte: &u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut index = 0;
        while index < 128 {
            table[index] =
                (index as u8).is_ascii_alphanumeric() || matches!(index as u8, b'_' | b'$' | b'%');
            index += 1;
        }
        table
    };
    TABLE[usize::from(*byte)]
}
