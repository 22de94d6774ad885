//! Which declaration a spelling refers to, at a position that only moves forward.

use foldhash::HashMap;

use crate::chunk::Declaration;
use crate::names::Key;
use crate::{Inner, Kind, NameId, Names, Space};

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub name: NameId,
    pub inner: Option<Inner>,
    /// Where its scope starts. Of two bindings, the later one hides the other.
    pub since: u32,
    /// The `N` of a range.
    pub count: u32,
}

pub(super) struct Scopes<'s> {
    module: &'s Names<'s>,
    declarations: &'s [Declaration],
    position: u32,
    /// For each inner name, its latest declaration. That may have gone out of scope.
    latest: HashMap<NameId, Option<u32>>,
    /// For each declaration so far, the one of the same name before it.
    earlier: Vec<Option<u32>>,
}

impl<'s> Scopes<'s> {
    pub(super) fn new(module: &'s Names<'s>, declarations: &'s [Declaration]) -> Scopes<'s> {
        Scopes {
            module,
            declarations,
            position: 0,
            latest: HashMap::default(),
            earlier: Vec::new(),
        }
    }

    pub(super) fn move_to(&mut self, position: u32) {
        self.position = position;
    }

    /// What code means by `key` here.
    #[inline]
    pub(super) fn in_code(&mut self, key: Key) -> Option<Binding> {
        let name = self.module.find_key(key)?;
        match self.innermost(name) {
            Some(found) => Some(Binding {
                name,
                inner: found.inner,
                since: found.visible.start,
                count: found.count,
            }),
            None => self.module[name].symbol.map(|_| self.unscoped(name)),
        }
    }

    pub(super) fn symbol(&self, key: Key) -> Option<Binding> {
        self.anywhere(key).filter(|binding| self.module[binding.name].symbol.is_some())
    }

    /// Debug data sees every declaration.
    pub(super) fn anywhere(&self, key: Key) -> Option<Binding> {
        self.module.find_key(key).map(|name| self.unscoped(name))
    }

    /// What `binding` names, if it is the module symbol.
    pub(super) fn kind(&self, binding: Binding) -> Option<Kind> {
        self.module[binding.name]
            .symbol
            .filter(|_| binding.inner.is_none())
            .map(|symbol| symbol.kind)
    }

    pub(super) fn is_register(&self, binding: Binding) -> bool {
        binding.inner == Some(Inner::Register)
            || self.kind(binding) == Some(Kind::Variable(Space::Reg))
    }

    fn unscoped(&self, name: NameId) -> Binding {
        Binding { name, inner: None, since: 0, count: self.module[name].range.unwrap_or(0) }
    }

    fn innermost(&mut self, name: NameId) -> Option<&'s Declaration> {
        if self.module[name].inner.is_empty() {
            return None;
        }
        let declarations = self.declarations;
        while let Some(next) =
            declarations.get(self.earlier.len()).filter(|next| next.visible.start <= self.position)
        {
            let index = self.earlier.len() as u32;
            let earlier = next.inner.and_then(|_| self.latest.insert(next.name, Some(index)));
            self.earlier.push(earlier.flatten());
        }
        let latest = self.latest.get_mut(&name)?;
        while let Some(index) = *latest {
            let declaration = &declarations[index as usize];
            if self.position < declaration.visible.end {
                return Some(declaration);
            }
            *latest = self.earlier[index as usize];
        }
        None
    }
}
