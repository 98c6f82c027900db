//! One file has one edition, and its parts were written in several. These are all the rules for that.
//!
//! The compiler's migration lints name each place whose meaning differs between two editions.
//! Where one offers an exact fix, that is applied, as `cargo fix --edition` would. Any other
//! place gets a warning.

mod exported;
mod if_let;
mod spelling;

pub use spelling::Respelling;

use super::{Compiler, Draft, Fixes, idle};
use crate::bundle::prune::Kept;
use crate::bundle::report::{Remark, SourceMap};
use crate::bundle::syntax::{Origin, Token, Tokens, is_standard_macro, macro_call_at};
use crate::bundle::tree::{CrateId, ItemId, SOLUTION, Tree};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2018, E2021, E2024};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Its fix is valid in every edition, so libraries always get it, and their bundles suit 2024 too.
const PATTERNS: &str = "rust_2024_incompatible_pat";
const FRAGMENTS: &str = "edition_2024_expr_fragment_specifier";
const IF_LET: &str = "if_let_rescope";
const TAIL: &str = "tail_expr_drop_order";
const STATIC_MUT: &str = "static_mut_refs";

/// The lints about code that compiles in both editions, and may do something else in each. What
/// the others find is an error in the bundle, if it matters at all.
const OF_MEANING: [&str; 11] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "never_type_fallback_flowing_into_unsafe",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
    FRAGMENTS,
    TAIL,
];

fn crosses(written: Edition, target: Edition, step: Edition) -> bool {
    written.min(target) < step && step <= written.max(target)
}

/// The lints for a crate that was written in one edition and goes into a bundle of another.
pub fn lints(written: Edition, target: Edition) -> Vec<&'static str> {
    let groups = [
        (E2018, "rust_2018_compatibility"),
        (E2021, "rust_2021_compatibility"),
        (E2024, "rust_2024_compatibility"),
    ];
    let crossed = groups
        .into_iter()
        .filter(|group| crosses(written, target, group.0));
    crossed
        .map(|group| group.1)
        .chain((written < E2024).then_some(PATTERNS))
        .collect()
}

/// A place in an item that may mean something else in the bundle, and why.
type Doubt = (ItemId, Option<Origin>, String);

#[derive(Default)]
pub struct Migration {
    target: Edition,
    /// Whether some macro is given `_` or `const`, which only `$x:expr` of edition 2024 takes.
    passes_new_expression: bool,
    has_guards: bool,
    doubts: BTreeSet<Doubt>,
    /// The lints that the bundle must be told to allow in each crate.
    pub allowed: BTreeSet<(CrateId, String)>,
}

impl Migration {
    pub fn new(tree: &Tree, kept: &Kept, target: Edition) -> Migration {
        let is_new = |tokens: &[Token], at| {
            tokens.has_at(at, &["const", "{"])
                || (tokens.text(at) == "_"
                    && matches!(tokens.text(at + 1), "" | "," | ";" | "=>" | "="))
        };
        let passes_new_expression = calls(tree, kept)
            .any(|arguments| (0..arguments.inner().len()).any(|at| is_new(arguments.inner(), at)));
        let mut own = kept.own_code(tree);
        Migration {
            target,
            has_guards: own.any(|id| if_let::has_guards(&tree.items[id].tokens)),
            passes_new_expression,
            ..Migration::default()
        }
    }

    /// Adds its own fixes to `fixes`, and applies them all.
    pub(super) fn apply(
        &mut self,
        tree: &mut Tree,
        draft: &Draft,
        remarks: &[Remark],
        mut fixes: Fixes,
    ) {
        let (written, mut if_lets) = (tree.crates[draft.krate].edition, Vec::new());
        for remark in remarks {
            let Some((place, &(_, id))) = remark
                .place
                .and_then(|at| Some((at, draft.item_at(at.byte)?)))
            else {
                continue;
            };
            let origin = draft.printed.origin(place.line, place.column);
            match &*remark.code {
                // Our own questions, what only warns in 2024, and what `Respelling` deals with.
                "deprecated" | "E0133" | "keyword_idents_2024" => {}
                code if idle::LINTS.contains(&code) => {}
                FRAGMENTS if !self.passes_new_expression => {}
                PATTERNS if draft.krate == SOLUTION && self.target < E2024 => {}
                // In generic code it fires for any type at all, and the user could not mend it.
                TAIL if tree.crates[draft.krate].is_published => {}
                STATIC_MUT => _ = self.allowed.insert((draft.krate, STATIC_MUT.into())),
                IF_LET => if_lets.extend(origin),
                _ if written <= self.target && fixes.add(remark) => {}
                code if OF_MEANING.contains(&code) => {
                    self.doubts.insert((id, origin, remark.message.clone()));
                }
                _ => {}
            }
        }
        let doubt = |id| (id, None, "its fix does not apply".into());
        self.doubts.extend(fixes.apply(tree).into_iter().map(doubt));
        if crosses(written, self.target, E2024) {
            let rewriter = if_let::Rewriter {
                drops_early: written > self.target,
                flagged: &if_lets,
                any_call_may_guard: self.has_guards && !tree.crates[draft.krate].is_published,
            };
            for &(_, id) in &draft.items {
                tree.items[id].tokens = rewriter.apply(&tree.items[id].tokens).into();
            }
        }
    }

    /// One line for each place in kept code that may mean something else in the bundle.
    pub fn warnings(
        &self,
        tree: &Tree,
        kept: &Kept,
        bundle: &SourceMap,
        compiler: &dyn Compiler,
    ) -> Result<Vec<String>> {
        let warning = |(id, origin, reason): Doubt| {
            let origin =
                origin.or_else(|| tree.items[id].tokens.iter().find_map(|token| token.origin))?;
            Some(format!(
                "{}: this is written in edition {} and bundled as edition {}, so it may act differently: {reason}",
                tree.place(origin),
                tree.crates[tree.crate_of(id)].edition.as_str(),
                self.target.as_str(),
            ))
        };
        let doubts = self.doubts.iter().filter(|doubt| kept.has(doubt.0));
        let in_macros = exported::doubts(tree, kept, self.target, bundle, compiler)?;
        let all = doubts.cloned().chain(in_macros);
        Ok(all.filter_map(warning).unique().collect())
    }
}

/// The arguments of every call of a macro that is not the standard library's.
fn calls(tree: &Tree, kept: &Kept) -> impl Iterator<Item = Token> {
    let mut calls = Vec::new();
    for id in kept.all_code(tree) {
        tree.items[id].tokens.each(&mut |tokens, at| {
            calls.extend(
                macro_call_at(tokens, at)
                    .filter(|_| !is_standard_macro(tokens.text(at)))
                    .cloned(),
            );
        });
    }
    calls.into_iter()
}
