//! Finds code that works only on some systems. There may be no compiler for the judge's system
//! here, so this goes by names.

use crate::prune::Kept;
use crate::syntax::{
    Header, Origin, Token, Tokens, is_foreign_body, next_segment, predicate_at, split_items,
};
use crate::tree::{Kind, Tree, tests_platform};

/// The Unix-only modules of `std::os`.
const MODULES: [&str; 3] = ["unix", "fd", "linux"];
/// C functions that Windows lacks.
const FUNCTIONS: &str =
    "mmap munmap madvise mprotect fork sbrk syscall sysconf getrlimit setrlimit getrusage";

/// The first `cfg` in the user's own kept code that tests which system it runs on.
pub fn system_cfg(tree: &Tree, kept: &Kept) -> Option<Origin> {
    let mut found = None;
    for id in kept.own_code(tree) {
        tree.items[id].tokens.visit_all(&mut |tokens, at| {
            if tokens.text(at) == "cfg" && predicate_at(tokens, at).is_some_and(tests_platform) {
                found = found.or(tokens[at].origin);
            }
        });
    }
    found
}

/// The first place in kept code that uses a Unix-only API without a `cfg`, and the first that names
/// a path such as `/dev/stdin`. Each comes with the start of a warning.
pub fn unix_only(tree: &Tree, kept: &Kept) -> Vec<(Origin, String)> {
    let items = || tree.items.iter().filter(|(id, item)| kept.has(*id) && !item.is_conditional);
    let code = items().find_map(|(_, item)| match &item.kind {
        Kind::Import(leaf) => {
            let is_unix =
                leaf.path.windows(2).any(|pair| &*pair[0] == "os" && MODULES.contains(&&*pair[1]));
            if is_unix { item.tokens.last()?.origin } else { None }
        }
        _ => search(&item.tokens, false, &is_unix_code)?.origin,
    });
    let is_device = |item: &[Token], at: usize, _| {
        ["\"/dev/", "\"/proc/"]
            .iter()
            .any(|start| item.text(at).trim_start_matches(['r', '#']).starts_with(start))
    };
    let device = items().find_map(|(_, item)| search(&item.tokens, false, &is_device));
    let device = device.and_then(|token| Some((token.origin?, format!("{} exists", token.text))));
    code.map(|origin| (origin, "this builds".into())).into_iter().chain(device).collect()
}

/// Whether the token at `at` starts a path such as `os::unix`, or names a Unix-only C function.
/// `is_foreign` is whether the token is in an `extern` block.
fn is_unix_code(item: &[Token], at: usize, is_foreign: bool) -> bool {
    let is_module = |next: &Token| MODULES.iter().any(|name| [next.clone()].contains_text(name));
    let name = item.text(at);
    (name == "os" && next_segment(item, at).is_some_and(is_module))
        || (is_foreign
            && (FUNCTIONS.split(' ').any(|function| function == name)
                || name.ends_with("_unlocked")))
}

/// The first token outside any `cfg` that passes the test. The test is given the token's place, and
/// whether it is in an `extern` block.
fn search<'a>(
    tokens: &'a [Token],
    is_foreign: bool,
    test: &impl Fn(&[Token], usize, bool) -> bool,
) -> Option<&'a Token> {
    let mut unconditional = split_items(tokens).filter(|item| !Header::of(item).has("cfg"));
    unconditional.find_map(|item| {
        (0..item.len()).find_map(|at| {
            if test(item, at, is_foreign) {
                return Some(&item[at]);
            }
            search(item.inner(at), is_foreign_body(item, at), test)
        })
    })
}
