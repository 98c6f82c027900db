//! The pruning rules for conditional code.
//!
//! Code is *conditional* if it is under an *undecided* `cfg`: one that only the judge's compiler
//! can evaluate, such as `windows`. The compiler here reports uses only in the code that it has
//! compiled. So wherever an undecided `cfg` is involved, pruning falls back on names:
//!
//! - A conditional word keeps every item that it could mean.
//! - A conditional item is kept by any word that could mean it.
//! - A conditional member is kept if a conditional item of the same name is.
//! - A name with conditional imports keeps all of its meanings, and their members are kept by name.
//!
//! Two later stages are cautious for the same reason. A macro that conditional code calls keeps all
//! of its rules, and a conditional impl is never trimmed.

use super::Search;
use super::follow::Unit;
use super::mentions::Usage;
use crate::tree::{Found, Item, ItemId, Kind, Referent};

impl Search<'_> {
    /// Marks as conditional every word of a conditional item, and every argument of a macro that
    /// has an undecided `cfg` in its rules.
    pub(super) fn mark_conditional_words(&self, unit: &mut Unit) {
        let is_conditional = self.tree.items[unit.item].is_conditional;
        let mentions = &mut unit.mentions;
        for ((name, _), usage) in &mut mentions.words {
            if is_conditional
                || (mentions.has_conditional_arguments && mentions.arguments.contains(name))
            {
                *usage |= Usage::CONDITIONAL;
            }
        }
    }

    /// Whether the unit may use the item. When searching by name, it always may. When searching by
    /// use, the compiler must have seen it use the item or one of the item's members.
    ///
    /// A conditional item always counts as used, because of two items that differ only by a `cfg`
    /// the compiler sees just one.
    pub(super) fn may_use(&self, unit: &Unit, item: ItemId) -> bool {
        let Some(uses) = self.uses else {
            return true;
        };
        let mut parts = self.tree.items[item].members.iter().chain([&item]);
        let is_reported =
            uses.get(&unit.item).is_some_and(|used| parts.any(|part| used.contains_key(part)));
        is_reported || self.tree.items[item].is_conditional
    }

    /// The conditional items in the member's crate that have its name. The compiler may have seen
    /// one of them in its place. Returns `None` if the member is not conditional.
    pub(super) fn namesakes(&self, member: ItemId) -> Option<Vec<ItemId>> {
        let tree = self.tree;
        let own = &tree.items[member];
        if !own.is_conditional {
            return None;
        }
        let is_namesake = |&(id, other): &(ItemId, &Item)| {
            other.is_conditional
                && other.name == own.name
                && tree.crate_of(id) == tree.crate_of(member)
        };
        Some(tree.items.iter().filter(is_namesake).map(|(id, _)| id).collect())
    }

    /// Notes that code may refer to this item on the judge, although it does not on this machine.
    pub(super) fn note_used_on_judge(&mut self, item: ItemId) {
        self.used_on_judge.insert(item);
    }

    pub(super) fn may_be_used_on_judge(&self, item: ItemId) -> bool {
        self.used_on_judge.contains(&item)
    }

    /// The meanings of a word that, under another `cfg`, may replace the one that the compiler saw.
    /// `all` has every meaning of the word.
    pub(super) fn alternatives(
        &self,
        unit: &Unit,
        name: &str,
        all: &[Found],
        usage: Usage,
    ) -> Vec<Referent> {
        let in_modules = self.look_up(unit, &unit.alternatives, name);
        let alternatives = all.iter().filter(|found| self.is_alternative(found));
        let alternatives: Vec<_> =
            alternatives.chain(&in_modules).map(|found| found.referent).collect();
        // If the compiler saw none of the alternatives, the word is in a macro's rule that no call
        // matched.
        let is_unmatched = alternatives.len() > 1
            && !all.iter().any(|found| self.can_mean(unit, found.referent, usage));
        if is_unmatched { Vec::new() } else { alternatives }
    }

    /// Whether a conditional import leads to this meaning, so that the compiler may have seen
    /// another.
    pub(super) fn is_alternative(&self, found: &Found) -> bool {
        let mut route = found.route.iter().map(|&step| &self.tree.items[step]);
        route.any(|step| step.is_conditional && matches!(step.kind, Kind::Import(_)))
    }
}
