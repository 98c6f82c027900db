//! Whether any code could observe the change in drop order that the compiler's lint reports. The
//! lint fires for every generic type, trait object and lock.

use super::guards::Guards;
use crate::prune::Kept;
use crate::report::{Destructor, Diagnostic};
use crate::syntax::Tokens;
use crate::tree::{CrateId, SOLUTION, Tree};
use std::collections::HashSet;
use std::path::Path;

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
    User,
    /// The destructor of a `BufWriter`, which prints.
    BufWriter,
    /// Any other destructor of the standard library or of a published crate. It only frees memory
    /// or a lock.
    Harmless,
}

impl Drops {
    pub fn of(tree: &Tree, kept: &Kept) -> Drops {
        let mut tries_locks = false;
        for id in kept.own_code(tree) {
            let is_try = |name: &str| {
                ["try_borrow", "try_lock", "try_read", "try_write"]
                    .iter()
                    .any(|it| name.starts_with(it))
            };
            tries_locks |=
                tree.items[id].tokens.anywhere(&mut |tokens, at| is_try(tokens.text(at)));
        }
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
        let kinds = |of_temporary| {
            let destructors =
                lint.destructors.iter().filter(move |it| it.is_of_temporary == of_temporary);
            destructors.map(|destructor| self.kind(destructor)).collect::<Vec<_>>()
        };
        let (temporary, variables) = (kinds(true), kinds(false));
        let has_user_destructor = self.with_user_destructors.contains(&krate)
            || self.with_user_destructors.contains(&SOLUTION);
        let variable_may_observe = has_user_destructor
            && (variables.is_empty() || variables.iter().any(|it| *it != DestructorKind::Harmless));
        match () {
            () if temporary.contains(&DestructorKind::User) => true,
            () if temporary.contains(&DestructorKind::BufWriter) => {
                variable_may_observe || variables.iter().any(|it| *it != DestructorKind::Harmless)
            }
            // The lint names no destructor, so the temporary is generic or a trait object.
            () if temporary.is_empty() => variable_may_observe,
            () => variable_may_observe && (!drops_earlier || self.tries_locks),
        }
    }

    fn kind(&self, destructor: &Destructor) -> DestructorKind {
        let (file, path) = (&destructor.file, Path::new(&destructor.file));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_std_or_registry =
            ["library", "registry"].iter().any(|folder| path.iter().any(|it| it == *folder));
        match () {
            () if file.ends_with("bufwriter.rs") => DestructorKind::BufWriter,
            () if self.published.iter().any(|start| name.starts_with(start)) => {
                DestructorKind::Harmless
            }
            () if is_std_or_registry && !name.starts_with(|c: char| c.is_ascii_digit()) => {
                DestructorKind::Harmless
            }
            () => DestructorKind::User,
        }
    }
}
