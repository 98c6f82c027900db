//! Kept code that cannot work in a single file, and why.

use super::prune::Kept;
use super::tree::{CrateId, LARGEST_CRATE, SOLUTION, Standing, Tree};
use itertools::Itertools;

/// A line for each such crate among these.
pub fn refusals(tree: &Tree, kept: &Kept, crates: impl Iterator<Item = CrateId>) -> String {
    let refusal = |krate: CrateId| {
        let (name, reason) = (&tree.crates[krate].package.name, reason(tree, kept, krate)?);
        Some(format!(
            "cannot inline {name}{}: {reason}",
            users_of(tree, kept, krate)
        ))
    };
    crates.filter_map(refusal).join("\n")
}

fn reason(tree: &Tree, kept: &Kept, krate: CrateId) -> Option<String> {
    let code = kept
        .code(tree, krate)
        .map(|id| &tree.items[id])
        .collect_vec();
    let needs_c = "it needs this system's C library, as a random generator without a seed does";
    match tree.crates[krate].standing {
        Standing::Native => Some(needs_c.into()),
        Standing::TooLarge => Some(format!(
            "it takes too many bytes, with over {} KiB of source",
            LARGEST_CRATE >> 10
        )),
        _ if code.is_empty() => None,
        Standing::ProcMacro => Some(format!(
            "`{}` is a procedural macro, which only works as a crate of its own. \
             Write out what it does, or bundle for a judge that has the crate",
            code[0].name.as_deref().unwrap_or_default()
        )),
        _ => tree.roots[&krate]
            .links_a_library
            .then(|| "its build script links a C library".into()),
    }
}

/// The chain of crates that brings one in, as words to follow its name.
fn users_of(tree: &Tree, kept: &Kept, krate: CrateId) -> String {
    let user = |&used: &CrateId| {
        let uses = |&user: &CrateId| tree.crates[user].dependencies.values().contains(&used);
        kept.crates(tree)
            .filter(|&user| user != SOLUTION)
            .find(uses)
    };
    let users = std::iter::successors(user(&krate), user);
    users
        .map(|user| format!(", which {} uses", tree.crates[user].package.name))
        .join("")
}
