use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use foldhash::fast::RandomState;

/// A spelling to look up, hashed once for several tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<'k> {
    pub spelling: &'k [u8],
    pub hash: u64,
    pub is_range: bool,
}

impl<'k> Key<'k> {
    #[inline]
    pub(crate) fn plain(spelling: &'k [u8]) -> Key<'k> {
        Key { spelling, hash: hash(spelling), is_range: false }
    }

    pub(crate) fn range(prefix: &'k [u8]) -> Key<'k> {
        Key { is_range: true, ..Key::plain(prefix) }
    }
}

/// The seed is random, so that no input can be made to collide.
#[inline]
fn hash(spelling: &[u8]) -> u64 {
    static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    let mut hasher = SEED.build_hasher();
    hasher.write(spelling);
    let hash = hasher.finish();
    hash ^ hash >> 32
}
