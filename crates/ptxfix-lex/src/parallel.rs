//! Runs independent jobs, side by side if the caller has lent threads.
//!
//! No thread is started here. With the feature `rayon`, a call that is made inside a rayon pool
//! uses that pool. Any other call does its work on the calling thread.

use std::ops::Range;

/// Fewer small jobs than this are done before a second thread has woken.
const MIN_SHARE: usize = 8192;

/// How many threads [`map`] can use.
pub(crate) fn threads() -> usize {
    #[cfg(feature = "rayon")]
    if rayon::current_thread_index().is_some() {
        return rayon::current_num_threads();
    }
    1
}

/// Does `job` for each item, and returns the results in the items' order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    #[cfg(feature = "rayon")]
    if items.len() > 1 && threads() > 1 {
        use rayon::prelude::*;
        return items.into_par_iter().with_max_len(1).map(&job).collect();
    }
    items.into_iter().map(job).collect()
}

/// [`map`] for `count` small jobs. Each call of `job` gets a share of their indexes.
pub fn map_shares<R: Send>(count: usize, job: impl Fn(Range<usize>) -> R + Sync) -> Vec<R> {
    map((0..count).step_by(MIN_SHARE).map(|start| start..count.min(start + MIN_SHARE)), job)
}

/// [`map`] for `count` small jobs, each of which gets its index.
pub fn map_indexes<R: Send>(count: usize, job: impl Fn(usize) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "rayon")]
    if threads() > 1 {
        use rayon::prelude::*;
        return (0..count).into_par_iter().with_min_len(MIN_SHARE).map(&job).collect();
    }
    (0..count).map(job).collect()
}
