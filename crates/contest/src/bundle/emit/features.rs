//! Finds the features that a bundle loses. Each `cfg` that names one is settled as it is read, but
//! one that a macro puts together from its arguments cannot be.

use crate::bundle::prune::Kept;
use crate::bundle::syntax::{Origin, Token, Tokens, is_standard_macro, macro_call_at};
use crate::bundle::tree::Tree;

/// The macro calls that are given the name of a feature that is on, if some macro makes a `cfg`.
pub fn unseen_features(tree: &Tree, kept: &Kept) -> Vec<Origin> {
    let mut makes_a_cfg = |tokens: &[Token], at| {
        let predicate = tokens.inner(at + 1 + usize::from(tokens.text(at + 1) == "!"));
        matches!(tokens.text(at), "cfg" | "cfg_attr")
            && predicate.anywhere(&mut |tokens, at| tokens.text(at) == "$")
    };
    let code = || kept.all_code(tree).map(|id| (id, &tree.items[id].tokens));
    let mut calls = Vec::new();
    if code().any(|(_, tokens)| tokens.anywhere(&mut makes_a_cfg)) {
        for (id, tokens) in code() {
            let features = &tree.crates[tree.crate_of(id)].features;
            let mut is_on = |tokens: &[Token], at: usize| {
                tokens[at]
                    .string()
                    .is_some_and(|name| features.contains(&name))
            };
            tokens.each(&mut |tokens, at| {
                if let Some(arguments) = macro_call_at(tokens, at)
                    && !is_standard_macro(tokens.text(at))
                    && arguments.inner().anywhere(&mut is_on)
                {
                    calls.extend(tokens[at].origin);
                }
            });
        }
    }
    calls
}
