//! Drops the rules of an exported macro that no call matched, which changes no call's meaning.
//!
//! The compiler does not list the rules that it took. But if a rule always calls another of its
//! crate's macros, each expansion of the rule shows as a use of that macro. And no program
//! that compiles has expanded `compile_error!`.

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
    let shorten = |id: ItemId| {
        let names = &tree.root(tree.crate_of(id)).names;
        let is_own = |name: &str| {
            names.get(name).is_some_and(|all| all.iter().any(|it| is_exported(it.item)))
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
    let seen = macros.filter(|&id| is_exported(id) && !kept.conditional_macros.contains(&id));
    for (id, tokens) in seen.filter_map(shorten).collect::<Vec<_>>() {
        tree.items[id].tokens = tokens.into();
    }
    tree
}

/// The place of a `$crate::name!(…)` or a `compile_error!(…)` in a rule's body that is expanded
/// whenever the rule is.
fn unconditional_call(tokens: &[Token], is_own: &dyn Fn(&str) -> bool) -> Option<Origin> {
    // An attribute could switch off what follows it.
    let mut places = (0..tokens.len())
        .take_while(|&at| tokens.text(at) != "#" || tokens.inner(at + 1).text(0) == "allow");
    places.find_map(|at| match tokens.before(at, 1) {
        _ if Call::from_dollar_crate_at(tokens, at).is_some_and(|call| is_own(call.name)) => {
            tokens[at].origin
        }
        _ if tokens.has_at(at, &["compile_error", "!"]) && tokens.before(at, 1) != "$" => {
            tokens[at].origin
        }
        // A repetition may have no rounds, and a macro may ignore its arguments.
        "$" | "!" => None,
        _ if Definition::has_body_at(tokens, at) => None,
        _ => unconditional_call(tokens.inner(at), is_own),
    })
}
