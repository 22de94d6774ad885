//! Classes of bytes, and the searches for them that memchr lacks, or that are too short for a call.

use fearless_simd::{Level, dispatch, mask8x16, prelude::*, u8x16, u8x64};
use prefetch_index::prefetch_index;

/// Whether `byte` may stand anywhere in a name: `[A-Za-z0-9_$]`.
#[inline]
pub const fn is_name_byte(byte: u8) -> bool {
    const NAME_BYTES: [bool; 256] =
        table(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_$");
    NAME_BYTES[byte as usize]
}

/// Whether `byte` continues a word. Dots and non-ASCII bytes do, though no legal name has them.
pub(crate) const fn is_word_byte(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'.' || !byte.is_ascii()
}

/// For each byte, whether it is one of `members`. One look-up beats several comparisons.
pub(crate) const fn table(mut members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [member, rest @ ..] = members {
        table[*member as usize] = true;
        members = rest;
    }
    table
}

/// The length of the run of `[A-Za-z0-9_$]` that `input` starts with.
#[inline(always)]
pub(crate) fn name_len(input: &[u8]) -> usize {
    dispatch!(Level::baseline(), simd => first(simd, input, |bytes| !(plain_bytes(bytes) | bytes.simd_eq(b'$'))))
}

/// The offset of the first of `needles` in `input`, or else its length.
#[inline]
pub(crate) fn find_any<const N: usize>(input: &[u8], needles: [u8; N]) -> usize {
    dispatch!(Level::baseline(), simd => first(simd, input, |bytes| any_of(bytes, needles)))
}

/// Whether `input` has a NUL, a byte above 0x7F, or a CR with anything but a line feed after it.
pub(crate) fn has_stray_byte(input: &[u8]) -> bool {
    let (blocks, _) = input[..input.len().saturating_sub(1)].as_chunks::<64>();
    let (nexts, _) = input.get(1..).unwrap_or_default().as_chunks::<64>();
    let in_blocks = dispatch!(Level::new(), simd => {
        let mut found = u8x64::splat(simd, 0).simd_eq(1);
        for (block, next) in blocks.iter().zip(nexts) {
            let (bytes, next) = (u8x64::from_slice(simd, block), u8x64::from_slice(simd, next));
            found |= (bytes - 1).simd_ge(0x7F) | bytes.simd_eq(b'\r') & !next.simd_eq(b'\n');
        }
        found.to_bitmask() != 0
    });
    let tail = &input[64 * blocks.len()..];
    in_blocks
        || tail.contains(&0)
        || !tail.is_ascii()
        || tail.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n')
}

/// How many line feeds `block` has. Its length is a multiple of 64.
pub(crate) fn line_feeds_in_block(block: &[u8]) -> u32 {
    dispatch!(Level::new(), simd => {
        let mut count = 0;
        for part in block.as_chunks::<64>().0 {
            count += u8x64::from_slice(simd, part).simd_eq(b'\n').to_bitmask().count_ones();
        }
        count
    })
}

/// Yields `items`, and has the CPU fetch the start of each one's `text` a few items early. After the
/// scan, a large text has left the cache, and each visit to it would wait for memory.
pub(crate) fn fetching_ahead<'t, I: IntoIterator<IntoIter: Clone>>(
    items: I,
    text: impl Fn(I::Item) -> &'t [u8],
) -> impl Iterator<Item = I::Item> {
    const DISTANCE: usize = 8;
    const MAX_LEN: usize = 1024;
    let items = items.into_iter();
    let mut ahead = items.clone().skip(DISTANCE);
    items.inspect(move |_| {
        if let Some(text) = ahead.next().map(&text) {
            (0..text.len().min(MAX_LEN) + 64).step_by(64).for_each(|at| prefetch_index(text, at));
        }
    })
}

/// `[A-Za-z0-9_]`
#[inline(always)]
pub(crate) fn plain_bytes<S: Simd, V: SimdInt<S, Element = u8>>(bytes: V) -> V::Mask {
    between(bytes | 0x20, b'a', b'z') | between(bytes, b'0', b'9') | bytes.simd_eq(b'_')
}

#[inline(always)]
pub(crate) fn between<S: Simd, V: SimdInt<S, Element = u8>>(
    bytes: V,
    low: u8,
    high: u8,
) -> V::Mask {
    (bytes - low).simd_le(high - low)
}

#[inline(always)]
pub(crate) fn any_of<S: Simd, V: SimdInt<S, Element = u8>, const N: usize>(
    bytes: V,
    needles: [u8; N],
) -> V::Mask {
    let mut found = bytes.simd_eq(needles[0]);
    for &needle in &needles[1..] {
        found |= bytes.simd_eq(needle);
    }
    found
}

#[inline(always)]
fn first<S: Simd>(simd: S, input: &[u8], test: impl Fn(u8x16<S>) -> mask8x16<S>) -> usize {
    let (blocks, tail) = input.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let found = test(u8x16::from_slice(simd, block)).to_bitmask();
        if found != 0 {
            return 16 * index + found.trailing_zeros() as usize;
        }
    }
    16 * blocks.len() + first_in_tail(simd, input, tail, test)
}

/// Only the last few bytes of a text or a name come here, so it is kept out of line.
#[inline(never)]
fn first_in_tail<S: Simd>(
    simd: S,
    input: &[u8],
    tail: &[u8],
    test: impl Fn(u8x16<S>) -> mask8x16<S>,
) -> usize {
    let found = match input.last_chunk::<16>() {
        Some(last) => test(u8x16::from_slice(simd, last)).to_bitmask() >> (16 - tail.len()),
        None => test(u8x16::from_slice(simd, &padded(tail).to_le_bytes())).to_bitmask(),
    };
    tail.len().min(found.trailing_zeros() as usize)
}

/// Fewer than 16 bytes, as one number. Two loads that overlap are quicker than a copy.
#[inline(always)]
fn padded(bytes: &[u8]) -> u128 {
    fn overlapped<const N: usize>(bytes: &[u8], value: fn([u8; N]) -> u128) -> Option<u128> {
        Some(value(*bytes.first_chunk()?) | value(*bytes.last_chunk()?) << (8 * (bytes.len() - N)))
    }
    overlapped(bytes, |word| u64::from_le_bytes(word).into())
        .or_else(|| overlapped(bytes, |word| u32::from_le_bytes(word).into()))
        .unwrap_or_else(|| bytes.iter().rfold(0, |all, &byte| all << 8 | u128::from(byte)))
}
