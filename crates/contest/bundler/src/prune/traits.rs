//! Keeps what an item needs without naming it: the traits whose methods it calls, the items that
//! the compiler saw it use, and the trait members that it implements.
//!
//! A [`Unit`] is the item that is being followed, together with the macros that it calls.

use super::Search;
use super::follow::Unit;
use super::mentions::{Position, Usage};
use crate::tree::{Found, ItemId, Kind, ModuleId, Referent};
use std::rc::Rc;

impl Search<'_> {
    /// Keeps each trait in scope whose methods this code may call. Such a call does not name the
    /// trait.
    pub(super) fn keep_traits(&mut self, unit: &Unit) {
        let scopes: Vec<_> =
            unit.scopes.iter().map(|&scope| self.traits_in(unit.module, scope)).collect();
        for found in scopes.iter().flat_map(|traits| traits.iter()).chain(&unit.imported) {
            let is_needed = match found.referent {
                Referent::Item(id) if matches!(self.tree.items[id].kind, Kind::Trait) => {
                    if self.is_alternative(found) {
                        self.note_used_on_judge(id);
                    }
                    self.tree.items[id]
                        .members
                        .iter()
                        .any(|&member| self.may_call(unit, id, member))
                }
                Referent::Item(_) | Referent::Within(_) => false,
                // An import from a crate that has not been read may be a trait, so it is kept. The
                // exception is a crate that cannot be inlined, which is only noted.
                Referent::Outside(krate) | Referent::MaybeOutside(krate) => {
                    let obstacle =
                        krate.filter(|&krate| self.tree.crates[krate].kind.is_obstacle());
                    self.kept.skipped_obstacles.extend(obstacle);
                    obstacle.is_none()
                }
            };
            if is_needed {
                self.keep_found(found);
            }
        }
    }

    /// Whether the unit may call this member of the trait `owner`. A member that is a macro call
    /// may define any method.
    fn may_call(&self, unit: &Unit, owner: ItemId, member: ItemId) -> bool {
        let member = &self.tree.items[member];
        let usage = match &member.name {
            Some(name) => unit.mentions.words.get(&(name.clone(), Position::Member)).copied(),
            None => member.header().call().map(|_| Usage::PLAIN),
        };
        let may_use = self.may_be_used_on_judge(owner) || self.may_use(unit, owner);
        usage.is_some_and(|usage| may_use || usage.contains(Usage::CONDITIONAL))
    }

    /// The traits in the scope of `module` that code in `from` can see. It includes the imports
    /// from unread crates whose names look like a trait's.
    fn traits_in(&mut self, from: ModuleId, module: ModuleId) -> Rc<[Found]> {
        let viewer = self.resolver.viewer(from, module);
        if let Some(known) = self.trait_cache.get(&(module, viewer)) {
            return known.clone();
        }
        let mut traits = Vec::new();
        // No item has the empty name, so looking it up finds only the globs from unread crates,
        // which may hold anything.
        for name in self.resolver.names_in(module, viewer).into_iter().chain([""]) {
            let looks_like_a_trait =
                name == "_" || (name.starts_with(char::is_uppercase) && !name.contains('_'));
            traits.extend(self.resolver.name(module, name, viewer).into_iter().filter(|found| {
                match found.referent {
                    Referent::Outside(_) => looks_like_a_trait,
                    Referent::MaybeOutside(_) => name.is_empty(),
                    referent => matches!(self.kind(referent), Some(Kind::Trait)),
                }
            }));
        }
        self.trait_cache.entry((module, viewer)).or_insert(traits.into()).clone()
    }

    /// Keeps the items that the compiler saw the unit use, and the trait members that the unit
    /// implements. It does nothing when searching by name.
    pub(super) fn keep_reported_uses(&mut self, unit: &Unit) {
        let Some(uses) = self.uses else {
            return;
        };
        let tree = self.tree;
        let emptied = &self.trimming.emptied;
        // A use in a function's body does not count if trimming has emptied that body.
        let used_by = |item| {
            let all = uses.get(&item).into_iter().flatten();
            all.filter(move |(_, in_body)| !(**in_body && emptied.contains(&item)))
                .map(|(&used, _)| used)
        };
        for item in used_by(unit.item) {
            self.keep(item);
        }

        // An impl inside the unit is not pruned, so its trait must keep each member that it
        // defines. The same goes for a nameless member of an impl, such as a macro call.
        let is_nameless = tree.items[unit.item].name.is_none();
        let owner = if is_nameless { tree.owner(unit.item) } else { None };
        if !unit.mentions.has_impl && owner.is_none() {
            return;
        }
        let used = used_by(unit.item).chain(owner.into_iter().flat_map(used_by));
        for id in used.filter(|&id| matches!(tree.items[id].kind, Kind::Trait)) {
            for &member in &tree.items[id].members {
                let name = self.name_of(member);
                if unit.mentions.defined.contains(name) || unit.mentions.arguments.contains(name) {
                    self.keep(member);
                }
            }
        }
    }
}
