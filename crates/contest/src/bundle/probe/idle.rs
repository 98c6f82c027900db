//! The solution's imports from crates that cannot be inlined. Such a crate is not read, so there is
//! nothing to point an import at. One that the compiler finds unused is left out instead.

use super::{Draft, Fixes};
use crate::bundle::prune::Kept;
use crate::bundle::report::Remark;
use crate::bundle::tree::{CrateId, SOLUTION, Tree};

pub const LINTS: [&str; 2] = ["unused_imports", "unused_extern_crates"];

/// The solution's names for the crates that it mentions and that cannot be inlined.
pub fn obstacles<'a>(tree: &Tree<'a>, kept: &Kept, krate: CrateId) -> Vec<&'a str> {
    let is_obstacle = |id: &CrateId| tree.crates[*id].standing.is_obstacle();
    let dependencies = tree.crates[SOLUTION].dependencies.iter();
    dependencies
        .filter(|(_, id)| krate == SOLUTION && kept.outside.contains(id) && is_obstacle(id))
        .map(|(name, _)| name.as_str())
        .collect()
}

/// The fixes that delete what is unused of each declaration that names one of those crates.
pub(super) fn fixes<'a>(draft: &'a Draft, remarks: &[Remark], obstacles: &[&str]) -> Fixes<'a> {
    let (mut fixes, text) = (Fixes::new(draft), &draft.printed.text);
    for remark in remarks.iter().filter(|it| LINTS.contains(&&*it.code)) {
        let at = remark.place.map_or(0, |place| place.byte);
        let (before, after) = (text[..at].rsplit(';').next(), text[at..].split(';').next());
        let pieces = before.into_iter().chain(after);
        let mut words = pieces.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
        if words.any(|word| obstacles.contains(&word)) {
            fixes.add(remark);
        }
    }
    fixes
}
