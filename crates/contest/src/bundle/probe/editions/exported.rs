//! The lints do not look into another crate's macro. In the bundle all macros are its own, so the
//! compiler is asked about the bundle too, as the older of the two editions.

use super::{Doubt, FRAGMENTS, IF_LET, OF_MEANING, crosses, lints};
use crate::bundle::probe::{Compiler, Question};
use crate::bundle::prune::Kept;
use crate::bundle::report::{Remark, SourceMap};
use crate::bundle::syntax::Tokens;
use crate::bundle::tree::{ItemId, SOLUTION, Tree};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2021, E2024};
use itertools::Itertools;

/// The doubts about the exported macros of the user's own libraries.
pub fn doubts(
    tree: &Tree,
    kept: &Kept,
    target: Edition,
    bundle: &SourceMap,
    compiler: &dyn Compiler,
) -> Result<Vec<Doubt>> {
    let krate = |id: ItemId| &tree.crates[tree.crate_of(id)];
    let macros = kept.all_code(tree).filter(|&id| {
        tree.items[id].is_exported_macro() && !krate(id).is_published && krate(id).edition != target
    });
    let by_edition = macros.into_group_map_by(|&id| krate(id).edition);
    let provided = kept.outside.iter();
    let provided = provided.map(|&id| (tree.crates[id].name.clone(), id));

    let mut doubts = Vec::new();
    for (written, macros) in by_edition.into_iter().sorted() {
        let question = Question {
            krate: SOLUTION,
            text: bundle.text().into(),
            edition: written.min(target),
            dependencies: provided.clone().collect(),
            lints: lints(written, target),
        };
        let remarks = compiler.check(&[question])?.into_iter().flatten();
        let remarks = remarks.collect_vec();
        let doubt = |remark: &Remark| {
            let origin = bundle.origin_at(remark.in_macro?.1);
            let holds = |id: &&ItemId| {
                let rules = &tree.items[**id].tokens;
                rules.anywhere(&mut |tokens, at| tokens[at].origin == origin)
            };
            let code = &*remark.code;
            let matters = code == IF_LET || (OF_MEANING.contains(&code) && code != FRAGMENTS);
            let id = macros.iter().filter(|_| matters).find(holds)?;
            Some((*id, origin, remark.message.clone()))
        };
        if remarks.iter().any(|remark| remark.is_error) {
            let by_words = |&id| by_words(tree, id, &|step| crosses(written, target, step));
            doubts.extend(macros.iter().flat_map(by_words));
        } else {
            doubts.extend(remarks.iter().filter_map(doubt));
        }
    }
    Ok(doubts)
}

/// For a bundle that does not compile as the older edition: the words that the lints look at.
fn by_words(tree: &Tree, id: ItemId, crosses: &dyn Fn(Edition) -> bool) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    tree.items[id].tokens.each(&mut |tokens, at| {
        let reason = match tokens.text(at) {
            "into_iter" if crosses(E2021) || crosses(E2024) => {
                "`into_iter` differs on arrays and boxed slices"
            }
            "panic" | "unreachable" | "assert" if crosses(E2021) => {
                "a panic's message is formatted differently"
            }
            "|" | "||" if crosses(E2021) => "a closure captures fields, not whole variables",
            _ => return,
        };
        doubts.push((id, tokens[at].origin, reason.into()));
    });
    doubts
}
