//! What pruning does about conditional code, which the compiler here may not have seen.
//!
//! The compiler's word counts only for code that it has compiled. So wherever an undecided `cfg` is
//! involved, pruning goes by names again:
//!
//! - a conditional word keeps all that it could mean;
//! - a conditional item is kept by any word that could mean it, and a member by its namesake;
//! - a name with conditional imports keeps each of its meanings, and their members go by name.
//!
//! Two later stages hold back for the same reason. A macro that conditional code calls keeps all of
//! its rules, and a conditional impl is never trimmed.

use super::Search;
use super::follow::Unit;
use super::mentions::Usage;
use crate::tree::{Found, Item, ItemId, Kind, Referent};

impl Search<'_> {
    /// Marks as conditional every word of a conditional item, and every argument of a macro that
    /// has an undecided `cfg` in its rules.
    pub(super) fn mark_conditional_words(&self, unit: &mut Unit) {
        let (mentions, is_conditional) =
            (&mut unit.mentions, self.tree.items[unit.item].is_conditional);
        for ((name, _), usage) in &mut mentions.words {
            if is_conditional
                || (mentions.has_conditional_arguments && mentions.arguments.contains(name))
            {
                *usage |= Usage::CONDITIONAL;
            }
        }
    }

    /// Whether this code may use the item. Of two items that differ only by a `cfg`, the compiler
    /// sees just one, so a conditional item always counts as used.
    pub(super) fn may_use(&self, unit: &Unit, item: ItemId) -> bool {
        self.uses.is_none_or(|uses| {
            let seen = uses.get(&unit.item);
            let mut parts = self.tree.items[item].members.iter().chain([&item]);
            seen.is_some_and(|seen| parts.any(|part| seen.contains_key(part)))
                || self.tree.items[item].is_conditional
        })
    }

    /// For a conditional member, the conditional items of the same name, one of which the compiler
    /// may have seen in its place.
    pub(super) fn namesakes(&self, member: ItemId) -> Option<Vec<ItemId>> {
        let (tree, own) = (self.tree, &self.tree.items[member]);
        let is_namesake = |&(id, other): &(ItemId, &Item)| {
            other.is_conditional
                && other.name == own.name
                && tree.crate_of(id) == tree.crate_of(member)
        };
        own.is_conditional.then(|| tree.items.iter().filter(is_namesake).map(|it| it.0).collect())
    }

    /// Notes that code may mean this item on the judge, although it does not here.
    pub(super) fn note_used_on_judge(&mut self, item: ItemId) {
        self.used_on_judge.insert(item);
    }

    pub(super) fn may_be_used_on_judge(&self, item: ItemId) -> bool {
        self.used_on_judge.contains(&item)
    }

    /// The meanings of a word that, under another `cfg`, may replace the one that the compiler saw.
    pub(super) fn alternatives(
        &self,
        unit: &Unit,
        name: &str,
        all: &[Found],
        usage: Usage,
    ) -> Vec<Referent> {
        let in_modules = self.look_up(unit, &unit.alternatives, name);
        let alternatives = all.iter().filter(|found| self.is_alternative(found));
        let alternatives: Vec<_> = alternatives.chain(&in_modules).map(|it| it.referent).collect();
        // If the compiler saw none of the alternatives, the word is in a macro's rule that no call
        // matched.
        let is_unmatched =
            alternatives.len() > 1 && !all.iter().any(|it| self.can_mean(unit, it.referent, usage));
        if is_unmatched { Vec::new() } else { alternatives }
    }

    /// Whether a conditional import leads to this meaning, so that the compiler may have seen
    /// another.
    pub(super) fn is_alternative(&self, found: &Found) -> bool {
        let mut route = found.route.iter().map(|&step| &self.tree.items[step]);
        route.any(|step| step.is_conditional && matches!(step.kind, Kind::Import(_)))
    }
}
