//! After the scan, a large text has left the cache, and each visit to it would wait for memory.

use prefetch_index::prefetch_index;

/// So many items take longer than one fetch.
const DISTANCE: usize = 8;

const CACHE_LINE: usize = 64;

/// Yields `items`, and has the CPU fetch the start of each one's `text` a few items early.
pub fn fetch_ahead<'t, I: Iterator + Clone>(
    items: I,
    text: impl Fn(I::Item) -> &'t [u8],
) -> impl Iterator<Item = I::Item> {
    let mut ahead = items.clone().skip(DISTANCE);
    items.inspect(move |_| {
        if let Some(text) = ahead.next().map(&text) {
            for line in 0..=(text.len() / CACHE_LINE + 1).min(3) {
                prefetch_index(text, line * CACHE_LINE);
            }
        }
    })
}
