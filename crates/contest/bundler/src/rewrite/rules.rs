//! Drops the rules of an exported macro that no call matched, which changes no call's meaning.
//!
//! The compiler does not list the rules that matched, but two kinds of rule can be ruled out:
//!
//! - If a rule always calls another of its crate's macros, each expansion of the rule shows as a use
//!   of that macro. If there is no such use, the rule never matched.
//! - If a rule always calls `compile_error!`, it never matched in a program that compiles.

use crate::prune::Kept;
use crate::syntax::{Call, Definition, Origin, Rule, Token, Tokens};
use crate::tree::{ItemId, Tree};
use std::collections::HashSet;

/// Drops the unmatched rules. `expanded` holds the place of each macro call that the compiler
/// expanded.
pub fn without_unmatched_rules<'a>(
    mut tree: Tree<'a>,
    kept: &Kept,
    expanded: &HashSet<Origin>,
) -> Tree<'a> {
    let is_exported = |id: ItemId| tree.items[id].is_exported_macro();
    let macros = kept.all_code(&tree);
    // Gives a macro's new tokens. A macro that would have no rule left is not changed.
    let shorten = |id: ItemId| {
        let names = &tree.root(tree.crate_of(id)).names;
        let is_own = |name: &str| {
            let mut bindings = names.get(name).into_iter().flatten();
            bindings.any(|binding| is_exported(binding.item))
        };
        let is_needed = |rule: &Rule| {
            unconditional_call(rule.body(), &is_own).is_none_or(|call| expanded.contains(&call))
        };
        let (body, head) = tree.items[id].tokens.split_last()?;
        let rules: Vec<_> = Rule::all(body.inner())
            .filter(is_needed)
            .flat_map(|rule| rule.tokens)
            .cloned()
            .collect();
        (!rules.is_empty()).then(|| (id, [head, &[body.around(rules)]].concat()))
    };
    // A macro keeps all its rules if it is called under a `cfg` that the compiler may have skipped.
    let seen = macros.filter(|&id| is_exported(id) && !kept.conditional_macros.contains(&id));
    for (id, tokens) in seen.filter_map(shorten).collect::<Vec<_>>() {
        tree.items[id].tokens = tokens.into();
    }
    tree
}

/// The place of a `$crate::name!(…)` or a `compile_error!(…)` in a rule's body that is expanded
/// whenever the rule is. `is_own` says whether a name is that of an exported macro of the rule's
/// crate.
fn unconditional_call(tokens: &[Token], is_own: &dyn Fn(&str) -> bool) -> Option<Origin> {
    // An attribute could switch off what follows it.
    let mut places = (0..tokens.len())
        .take_while(|&at| tokens.text(at) != "#" || tokens.inner(at + 1).text(0) == "allow");
    places.find_map(|at| {
        let previous = tokens.before(at, 1);
        let is_own_call =
            Call::from_dollar_crate_at(tokens, at).is_some_and(|call| is_own(call.name));
        if is_own_call || (tokens.has_at(at, &["compile_error", "!"]) && previous != "$") {
            return tokens[at].origin;
        }
        // A repetition may repeat zero times, a macro may ignore its arguments, and a nested macro
        // may never be called.
        if matches!(previous, "$" | "!") || Definition::has_body_at(tokens, at) {
            return None;
        }
        unconditional_call(tokens.inner(at), is_own)
    })
}
