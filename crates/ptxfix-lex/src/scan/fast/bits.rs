//! Steps on a stream of bits, one for each byte of text, that arrives 64 at a time.

/// What one step carries from a block to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Carry(u64);

impl Carry {
    /// As if the byte before the stream had its bit set.
    pub(super) const SET: Carry = Carry(1);

    /// The bytes that follow those in `bits`.
    #[inline(always)]
    pub(super) fn after(&mut self, bits: u64) -> u64 {
        bits << 1 | std::mem::replace(&mut self.0, bits >> 63)
    }

    /// Follows `run` from each of `starts`. Adding 1 to a run of ones carries to its end, so one
    /// addition does that for all of them.
    #[inline(always)]
    pub(super) fn follow(&mut self, starts: u64, run: u64) -> Followed {
        let wide_sum = u128::from(starts) + u128::from(run) + u128::from(self.0);
        let sum = wide_sum as u64;
        self.0 = (wide_sum >> 64) as u64;
        Followed { passed: (sum ^ run | starts) & run, stops: sum & !run }
    }
}

pub(super) struct Followed {
    /// The bytes on the way.
    pub passed: u64,
    /// For each start, the first byte that is not in the run.
    pub stops: u64,
}
