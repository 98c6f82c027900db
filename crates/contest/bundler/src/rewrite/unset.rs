//! A `OnceLock` of which the code only asks whether it is set is never set, so it needs no type for
//! its value. That is how grid-utils asks proconio whether `input!` has run.

use crate::prune::{Kept, Uses};
use crate::syntax::{Header, Token, Tokens, made};
use crate::tree::{ItemId, Kind, SOLUTION, Tree};

/// Says whether there was one. If so, less may have to be kept.
pub fn empty_unset_statics(tree: &mut Tree, kept: &Kept, uses: &mut Uses) -> bool {
    let is_unset = |&id: &ItemId| {
        let (item, name) = (&tree.items[id], tree.items[id].name.as_deref().unwrap_or_default());
        let mut may_set = |tokens: &[Token], at| {
            tokens.text(at) == name && !tokens.has_at(at + 1, &[".", "get", "(", ".", "is_none"])
        };
        let mut others = kept.all_code(tree).filter(|&other| other != id);
        matches!(item.kind, Kind::Value)
            && tree.crate_of(id) != SOLUTION
            && item.header().keyword() == "static"
            && item.header().after_name().has_at(0, &[":", "OnceLock", "<"])
            && !is_renamed(tree, name)
            && !others.any(|other| tree.items[other].tokens.anywhere(&mut may_set))
    };
    let unset: Vec<_> = kept.all_code(tree).filter(is_unset).collect();
    for &id in &unset {
        let tokens = tree.items[id].tokens.clone();
        let head = &tokens[..tokens.len() - Header::of(&tokens).after_name().len()];
        tree.items[id].tokens = made("@: OnceLock<()> = OnceLock::new();", &[head]).into();
        uses.remove(&id);
    }
    !unset.is_empty()
}

fn is_renamed(tree: &Tree, name: &str) -> bool {
    tree.items.values().any(|item| {
        matches!(&item.kind, Kind::Import(leaf) if leaf.alias.is_some() && leaf.path.iter().any(|it| **it == *name))
    })
}
