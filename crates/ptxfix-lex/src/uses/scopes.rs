//! Which declaration a spelling refers to, at a position that only moves forward.

use std::iter;

use foldhash::HashMap;

use super::role::Role;
use crate::index::{Declaration, Key, Kind, Local, NameId, Names};
use crate::syntax::Space;

/// What a spelling refers to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub name: NameId,
    /// The index of the local declaration in scope. Of two, the later one hides the other.
    pub declaration: Option<u32>,
    pub local: Option<Local>,
    /// The `N` of a range.
    pub range: Option<u32>,
}

pub(super) struct Scopes<'s> {
    names: &'s Names<'s>,
    declarations: &'s [Declaration],
    position: u32,
    /// For each local name, its latest declaration. That may have gone out of scope.
    latest: HashMap<NameId, u32>,
    /// For each declaration so far, the one of the same name before it.
    earlier: Vec<Option<u32>>,
}

impl<'s> Scopes<'s> {
    pub(super) fn new(names: &'s Names<'s>, declarations: &'s [Declaration]) -> Scopes<'s> {
        Scopes { names, declarations, position: 0, latest: HashMap::default(), earlier: Vec::new() }
    }

    pub(super) fn move_to(&mut self, position: u32) {
        self.position = position;
    }

    /// What code means by `key` here.
    #[inline]
    pub(super) fn in_code(&mut self, key: Key, role: Role) -> Option<Binding> {
        let name = self.names.find(key)?;
        let symbol = self.names[name].symbol.map(|_| self.unscoped(name));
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
        self.anywhere(key).filter(|binding| self.names[binding.name].symbol.is_some())
    }

    /// Debug data sees every declaration.
    pub(super) fn anywhere(&self, key: Key) -> Option<Binding> {
        self.names.find(key).map(|name| self.unscoped(name))
    }

    /// What `binding` names, if it is the module symbol.
    pub(super) fn kind(&self, binding: Binding) -> Option<Kind> {
        self.names[binding.name]
            .symbol
            .filter(|_| binding.local.is_none())
            .map(|symbol| symbol.kind)
    }

    pub(super) fn is_register(&self, binding: Binding) -> bool {
        binding.local.is_some_and(Local::is_register)
            || self.kind(binding) == Some(Kind::Variable(Space::Reg))
    }

    fn unscoped(&self, name: NameId) -> Binding {
        Binding { name, declaration: None, local: None, range: self.names[name].range }
    }

    fn scoped(&self, index: usize) -> Binding {
        let Declaration { name, local, range, .. } = self.declarations[index];
        Binding { name, declaration: Some(index as u32), local, range }
    }

    /// The index of the declaration of `name` that is in scope.
    fn innermost(&mut self, name: NameId) -> Option<usize> {
        if self.names[name].locals.is_empty() {
            return None;
        }
        let declarations = self.declarations;
        while let Some(next) =
            declarations.get(self.earlier.len()).filter(|next| next.scope.start <= self.position)
        {
            let index = self.earlier.len() as u32;
            self.earlier.push(next.local.and_then(|_| self.latest.insert(next.name, index)));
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
            .find(|&index| self.position < self.declarations[index as usize].scope.end)
    }
}
