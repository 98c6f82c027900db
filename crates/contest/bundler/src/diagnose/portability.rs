//! Code that depends on its system. No compiler for another need be at hand, so this goes by names.

use crate::prune::Kept;
use crate::syntax::{
    Header, Origin, Token, Tokens, is_foreign_body, next_segment, predicate_at, split_items,
};
use crate::tree::{Kind, Tree, is_of_a_system};

const MODULES: [&str; 3] = ["unix", "fd", "linux"];
const FUNCTIONS: &str =
    "mmap munmap madvise mprotect fork sbrk syscall sysconf getrlimit setrlimit getrusage";

/// The first `cfg` in the user's own kept code that asks which system it is on.
pub fn system_cfg(tree: &Tree, kept: &Kept) -> Option<Origin> {
    let mut found = None;
    for id in kept.own_code(tree) {
        tree.items[id].tokens.each(&mut |tokens, at| {
            if tokens.text(at) == "cfg" && predicate_at(tokens, at).is_some_and(is_of_a_system) {
                found = found.or(tokens[at].origin);
            }
        });
    }
    found
}

/// The first place in kept code that names Unix's own parts, under no `cfg`.
pub fn unix_only(tree: &Tree, kept: &Kept) -> Option<Origin> {
    let mut items = tree.items.iter().filter(|(id, item)| kept.has(*id) && !item.is_conditional);
    items.find_map(|(_, item)| match &item.kind {
        Kind::Import(leaf) => {
            let is_unix =
                leaf.path.windows(2).any(|pair| &*pair[0] == "os" && MODULES.contains(&&*pair[1]));
            item.tokens.last()?.origin.filter(|_| is_unix)
        }
        _ => search(&item.tokens, false),
    })
}

fn search(tokens: &[Token], is_foreign: bool) -> Option<Origin> {
    let mut unconditional = split_items(tokens).filter(|item| !Header::of(item).has("cfg"));
    unconditional.find_map(|item| {
        (0..item.len()).find_map(|at| {
            let is_module = |next: &Token| MODULES.iter().any(|name| [next.clone()].says(name));
            let is_path = item.text(at) == "os" && next_segment(item, at).is_some_and(is_module);
            let name = item.text(at);
            let is_function = is_foreign
                && (FUNCTIONS.split(' ').any(|it| it == name) || name.ends_with("_unlocked"));

            item[at]
                .origin
                .filter(|_| is_path || is_function)
                .or_else(|| search(item.inner(at), is_foreign_body(item, at)))
        })
    })
}
