use std::ops::Range;

/// Runs independent jobs. The libraries start no thread, so a caller who has threads lends them.
pub trait Workers {
    /// How many chunks to cut a text of `len` bytes into, at most. The result never depends on it.
    fn chunk_count(&self, len: usize) -> usize;

    /// Does `job` for each item, and returns the results in the items' order.
    fn map<T: Send, R: Send>(&self, items: Vec<T>, job: impl Fn(T) -> R + Sync) -> Vec<R>;

    /// [`Workers::map`] for `count` small jobs that arise from a text of `len` bytes. Each call of
    /// `job` gets a share of their indexes.
    fn map_shares<R: Send>(
        &self,
        len: usize,
        count: usize,
        job: impl Fn(Range<usize>) -> R + Sync,
    ) -> Vec<R> {
        let share = count.div_ceil(self.chunk_count(len).max(1)).max(1);
        let shares = (0..count).step_by(share).map(|start| start..count.min(start + share));
        self.map(shares.collect(), job)
    }
}

/// Does everything on the calling thread.
#[derive(Clone, Copy, Debug)]
pub struct Serial;

impl Workers for Serial {
    fn chunk_count(&self, len: usize) -> usize {
        // Chunks pay even on one thread: their tables stay in the cache.
        len.div_ceil(4 << 20).min(64)
    }

    fn map<T: Send, R: Send>(&self, items: Vec<T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
        items.into_iter().map(job).collect()
    }
}
