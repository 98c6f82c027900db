//! The solution's imports from crates that cannot be inlined. Such a crate is not read, so there is
//! nothing to point an import at. One that the compiler finds unused is left out instead.

use crate::probe::{Draft, lints};
use crate::prune::Kept;
use crate::report::Diagnostic;
use crate::syntax::{Token, Tokens, split_items};
use crate::tree::{SOLUTION, Tree};
use itertools::Itertools;

/// The compiler's warnings of unused imports, in each declaration that names such a crate.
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
    let is_such = |diagnostic: &&Diagnostic| {
        let origin = diagnostic.place.and_then(|place| draft.origin(place));
        tree.items[tree.solution()].tokens.anywhere(&mut |tokens, at| {
            let is_declaration =
                tokens.text(at) == "use" || tokens.has_at(at, &["extern", "crate"]);
            let declaration = is_declaration
                .then(|| split_items(&tokens[at..]).next())
                .flatten()
                .unwrap_or_default();
            let is_it = &mut |tokens: &[Token], at: usize| tokens[at].origin == origin;
            declaration.anywhere(is_it) && names.iter().any(|name| declaration.says(name))
        })
    };
    diagnostics.iter().filter(|it| lints::UNUSED.contains(&&*it.code)).filter(is_such).collect()
}
