//! Names that conditional imports give several meanings, of which the compiler sees only one.

use super::Search;
use super::follow::Unit;
use super::mentions::Usage;
use crate::tree::{Found, Kind, Target};

impl Search<'_> {
    /// Those of a word's meanings that a `cfg` may put in place of the one that the compiler saw.
    pub(super) fn alternatives(
        &self,
        unit: &Unit,
        name: &str,
        all: &[Found],
        usage: Usage,
    ) -> Vec<Target> {
        let in_modules = self.look_up(unit, &unit.alternatives, name);
        let alternatives = all.iter().filter(|found| self.is_alternative(found));
        let alternatives: Vec<_> = alternatives.chain(&in_modules).map(|it| it.target).collect();
        // If it saw none of the alternatives, the word is in a macro's rule that no call matched.
        let is_unmatched =
            alternatives.len() > 1 && !all.iter().any(|it| self.accepts(unit, it.target, usage));
        if is_unmatched { Vec::new() } else { alternatives }
    }

    /// Whether a conditional import leads there, so that the compiler may have seen another meaning.
    pub(super) fn is_alternative(&self, found: &Found) -> bool {
        let mut route = found.route.iter().map(|&step| &self.tree.items[step]);
        route.any(|step| step.is_conditional && matches!(step.kind, Kind::Import(_)))
    }
}
