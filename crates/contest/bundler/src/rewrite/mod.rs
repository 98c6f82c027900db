//! Changes the code that could not go into the bundle as it is.
//!
//! A bundle has one edition, but its crates may be written in several. The compiler's migration
//! lints name each place that differs between two editions. If a lint offers an exact fix, that is
//! applied, as `cargo fix --edition` would. A few other cases are rewritten here. Any place that is
//! left is reported as a [`Difference`].
//!
//! The lints come from the `probe` stage, which compiles a `Draft` of each crate: the text of those
//! of its items that may be needed.

mod drops;
mod fixes;
mod guards;
mod if_let;
mod imports;
mod rules;
mod spelling;
mod tails;

pub use drops::Drops;
pub use rules::without_unmatched_rules;

use super::probe::lints::{self, BEHAVIOUR_CHANGES, FRAGMENTS, IF_LET, PATTERNS, STATIC_MUT, TAIL};
use super::probe::{Draft, Findings};
use super::prune::Kept;
use super::report::Diagnostic;
use super::syntax::{Call, Origin, Token, Tokens};
use super::tree::{CrateId, ItemId, SOLUTION, Tree};
use cargo_metadata::Edition::{self, E2024};
use fixes::Fixes;
use std::collections::BTreeSet;

/// How much is rewritten. If a bundle does not compile, it is made again with the next of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Policy {
    /// Applies every rewrite that certainly keeps the meaning. A new keyword such as `gen` stays as
    /// it is where a macro may see its spelling.
    Certain,
    /// As `Certain`, and such keywords become raw everywhere, as in `r#gen`.
    AllKeywords,
    /// As `AllKeywords`, but `if let` and the last expressions of blocks are left alone. The
    /// compiler may fail to infer types in their new forms.
    NoIfLet,
    /// As `NoIfLet`, and the compiler's own fixes are not applied either.
    NoFixes,
}

/// A place that was not rewritten, although it differs between its edition and the bundle's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    pub item: ItemId,
    pub origin: Option<Origin>,
    pub reason: String,
    /// Whether the program may act differently. Otherwise the worst outcome is a compile error.
    pub changes_meaning: bool,
}

/// The result of [`rewrite`].
pub struct Rewritten<'a> {
    pub tree: Tree<'a>,
    /// The lints that the bundle must allow in each crate.
    pub allowed: BTreeSet<(CrateId, String)>,
    pub differences: BTreeSet<Difference>,
    /// The later policies that would give other code.
    pub fallbacks: BTreeSet<Policy>,
}

struct Rewriter<'a> {
    output: Rewritten<'a>,
    kept: &'a Kept,
    /// The bundle's edition.
    target: Edition,
    policy: Policy,
    drops: Drops,
}

/// Adapts the kept code, in a copy of the tree, to the edition `target`.
pub fn rewrite<'a>(
    tree: &Tree<'a>,
    kept: &'a Kept,
    findings: &Findings,
    target: Edition,
    policy: Policy,
) -> Rewritten<'a> {
    let output = Rewritten {
        tree: tree.clone(),
        allowed: BTreeSet::new(),
        differences: BTreeSet::new(),
        fallbacks: BTreeSet::new(),
    };
    let mut rewriter = Rewriter { output, kept, target, policy, drops: Drops::of(tree, kept) };
    for (draft, diagnostics) in &findings.checked {
        rewriter.apply_fixes(draft, diagnostics);
        if lints::crosses(tree.crates[draft.krate].edition, target, E2024) {
            rewriter.preserve_drop_order(draft);
        }
    }
    rewriter.respell();
    rewriter.output
}

