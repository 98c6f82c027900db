//! Finds the macro rules that an item's calls may expand.
//!
//! One macro often does several jobs, which it tells apart by a tag such as `@impl`. A function that
//! calls it with one tag contains nothing from the rules for the others.

use crate::syntax::{Call, Rule, Token, Tokens};
use crate::tree::{ItemId, Tree};

/// The item's tokens, and the body of each rule that it may expand, directly or through other rules.
pub fn with_reachable_rules<'a>(tree: &'a Tree, item: ItemId) -> Vec<&'a [Token]> {
    let mut code = Vec::new();
    let mut unreached = Vec::new();
    for id in tree.with_reachable_macros(item) {
        let item = &tree.items[id];
        match (&item.name, item.rules()) {
            (Some(name), Some(rules)) => {
                unreached.extend(Rule::all(rules).map(|rule| (name, rule)))
            }
            _ => code.push(&item.tokens[..]),
        }
    }
    // `code` is also the worklist: the entries from `done` on have not been scanned yet.
    let mut done = 0;
    while let Some(&next) = code.get(done) {
        let reached = unreached.extract_if(.., |(name, rule)| may_expand(next, name, *rule));
        code.extend(reached.map(|(_, rule)| rule.body()));
        done += 1;
    }
    code
}

/// Whether the code may expand this rule of the macro `name`. If the name is passed on or imported,
/// the macro may be called with any arguments.
fn may_expand(code: &[Token], name: &str, rule: Rule) -> bool {
    code.anywhere(&mut |tokens, at| {
        tokens.word(at) == Some(name)
            && Call::at(tokens, at).is_none_or(|call| rule.may_match(call.arguments.inner()))
    })
}
