//! Messages about Cargo's features. A bundle has none: each `cfg(feature = …)` is evaluated when
//! its crate is loaded.

use crate::prune::Kept;
use crate::syntax::{Call, Origin, Token, Tokens, predicate_at};
use crate::target::Target;
use crate::tree::{CrateKind, ItemId, Tree, is_built_by_macro};
use itertools::Itertools;

/// A phrase for each feature that is on in the user's own crates. The user is told, since a feature
/// such as `local` may not be meant for the judge.
pub fn features_on(tree: &Tree, kept: &Kept) -> Vec<String> {
    let own = kept.crates(tree).map(|id| &tree.crates[id]).filter(|krate| !krate.is_published);
    let features =
        own.flat_map(|krate| krate.features.iter().map(|name| (name, &krate.package.name)));
    let features = features.filter(|(name, _)| *name != "default").unique();
    features.map(|(name, package)| format!("with the feature `{name}` of {package}")).collect()
}

/// A warning for each feature that a bundled crate requests of a crate installed on the judge, if
/// the judge's copy has it off.
pub fn off_on_the_judge(tree: &Tree, kept: &Kept, judge: &Target) -> Vec<String> {
    let users = tree.crates.values().filter(|krate| krate.kind == CrateKind::Inlined);
    let requests = users.flat_map(|user| &user.package.dependencies).collect_vec();
    let mut missing = Vec::new();
    for package in kept.outside.iter().map(|&krate| &tree.crates[krate].package) {
        let requests = requests.iter().filter(|request| request.name == *package.name);
        let features = requests.flat_map(|request| &request.features).unique();
        for feature in features.filter(|feature| !judge.enables(package, feature)) {
            missing.push(format!("{judge} has {} without its feature `{feature}`", package.name));
        }
    }
    missing
}

/// The macro calls that are given the name of an enabled feature, if some macro builds a `cfg` from
/// its arguments, as in `cfg!(feature = $name)`. Such a `cfg` cannot be evaluated when the crate
/// is loaded.
pub fn features_passed_to_macros(tree: &Tree, kept: &Kept) -> Vec<(ItemId, Origin)> {
    let mut builds_a_cfg =
        |tokens: &[Token], at| predicate_at(tokens, at).is_some_and(is_built_by_macro);
    let code = || kept.all_code(tree).map(|id| (id, &tree.items[id].tokens));
    if !code().any(|(_, tokens)| tokens.anywhere(&mut builds_a_cfg)) {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for (id, tokens) in code() {
        let features = &tree.crates[tree.crate_of(id)].features;
        let mut is_enabled_feature = |tokens: &[Token], at: usize| {
            tokens[at].string().is_some_and(|name| features.contains(&name))
        };
        tokens.visit_all(&mut |tokens, at| {
            if let Some(call) = Call::at(tokens, at)
                && !call.is_standard()
                && call.arguments.inner().anywhere(&mut is_enabled_feature)
                && let Some(origin) = tokens[at].origin
            {
                calls.push((id, origin));
            }
        });
    }
    calls
}