impl Rewriter<'_> {
    /// Records a place that may behave differently in the bundle's edition.
    fn report_difference(&mut self, item: ItemId, origin: Option<Origin>, reason: &str) {
        let difference = Difference { item, origin, reason: reason.into(), changes_meaning: true };
        self.output.differences.insert(difference);
    }

    /// Applies the fixes that the compiler offers, and records each other lint as a difference.
    fn apply_fixes(&mut self, draft: &Draft, diagnostics: &[Diagnostic]) {
        let tree = &self.output.tree;
        let krate = &tree.crates[draft.krate];
        let mut fixes = Fixes::new(draft);
        for unused in imports::unused_obstacle_imports(tree, self.kept, draft, diagnostics) {
            fixes.add(unused);
        }
        // The compiler's fixes only migrate code to a newer edition, never to an older one.
        let can_fix = krate.edition <= self.target && self.policy < Policy::NoFixes;
        let passes_new_expression =
            std::cell::LazyCell::new(|| passes_new_expression(tree, self.kept));
        let drops_earlier = krate.edition < self.target;
        for diagnostic in diagnostics {
            let Some(place) = diagnostic.place else { continue };
            let Some(&(_, item)) = draft.item_at(place.byte) else { continue };
            let origin = draft.origin(place);
            match &*diagnostic.code {
                // `USE` is how the probe finds uses, E0133 is only a warning in 2024, and `respell`
                // deals with the keywords of 2024.
                lints::USE | "E0133" | "keyword_idents_2024" => {}
                code if lints::UNUSED.contains(&code) => {}
                "keyword_idents_2018"
                    if spelling::is_only_stringified(&tree.items[item].tokens, origin) => {}
                FRAGMENTS if !*passes_new_expression => {}
                PATTERNS if draft.krate == SOLUTION && self.target < E2024 => {}
                // In generic code this lint fires for every type, and the user cannot edit a
                // published crate.
                TAIL if krate.is_published => {}
                TAIL if !self.drops.is_observable(diagnostic, draft.krate, drops_earlier) => {}
                STATIC_MUT => {
                    self.output.allowed.insert((draft.krate, STATIC_MUT.into()));
                }
                code if can_fix && code != IF_LET && fixes.add(diagnostic) => {
                    self.output.fallbacks.insert(Policy::NoFixes);
                }
                code => {
                    self.output.differences.insert(Difference {
                        item,
                        origin,
                        reason: diagnostic.message.clone(),
                        changes_meaning: BEHAVIOUR_CHANGES.contains(&code),
                    });
                }
            }
        }
        for item in fixes.apply(&mut self.output.tree) {
            self.report_difference(item, None, "its fix does not apply");
        }
    }

    /// Rewrites a crate's `if let`s and tail expressions so that they keep their drop order.
    /// Edition 2024 drops their temporaries earlier, which matters if one is a lock or a borrow.
    fn preserve_drop_order(&mut self, draft: &Draft) {
        let is_own = !self.output.tree.crates[draft.krate].is_published;
        for &(_, item) in &draft.items {
            let tokens = self.output.tree.items[item].tokens.clone();
            if tokens.contains_text("else") {
                self.output.tree.items[item].tokens = self.rewrite_if_lets(item, &tokens).into();
            }
            if is_own {
                let tokens = self.output.tree.items[item].tokens.clone();
                self.output.tree.items[item].tokens = self.rewrite_tails(item, &tokens).into();
            }
        }
    }
}

/// Whether some macro is passed `_` or `const { … }`. `$x:expr` matches those only in edition 2024.
fn passes_new_expression(tree: &Tree, kept: &Kept) -> bool {
    let is_new = |tokens: &[Token], at| {
        let is_alone = matches!(tokens.text(at + 1), "" | "," | ";" | "=>" | "=");
        tokens.has_at(at, &["const", "{"]) || (tokens.text(at) == "_" && is_alone)
    };
    let mut passes = |tokens: &[Token], at| {
        let call = Call::at(tokens, at).filter(|call| !call.is_standard());
        let arguments = call.map_or(&[][..], |call| call.arguments.inner());
        (0..arguments.len()).any(|at| is_new(arguments, at))
    };
    kept.all_code(tree).any(|id| tree.items[id].tokens.anywhere(&mut passes))
}
