//! Decides whether a program could observe the change in drop order that the compiler's lint
//! `tail_expr_drop_order` reports. Most reports are harmless, because the lint fires for every
//! generic type, trait object and lock.

use super::guards::Guards;
use crate::prune::Kept;
use crate::report::{Destructor, Diagnostic};
use crate::syntax::Tokens;
use crate::tree::{CrateId, SOLUTION, Tree};
use std::collections::HashSet;
use std::path::Path;

/// The facts about a program that decide whether drop order matters to it.
pub struct Drops {
    pub(super) guards: Guards,
    /// The crates that name a type whose destructor the user wrote, and which could therefore show
    /// a change in drop order.
    with_user_destructors: HashSet<CrateId>,
    /// Whether the user's code calls `try_lock`, `try_borrow` or the like.
    pub tries_locks: bool,
    /// The start of the name of each published crate's file in the probe, such as `2-`.
    published: Vec<String>,
}

#[derive(PartialEq)]
enum DestructorKind {
    /// A destructor in the user's own code, which may do anything.
    User,
    /// The destructor of a `BufWriter`, which prints.
    BufWriter,
    /// Any other destructor of the standard library or of a published crate. It only frees memory
    /// or a lock.
    Harmless,
}

impl Drops {
    pub fn of(tree: &Tree, kept: &Kept) -> Drops {
        let is_try = |name: &str| {
            let methods = ["try_borrow", "try_lock", "try_read", "try_write"];
            methods.iter().any(|method| name.starts_with(method))
        };
        let tries_locks = kept
            .own_code(tree)
            .any(|id| tree.items[id].tokens.anywhere(&mut |tokens, at| is_try(tokens.text(at))));
        let guards = Guards::of(tree, kept);
        let with_user_destructors = kept
            .own_code(tree)
            .filter(|&id| guards.mentions_user_destructor(&tree.items[id].tokens));
        let with_user_destructors = with_user_destructors.map(|id| tree.crate_of(id)).collect();
        let published = tree.crates.iter().filter(|(_, krate)| krate.is_published);
        let published = published.map(|(id, _)| format!("{}-", id.into_raw().into_u32())).collect();
        Drops { guards, with_user_destructors, tries_locks, published }
    }

    /// Whether the program could act differently because of this lint's change in drop order.
    /// `drops_earlier` is whether the bundle drops the temporary earlier than Cargo's build does.
    pub fn is_observable(&self, lint: &Diagnostic, krate: CrateId, drops_earlier: bool) -> bool {
        // The lint is about a temporary that changes places with some variables.
        let kinds = |of_temporary| {
            let all = lint.destructors.iter();
            let destructors =
                all.filter(move |destructor| destructor.is_of_temporary == of_temporary);
            destructors.map(|destructor| self.kind(destructor)).collect::<Vec<_>>()
        };
        let temporary = kinds(true);
        let variables = kinds(false);
        let has_user_destructor = self.with_user_destructors.contains(&krate)
            || self.with_user_destructors.contains(&SOLUTION);
        let variable_has_effect = variables.iter().any(|kind| *kind != DestructorKind::Harmless);
        // If the lint names no destructor for a value, the value is generic or a trait object, and
        // may have any destructor of the user's.
        let variable_may_observe =
            has_user_destructor && (variables.is_empty() || variable_has_effect);
        if temporary.contains(&DestructorKind::User) {
            true
        } else if temporary.contains(&DestructorKind::BufWriter) {
            variable_may_observe || variable_has_effect
        } else if temporary.is_empty() {
            variable_may_observe
        } else {
            // The temporary only frees memory or a lock. If it does so earlier, only a `try_lock`
            // or the like can tell.
            variable_may_observe && (!drops_earlier || self.tries_locks)
        }
    }

    /// Classifies a destructor by the file that it is in.
    fn kind(&self, destructor: &Destructor) -> DestructorKind {
        if destructor.file.ends_with("bufwriter.rs") {
            return DestructorKind::BufWriter;
        }
        let path = Path::new(&destructor.file);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_published = self.published.iter().any(|start| name.starts_with(start));
        // A file whose name starts with a digit is one of the probe's, whatever folder it is in.
        let is_std_or_registry = !name.starts_with(|c: char| c.is_ascii_digit())
            && ["library", "registry"].iter().any(|folder| path.iter().any(|part| part == *folder));
        if is_published || is_std_or_registry {
            DestructorKind::Harmless
        } else {
            DestructorKind::User
        }
    }
}
