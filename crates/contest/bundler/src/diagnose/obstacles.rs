//! The errors for crates that cannot be inlined into a single file.
//!
//! An *obstacle* is a crate that is too large or needs a C library, and is never read. Procedural
//! macros, and crates whose build scripts link a library, are refused here too if their code is
//! kept.

use crate::prune::Kept;
use crate::report::CompileError;
use crate::tree::{CrateId, CrateKind, MAX_CRATE_BYTES, SOLUTION, Tree};
use anyhow::{Error, Result, anyhow, ensure};
use itertools::Itertools;

/// The error for a method that the compiler cannot find, and that is probably in a crate which was
/// not read because it cannot be inlined.
#[derive(Debug)]
pub struct CannotInline(String);

impl std::fmt::Display for CannotInline {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Fails if the kept code needs a crate that cannot be inlined.
pub fn refuse_obstacles(tree: &Tree, kept: &Kept) -> Result<()> {
    let refusals = refusals(tree, kept, kept.crates(tree).chain(kept.outside.iter().copied()));
    ensure!(refusals.is_empty(), "{refusals}");
    Ok(())
}

/// Adds to a compile error the crates that may have caused it. A crate that cannot be inlined is
/// never read, so the methods of its traits, and what its macros need, may have been pruned.
pub fn blame_obstacles(error: Error, tree: &Tree, kept_by_name: &Kept) -> Error {
    let unread =
        kept_by_name.obstacles(tree).chain(kept_by_name.skipped_obstacles.iter().copied()).unique();
    let unread = refusals(tree, kept_by_name, unread);
    // These crates were read. They are procedural macros, or their build scripts link a library.
    let macros = refusals(tree, kept_by_name, kept_by_name.crates(tree));
    match error.downcast_ref() {
        // E0599 is "no method found".
        Some(CompileError(text)) if text.contains("error[E0599]") && !unread.is_empty() => {
            anyhow!(CannotInline(unread))
        }
        Some(CompileError(text)) if !macros.is_empty() || !unread.is_empty() => {
            let causes = format!("{macros}\n{unread}");
            CompileError(format!("{text}\nthe likely cause: {}", causes.trim())).into()
        }
        _ => error,
    }
}

/// A line for each of these crates that cannot be inlined, with the reason.
fn refusals(tree: &Tree, kept: &Kept, crates: impl Iterator<Item = CrateId>) -> String {
    let refusal = |krate: CrateId| {
        let name = &tree.crates[krate].package.name;
        let reason = reason(tree, kept, krate)?;
        Some(format!("cannot inline {name}{}: {reason}", users_of(tree, kept, krate)))
    };
    crates.filter_map(refusal).join("\n")
}

/// Why a crate cannot be inlined, or `None` if it can.
fn reason(tree: &Tree, kept: &Kept, krate: CrateId) -> Option<String> {
    let code = kept.code(tree, krate).map(|id| &tree.items[id]).collect_vec();
    let needs_c = "it needs this system's C library, as a random generator without a seed does";
    match tree.crates[krate].kind {
        CrateKind::Native => Some(needs_c.into()),
        CrateKind::TooLarge => {
            Some(format!("it is too large, with over {} KiB of source", MAX_CRATE_BYTES >> 10))
        }
        _ if code.is_empty() => None,
        CrateKind::ProcMacro => Some(format!(
            "`{}` is a procedural macro, which only works as a crate of its own. \
             Write out what it does, or bundle for a judge that has the crate",
            code[0].name.as_deref().unwrap_or_default()
        )),
        _ => {
            tree.roots[&krate].links_a_library.then(|| "its build script links a C library".into())
        }
    }
}

/// The chain of crates that depend on this one, such as ", which getrandom uses, which rand uses".
fn users_of(tree: &Tree, kept: &Kept, krate: CrateId) -> String {
    let user = |&used: &CrateId| {
        let uses = |&user: &CrateId| tree.crates[user].dependencies.values().contains(&used);
        kept.crates(tree).filter(|&user| user != SOLUTION).find(uses)
    };
    let users = std::iter::successors(user(&krate), user);
    users.map(|user| format!(", which {} uses", tree.crates[user].package.name)).join("")
}
