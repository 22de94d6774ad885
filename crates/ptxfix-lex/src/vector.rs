//! Searches that are too short for a call into memchr: most end within one vector.

use fearless_simd::{Level, dispatch, mask8x16, prelude::*, u8x16};

/// The length of the run of `[A-Za-z0-9_$]` that `input` starts with.
#[inline]
pub(crate) fn name_len(input: &[u8]) -> usize {
    dispatch!(Level::baseline(), simd => first(simd, input, |bytes| !name_bytes(bytes)))
}

/// The offset of the first of `needles` in `input`, or else its length.
#[inline]
pub(crate) fn find_any<const N: usize>(input: &[u8], needles: [u8; N]) -> usize {
    dispatch!(Level::baseline(), simd => first(simd, input, |bytes| any_of(bytes, needles)))
}

#[inline(always)]
pub(crate) fn name_bytes<S: Simd, V: SimdInt<S, Element = u8>>(bytes: V) -> V::Mask {
    between(bytes | 0x20, b'a', b'z') | between(bytes, b'0', b'9') | any_of(bytes, *b"_$")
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
    let mut padded = [0; 16];
    padded[..tail.len()].copy_from_slice(tail);
    let found = test(u8x16::from_slice(simd, &padded)).to_bitmask();
    input.len().min(16 * blocks.len() + found.trailing_zeros() as usize)
}
