//! One file has one edition, and its parts were written in several. These are all the rules for that.
//!
//! The compiler's migration lints name each place whose meaning differs between two editions.
//! Where one offers an exact fix, that is applied, as `cargo fix --edition` would. Any other
//! place gets a warning.

mod if_let;
mod keyword;

pub use keyword::Respelling;

use super::Draft;
use crate::bundle::prune::Kept;
use crate::bundle::report::Remark;
use crate::bundle::syntax::{
    Origin, Spacing, Token, Tokens, is_standard_macro, lex, macro_call_at,
};
use crate::bundle::tree::{CrateId, ItemId, Kind, SOLUTION, Tree};
use crate::files::shown;
use cargo_metadata::Edition::{self, E2018, E2021, E2024};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Its fix is valid in every edition, so libraries always get it, and their bundles suit 2024 too.
const PATTERNS: &str = "rust_2024_incompatible_pat";
const FRAGMENTS: &str = "edition_2024_expr_fragment_specifier";
const IF_LET: &str = "if_let_rescope";
const TAIL: &str = "tail_expr_drop_order";
const STATIC_MUT: &str = "static_mut_refs";

/// The lints about code that compiles in both editions, and may do something else in each. What
/// the others find is an error in the bundle, if it matters at all.
const OF_MEANING: [&str; 11] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "never_type_fallback_flowing_into_unsafe",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
    FRAGMENTS,
    TAIL,
];

fn crosses(written: Edition, target: Edition, step: Edition) -> bool {
    written.min(target) < step && step <= written.max(target)
}

/// The lints for a crate that was written in one edition and goes into a bundle of another.
pub fn lints(written: Edition, target: Edition) -> Vec<&'static str> {
    let groups = [
        (E2018, "rust_2018_compatibility"),
        (E2021, "rust_2021_compatibility"),
        (E2024, "rust_2024_compatibility"),
    ];
    let crossed = groups
        .into_iter()
        .filter(|group| crosses(written, target, group.0));
    crossed
        .map(|group| group.1)
        .chain((written < E2024).then_some(PATTERNS))
        .collect()
}

#[derive(Default)]
pub struct Migration {
    target: Edition,
    /// Whether some macro is given `_` or `const`, which only `$x:expr` of edition 2024 takes.
    passes_new_expression: bool,
    has_guards: bool,
    /// The places that may mean something else in the bundle, by item.
    doubts: BTreeSet<(ItemId, Option<Origin>, String)>,
    /// The lints that the bundle must be told to allow in each crate.
    pub allowed: BTreeSet<(CrateId, String)>,
}

impl Migration {
    pub fn new(tree: &Tree, kept: &Kept, target: Edition) -> Migration {
        let is_new = |tokens: &[Token], at| {
            tokens.has_at(at, &["const", "{"])
                || (tokens.text(at) == "_"
                    && matches!(tokens.text(at + 1), "" | "," | ";" | "=>" | "="))
        };
        let passes_new_expression = calls(tree, kept)
            .any(|arguments| (0..arguments.inner().len()).any(|at| is_new(arguments.inner(), at)));
        let own = kept
            .crates(tree)
            .filter(|&krate| !tree.crates[krate].is_published);
        let mut own = own.flat_map(|krate| kept.code(tree, krate));
        Migration {
            target,
            has_guards: own.any(|id| if_let::has_guards(&tree.items[id].tokens)),
            passes_new_expression,
            ..Migration::default()
        }
    }

    pub(super) fn apply(&mut self, tree: &mut Tree, draft: &Draft, remarks: &[Remark]) {
        let written = tree.crates[draft.krate].edition;
        let (mut edits, mut if_lets) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for remark in remarks {
            let Some((place, (_, id))) = remark
                .place
                .and_then(|at| Some((at, draft.item_at(at.byte)?)))
            else {
                continue;
            };
            let origin = draft.printed.origin(place.line, place.column);
            let is_of_meaning = OF_MEANING.contains(&&*remark.code);
            let mut doubt = |id| {
                self.doubts
                    .extend(is_of_meaning.then(|| (id, origin, remark.message.clone())))
            };
            let fixed = remark
                .edits
                .first()
                .and_then(|edit| draft.item_at(edit.0.start));
            match (&*remark.code, fixed) {
                // Our own marks, what only warns in 2024, and what `Respelling` deals with.
                ("deprecated" | "E0133" | "keyword_idents_2024", _) => {}
                (FRAGMENTS, _) if !self.passes_new_expression => {}
                (PATTERNS, _) if draft.krate == SOLUTION && self.target < E2024 => {}
                // In generic code it fires for any type at all, and the user could not mend it.
                (TAIL, _) if tree.crates[draft.krate].is_published => {}
                (STATIC_MUT, _) => _ = self.allowed.insert((draft.krate, STATIC_MUT.into())),
                (IF_LET, _) => if_lets.extend(origin),

                (_, Some((range, id))) if written <= self.target => {
                    let known = edits.entry((*id, range.start, range.end)).or_default();
                    let overlaps = |a: &Range<usize>| {
                        known
                            .iter()
                            .any(|(b, _): &(Range<usize>, _)| a.start < b.end && b.start < a.end)
                    };
                    let new = remark
                        .edits
                        .iter()
                        .filter(|edit| !known.contains(edit))
                        .cloned()
                        .collect_vec();
                    let fits = new.iter().all(|(at, _)| {
                        range.start <= at.start && at.end <= range.end && !overlaps(at)
                    });
                    if fits { known.extend(new) } else { doubt(*id) }
                }
                _ => doubt(*id),
            }
        }
        for ((id, start, end), edits) in edits {
            match edited(draft, start..end, edits) {
                Some(tokens) => tree.items[id].tokens = tokens.into(),
                None => {
                    _ = self
                        .doubts
                        .insert((id, None, "its fix does not apply".into()))
                }
            }
        }
        if crosses(written, self.target, E2024) {
            let rewriter = if_let::Rewriter {
                drops_early: written > self.target,
                flagged: &if_lets,
                any_call_may_guard: self.has_guards && !tree.crates[draft.krate].is_published,
            };
            for &(_, id) in &draft.items {
                tree.items[id].tokens = rewriter.apply(&tree.items[id].tokens).into();
            }
        }
    }

