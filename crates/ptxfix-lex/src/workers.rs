use std::iter::Flatten;
use std::vec;

/// Runs independent jobs. The libraries start no thread, so a caller who has threads lends them.
pub trait Workers {
    /// How many chunks to cut a text of `len` bytes into, at most. The result never depends on it.
    fn chunk_count(&self, len: usize) -> usize;

    /// Does `job` for each item, and returns the results in the items' order.
    fn map<T: Send, R: Send>(&self, items: Vec<T>, job: impl Fn(T) -> R + Sync) -> Vec<R>;

    /// [`Workers::map`] for many small jobs that arise from a text of `len` bytes.
    fn map_small<T: Sync, R: Send>(
        &self,
        len: usize,
        items: &[T],
        job: impl Fn(&T) -> R + Sync,
    ) -> Flatten<vec::IntoIter<Vec<R>>> {
        let share = items.len().div_ceil(self.chunk_count(len).max(1)).max(1);
        let results = self
            .map(items.chunks(share).collect(), |items| items.iter().map(&job).collect::<Vec<R>>());
        results.into_iter().flatten()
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
