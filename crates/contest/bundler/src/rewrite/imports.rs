//! Finds the solution's unused imports from *obstacles*, which are crates that are too large to
//! inline or that need a C library. An obstacle is never read, so the bundle has nothing to point
//! such an import at. If the compiler finds the import unused, its fix removes it.

use crate::probe::{Draft, lints};
use crate::prune::Kept;
use crate::report::Diagnostic;
use crate::syntax::{Token, Tokens, split_items};
use crate::tree::{SOLUTION, Tree};
use itertools::Itertools;

/// The compiler's warnings of unused imports that are in a declaration which names an obstacle.
pub fn unused_obstacle_imports<'a>(
    tree: &Tree,
    kept: &Kept,
    draft: &Draft,
    diagnostics: &'a [Diagnostic],
) -> Vec<&'a Diagnostic> {
    let dependencies = tree.crates[SOLUTION].dependencies.iter();
    let names = dependencies
        .filter(|(_, id)| kept.obstacles(tree).contains(*id))
        .map(|(name, _)| name)
        .collect_vec();
    let is_about_obstacle = |diagnostic: &&Diagnostic| {
        let origin = diagnostic.place.and_then(|place| draft.origin(place));
        tree.items[tree.solution()].tokens.anywhere(&mut |tokens, at| {
            if tokens.text(at) != "use" && !tokens.has_at(at, &["extern", "crate"]) {
                return false;
            }
            let declaration = split_items(&tokens[at..]).next().unwrap_or_default();
            let has_origin = &mut |tokens: &[Token], at: usize| tokens[at].origin == origin;
            declaration.anywhere(has_origin)
                && names.iter().any(|name| declaration.contains_text(name))
        })
    };
    let unused = diagnostics.iter().filter(|diagnostic| lints::UNUSED.contains(&&*diagnostic.code));
    unused.filter(is_about_obstacle).collect()
}
