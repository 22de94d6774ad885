//! Runs independent jobs, side by side if the caller has lent threads.
//!
//! No thread is started here. With the feature `rayon`, a call that is made inside a rayon pool
//! uses that pool. Any other call does its work on the calling thread.

use std::ops::Range;

/// Fewer small jobs than this are done before a second thread has woken.
const MIN_SHARE: usize = 2048;

/// Several shares for each thread even out their different costs.
const SHARES_PER_THREAD: usize = 16;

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
    let share = count.div_ceil(SHARES_PER_THREAD * threads()).max(MIN_SHARE);
    map((0..count).step_by(share).map(|start| start..count.min(start + share)), job)
}

/// Joins the lists that shares have made.
pub fn concat<T>(shares: Vec<Vec<T>>) -> Vec<T> {
    let mut all = Vec::with_capacity(shares.iter().map(Vec::len).sum());
    shares.into_iter().for_each(|mut share| all.append(&mut share));
    all
}
