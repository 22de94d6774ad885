//! Steps on a stream of bits, one for each byte of text, that arrives one window at a time.

use fearless_simd::{mask8x64, mask64x8, prelude::*, u8x64, u64x8};

pub(super) const WINDOW_LEN: usize = 8 * 64;

/// How many bytes after its own a test may look at.
pub(super) const LOOKAHEAD: usize = 4;

/// One bit for each byte of a window.
pub(super) type Bits<S> = u64x8<S>;

/// 64 bytes of text, and those that tests of the last ones look ahead to.
#[derive(Clone, Copy)]
pub(super) struct Block<'b, S> {
    pub simd: S,
    pub bytes: &'b [u8; 64 + LOOKAHEAD],
}

impl<S: Simd> Block<'_, S> {
    /// For each byte, the one that stands `offset` after it.
    #[inline(always)]
    pub(super) fn at(self, offset: usize) -> u8x64<S> {
        u8x64::from_slice(self.simd, &self.bytes[offset..offset + 64])
    }

    #[inline(always)]
    pub(super) fn is(self, offset: usize, byte: u8) -> mask8x64<S> {
        self.at(offset).simd_eq(byte)
    }
}

/// What one step carries from a window to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Carry(u64);

impl Carry {
    /// As if the byte before the stream had its bit set.
    pub(super) const SET: Carry = Carry(1);

    /// The bytes that follow those in `bits`.
    #[inline(always)]
    pub(super) fn after<S: Simd>(&mut self, bits: Bits<S>) -> Bits<S> {
        let before = u64x8::splat(bits.simd, self.0).slide::<7>(bits >> 63);
        self.0 = bits[7] >> 63;
        bits << 1 | before
    }

    /// Follows `run` from each of `starts`. Adding 1 to a run of ones carries to its end, so one
    /// long addition does that for all of them.
    #[inline(always)]
    pub(super) fn follow<S: Simd>(&mut self, starts: Bits<S>, run: Bits<S>) -> Followed<S> {
        let sum = starts + run;
        // The same trick carries from one 64-bit lane through the full ones after it.
        let (overflowed, full) =
            (sum.simd_lt(run).to_bitmask(), sum.simd_eq(u64::MAX).to_bitmask());
        let carried = (overflowed << 1 | self.0) + full;
        self.0 = carried >> 8;
        let sum = mask64x8::from_bitmask(sum.simd, carried ^ full).select(sum + 1, sum);
        Followed { passed: (sum ^ run | starts) & run, stops: sum & !run }
    }
}

pub(super) struct Followed<S: Simd> {
    /// The bytes on the way.
    pub passed: Bits<S>,
    /// For each start, the first byte that is not in the run.
    pub stops: Bits<S>,
}
