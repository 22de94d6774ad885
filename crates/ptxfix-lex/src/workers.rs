/// Runs independent jobs. The libraries start no thread, so a caller who has threads lends them.
pub trait Workers {
    /// How many chunks to cut a text of `len` bytes into, at most. The result never depends on it.
    fn chunk_count(&self, len: usize) -> usize;

    /// Does `job` for each item, and returns the results in the items' order.
    fn map<T: Send, R: Send>(&self, items: Vec<T>, job: impl Fn(T) -> R + Sync) -> Vec<R>;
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