    /// One line for each place in kept code that may mean something else in the bundle.
    pub fn warnings(&self, tree: &Tree, kept: &Kept) -> Vec<String> {
        let macros = kept.all_code(tree);
        let doubts = self
            .doubts
            .iter()
            .filter(|doubt| kept.has(doubt.0))
            .cloned();
        let warning = |(id, origin, reason): (ItemId, Option<Origin>, String)| {
            let krate = &tree.crates[tree.crate_of(id)];
            let origin =
                origin.or_else(|| tree.items[id].tokens.iter().find_map(|token| token.origin))?;
            Some(format!(
                "{}:{}: this is written in edition {} and bundled as edition {}, so it may act differently: {reason}",
                shown(&tree.files[origin.file]),
                origin.line,
                krate.edition.as_str(),
                self.target.as_str(),
            ))
        };
        doubts
            .chain(macros.flat_map(|id| self.doubts_in_macro(tree, id)))
            .filter_map(warning)
            .unique()
            .collect()
    }

    /// The lints do not look into another crate's macro, so in the user's own this looks for the
    /// words that they would.
    fn doubts_in_macro(&self, tree: &Tree, id: ItemId) -> Vec<(ItemId, Option<Origin>, String)> {
        let (item, krate, mut doubts) =
            (&tree.items[id], &tree.crates[tree.crate_of(id)], Vec::new());
        if krate.is_published || !matches!(item.kind, Kind::Macro { exported: true, .. }) {
            return doubts;
        }
        let crosses = |step| crosses(krate.edition, self.target, step);
        item.tokens.each(&mut |tokens, at| {
            let reason = match tokens.text(at) {
                "into_iter" if crosses(E2021) || crosses(E2024) => {
                    "`into_iter` differs on arrays and boxed slices"
                }
                "panic" | "unreachable" if crosses(E2021) && tokens.inner(at + 2).len() == 1 => {
                    "a panic's message is formatted differently"
                }
                _ => return,
            };
            doubts.push((id, tokens[at].origin, reason.into()));
        });
        doubts
    }
}

/// The arguments of every call of a macro that is not the standard library's.
fn calls(tree: &Tree, kept: &Kept) -> impl Iterator<Item = Token> {
    let mut calls = Vec::new();
    for id in kept.all_code(tree) {
        tree.items[id].tokens.each(&mut |tokens, at| {
            calls.extend(
                macro_call_at(tokens, at)
                    .filter(|_| !is_standard_macro(tokens.text(at)))
                    .cloned(),
            );
        });
    }
    calls.into_iter()
}

/// An item after the compiler's fixes, which are text. No line moves.
fn edited(
    draft: &Draft,
    item: Range<usize>,
    mut edits: Vec<(Range<usize>, String)>,
) -> Option<Vec<Token>> {
    let whole = &draft.printed.text;
    // From the start of its line, so that lines and columns stay what they were.
    let line_start = whole[..item.start].rfind('\n').map_or(0, |at| at + 1);
    let (mut text, mut done) = (String::new(), line_start);
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    for (range, new) in edits {
        // With a bare `{}`, a panic whose message was a `&str` would carry a `String`.
        let new = if new == "\"{}\", " { "\"{0}\", " } else { &new };
        let new = new
            .split('\n')
            .filter(|line| !line.trim_start().starts_with("//"))
            .join(" ");
        let breaks = "\n".repeat(whole[range.clone()].matches('\n').count());
        text.extend([whole.get(done..range.start)?, &new, &breaks]);
        done = range.end;
    }
    text += &whole[done..item.end];
    let lines_before = whole[..line_start].matches('\n').count() as u32;
    let locate = |line, column| draft.printed.origin(lines_before + line, column);
    match draft.krate == SOLUTION {
        true => lex(&text, Spacing::Verbatim, &locate).ok(),
        false => lex(&format!("\n{text}"), Spacing::Tidy, &|line, column| {
            locate(line - 1, column)
        })
        .ok(),
    }
}
