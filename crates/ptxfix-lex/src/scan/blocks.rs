/// How deep braces may nest. Compilers reach three levels.
pub const MAX_DEPTH: usize = 10_000;

/// The scopes that are open, and the declarations made in them.
#[derive(Default)]
pub(super) struct Blocks {
    /// Where each block starts in the text, and in `declarations`.
    open: Vec<(u32, usize)>,
    declarations: Vec<usize>,
}

impl Blocks {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Where the innermost block starts.
    pub(super) fn start(&self) -> u32 {
        self.open.last().map_or(0, |&(start, _)| start)
    }

    pub(super) fn open(&mut self, start: u32) {
        self.open.push((start, self.declarations.len()));
    }

    pub(super) fn add(&mut self, declaration: usize) {
        self.declarations.push(declaration);
    }

    /// Closes the innermost block, and returns its declarations.
    pub(super) fn close(&mut self) -> impl Iterator<Item = usize> {
        let first = self.open.pop().map_or(0, |(_, first)| first);
        self.declarations.drain(first..)
    }
}
