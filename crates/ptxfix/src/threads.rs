//! The thread pool, which starts only when there is work enough for it.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A smaller module is done before a thread has started.
const MIN_SHARED_LEN: usize = 1 << 20;

/// More threads than this only wait for each other.
const MAX_THREADS: usize = 256;

pub(crate) struct Threads {
    limit: Option<NonZeroUsize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub(crate) fn new(limit: Option<NonZeroUsize>) -> Threads {
        Threads { limit, pool: OnceLock::new() }
    }

    /// Whether a module of `len` bytes is worth more than one thread.
    pub(crate) fn would_share(len: usize) -> bool {
        len >= MIN_SHARED_LEN
    }

    /// Makes `call` to the library for a module of `len` bytes, with the threads that it is worth.
    pub(crate) fn lend<R: Send>(&self, len: usize, call: impl FnOnce() -> R + Send) -> R {
        match self.pool_for(len) {
            Some(pool) => pool.install(call),
            None => call(),
        }
    }

    /// [`Threads::lend`], and `extra` beside it if a thread can be spared.
    pub(crate) fn alongside<M: Send, E: Send>(
        &self,
        len: usize,
        main: impl FnOnce() -> M + Send,
        extra: impl FnOnce() -> Option<E> + Send,
    ) -> (M, Option<E>) {
        match self.pool_for(len) {
            Some(pool) => {
                let (extra, main) = pool.join(extra, main);
                (main, extra)
            }
            None => (main(), None),
        }
    }

    /// Does `job` for each item, and returns the results in the items' order.
    pub(crate) fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        job: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        match (items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => {
                pool.install(|| items.into_par_iter().with_max_len(1).map(&job).collect())
            }
            None => items.into_iter().map(job).collect(),
        }
    }

    fn pool_for(&self, len: usize) -> Option<&ThreadPool> {
        Threads::would_share(len).then(|| self.pool()).flatten()
    }

    /// The pool, unless one thread is asked for, or is all that the system grants.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let count = self.limit.or_else(|| std::thread::available_parallelism().ok())?.get();
            (count > 1).then(|| {
                ThreadPoolBuilder::new().num_threads(count.min(MAX_THREADS)).build().ok()
            })?
        };
        self.pool.get_or_init(start).as_ref()
    }
}
