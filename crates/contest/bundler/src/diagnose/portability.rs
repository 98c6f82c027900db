//! Code that depends on its system. No compiler for another need be at hand, so this goes by names.

use crate::prune::Kept;
use crate::syntax::{Header, Origin, Token, Tokens, split_items};
use crate::tree::{Kind, Tree, predicate_after};

const MODULES: [&str; 3] = ["unix", "fd", "linux"];
const FUNCTIONS: &str =
    "mmap munmap madvise mprotect fork sbrk syscall sysconf getrlimit setrlimit getrusage";

/// The first `cfg` in the user's own kept code that asks which system it is on.
pub fn system_cfg(tree: &Tree, kept: &Kept) -> Option<Origin> {
    let mut is_system = |tokens: &[Token], at| {
        matches!(tokens.text(at), "unix" | "windows") || tokens.text(at).starts_with("target_")
    };
    let mut found = None;
    for id in kept.own_code(tree) {
        tree.items[id].tokens.each(&mut |tokens, at| {
            let predicate = predicate_after(tokens, at);
            if tokens.text(at) == "cfg" && predicate.anywhere(&mut is_system) {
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
            let is_module = |tokens: &[Token], at| MODULES.contains(&tokens.text(at));
            let is_path = item.has_at(at, &["os", "::"])
                && (is_module(item, at + 2) || item.inner(at + 2).anywhere(&mut { is_module }));
            let name = item.text(at);
            let is_function = is_foreign
                && (FUNCTIONS.split(' ').any(|it| it == name) || name.ends_with("_unlocked"));
            let holds_foreign = item.before(at, 1) == "extern" || item.before(at, 2) == "extern";
            item[at]
                .origin
                .filter(|_| is_path || is_function)
                .or_else(|| search(item.inner(at), holds_foreign))
        })
    })
}
