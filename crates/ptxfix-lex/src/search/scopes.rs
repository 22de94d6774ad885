//! Which declaration a spelling refers to, at a position that only moves forward.

use std::iter;

use foldhash::HashMap;

use crate::chunk::Declaration;
use crate::names::Key;
use crate::{Inner, Kind, NameId, Names, Role, Space};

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
    latest: HashMap<NameId, u32>,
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
    pub(super) fn in_code(&mut self, key: Key, role: Role) -> Option<Binding> {
        let name = self.module.find_key(key)?;
        let symbol = self.module[name].symbol.map(|_| self.unscoped(name));
        let Some(index) = self.innermost(name) else { return symbol };
        // Above its definition, a label hides nothing from an operand that is no branch target.
        if self.position < self.declarations[index].span.start && role != Role::Target {
            self.earlier[index] = self.first_in_scope(self.earlier[index]);
            let hidden = self.earlier[index].map(|hidden| self.scoped(hidden as usize));
            return hidden.or(symbol).or(Some(self.scoped(index)));
        }
        Some(self.scoped(index))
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
        binding.inner.is_some_and(Inner::is_register)
            || self.kind(binding) == Some(Kind::Variable(Space::Reg))
    }

    fn unscoped(&self, name: NameId) -> Binding {
        Binding { name, inner: None, since: 0, count: self.module[name].range.unwrap_or(0) }
    }

    fn scoped(&self, index: usize) -> Binding {
        let Declaration { name, inner, visible, count, .. } = self.declarations[index];
        Binding { name, inner, since: visible.start, count }
    }

    /// The index of the declaration of `name` that is in scope.
    fn innermost(&mut self, name: NameId) -> Option<usize> {
        if self.module[name].inner.is_empty() {
            return None;
        }
        let declarations = self.declarations;
        while let Some(next) =
            declarations.get(self.earlier.len()).filter(|next| next.visible.start <= self.position)
        {
            let index = self.earlier.len() as u32;
            self.earlier.push(next.inner.and_then(|_| self.latest.insert(next.name, index)));
        }
        // What has gone out of scope is not looked at again.
        let latest = self.latest.remove(&name);
        let index = self.first_in_scope(latest)?;
        self.latest.insert(name, index);
        Some(index as usize)
    }

    /// Goes back from `latest` through the declarations of one name.
    fn first_in_scope(&self, latest: Option<u32>) -> Option<u32> {
        iter::successors(latest, |&index| self.earlier[index as usize])
            .find(|&index| self.position < self.declarations[index as usize].visible.end)
    }
}
