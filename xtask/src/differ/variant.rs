//! The small edits that turn a valid module into its variants.

use std::collections::HashMap;
use std::ops::Range;

use testkit::twin;

/// What is done to a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Edit {
    Delete,
    Repeat,
    /// Changes places with the next token.
    Swap,
    /// Replaces a number with `WARP_SZ`, which ptxas reads as one.
    WarpSize,
    /// Replaces what stands between it and the next token.
    Gap(&'static str),
}

/// The comments hold what would mislead a reader that took them for code.
const EDITS: [Edit; 9] = [
    Edit::Delete,
    Edit::Repeat,
    Edit::Swap,
    Edit::WarpSize,
    Edit::Gap(""),
    Edit::Gap(" "),
    Edit::Gap("\n"),
    Edit::Gap("/*;{\"*/"),
    Edit::Gap("//;}\"\n"),
];

/// One edit of one sample.
pub struct Variant {
    /// The sample's index.
    pub sample: usize,
    edit: Edit,
    token: Range<usize>,
    next: Range<usize>,
}

impl Variant {
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let (token, next) = (&text[self.token.clone()], &text[self.next.clone()]);
        let gap = &text[self.token.end..self.next.start];
        let middle = match self.edit {
            Edit::Delete => [gap, next].concat(),
            Edit::Repeat => [token, b" ", token, gap, next].concat(),
            Edit::Swap => [next, if gap.is_empty() { b" " } else { gap }, token].concat(),
            Edit::WarpSize => [b"WARP_SZ", gap, next].concat(),
            Edit::Gap(gap) => [token, gap.as_bytes(), next].concat(),
        };
        [&text[..self.token.start], &middle, &text[self.next.end..]].concat()
    }

    /// Its line and its edit.
    pub fn describe(&self, text: &[u8]) -> String {
        let line = text[..self.token.start].split(|&byte| byte == b'\n').count();
        format!("{line}: {:?} at `{}`", self.edit, text[self.token.clone()].escape_ascii())
    }
}

/// Every variant, shuffled. An edit comes again in like surroundings only after all others have had
/// their turn, so that a short run is not spent on the commonest instructions.
pub fn all(samples: &[&[u8]], seed: u64) -> Vec<Variant> {
    let mut variants = Vec::new();
    for (sample, text) in samples.iter().enumerate() {
        let mut tokens = twin::tokens(text);
        tokens.push(text.len()..text.len());
        for (index, pair) in tokens.windows(2).enumerate() {
            let surroundings = [&tokens[index.saturating_sub(1)], &pair[0], &pair[1]]
                .map(|span| shape(&text[span.clone()]));
            let gap = &text[pair[0].end..pair[1].start];
            for edit in EDITS {
                let applies = match edit {
                    Edit::WarpSize => text[pair[0].start].is_ascii_digit(),
                    Edit::Gap(new) => new.as_bytes() != gap,
                    _ => true,
                };
                if applies {
                    let (token, next) = (pair[0].clone(), pair[1].clone());
                    variants.push((surroundings, Variant { sample, edit, token, next }));
                }
            }
        }
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut variants);
    let mut turns = HashMap::new();
    variants.sort_by_cached_key(|(surroundings, variant)| {
        *turns.entry((*surroundings, variant.edit)).and_modify(|turn| *turn += 1).or_insert(0)
    });
    variants.into_iter().map(|(_, variant)| variant).collect()
}

/// The token, with all identifiers alike, and all numbers and strings.
fn shape(token: &[u8]) -> &[u8] {
    match token {
        [b'0'..=b'9' | b'"', ..] => b"0",
        _ if twin::is_identifier(token) => b"a",
        _ => token,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_token_gets_each_edit() {
        let text = b"a  b";
        let texts: Vec<_> = super::all(&[text], 1).iter().map(|found| found.apply(text)).collect();
        for expected in ["  b", "a  ", "a a  b", "a  b b", "b  a", "ab", "a\nb", "a/*;{\"*/b"] {
            assert!(texts.contains(&expected.into()), "{expected}");
        }
    }
}
