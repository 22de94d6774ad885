//! After the scan, a large text has left the cache, and each visit to it would wait for memory.

use prefetch_index::prefetch_index;

/// Enough items to take longer than one fetch.
const DISTANCE: usize = 8;

const CACHE_LINE: usize = 64;

/// Beyond this many bytes in a row, the CPU fetches ahead by itself.
const MAX_FETCHED: usize = 1024;

/// Yields `items`, and has the CPU fetch the start of each one's `text` a few items early.
pub fn fetch_ahead<'t, I: Iterator + Clone>(
    items: I,
    text: impl Fn(I::Item) -> &'t [u8],
) -> impl Iterator<Item = I::Item> {
    let mut ahead = items.clone().skip(DISTANCE);
    items.inspect(move |_| {
        if let Some(text) = ahead.next().map(&text) {
            for at in (0..text.len().min(MAX_FETCHED) + CACHE_LINE).step_by(CACHE_LINE) {
                prefetch_index(text, at);
            }
        }
    })
}
