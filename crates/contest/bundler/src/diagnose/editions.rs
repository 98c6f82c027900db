//! Writes the messages for code that differs between its own edition and the bundle's. The
//! `rewrite` stage finds most such places, as `Difference`s. Those inside exported macros are found
//! here.

use super::BehaviourChange;
use crate::compiler::{CheckRequest, Project};
use crate::emit::Program;
use crate::probe::lints::{self, BEHAVIOUR_CHANGES, FRAGMENTS, TAIL};
use crate::report::{Diagnostic, SourceMap};
use crate::rewrite::{Difference, Drops};
use crate::syntax::Tokens;
use crate::tree::{ItemId, SOLUTION};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2021, E2024};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Each place in kept code that may behave differently in the bundle's edition.
pub fn changes(
    program: &Program,
    bundle: &SourceMap,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Vec<BehaviourChange>> {
    let in_macros = in_exported_macros(program, bundle, project)?;
    let all = differences.iter().chain(&in_macros).filter(|it| it.changes_meaning);
    let change = |difference: &Difference| {
        Some(BehaviourChange {
            item: difference.item,
            message: describe(program, difference, "act differently")?,
            fix: suggested_fix(program, difference),
        })
    };
    Ok(all.filter_map(change).unique().collect())
}

/// Advice on how to remove a difference, which is chosen by a keyword in its reason.
fn suggested_fix(program: &Program, difference: &Difference) -> String {
    let edits = [
        ("closure", "start the closure with `let _ = &variable;`"),
        ("drop order", "bind the expression with a `let` of its own"),
        ("last expression", "bind the expression with a `let` of its own"),
        ("`gen`", "rename `gen`"),
        ("`if let`", "write it as a `match`, or bind its value with a `let` first"),
        ("into_iter", "write `iter()` or `IntoIterator::into_iter(…)`"),
        ("panic", "give the message as `\"{}\", message`"),
    ];
    let edit = edits.iter().find(|(word, _)| difference.reason.contains(word));
    let package = &program.tree.crates[program.tree.crate_of(difference.item)].package.name;
    let edit = edit.map(|(_, edit)| format!("{edit}, or ")).unwrap_or_default();
    format!("{edit}set `edition = \"{}\"` for {package}", program.edition.as_str())
}

/// Lines to follow the errors of a bundle that does not compile.
pub fn explain_editions(program: &Program, differences: &BTreeSet<Difference>) -> String {
    let lines =
        differences.iter().filter_map(|difference| describe(program, difference, "not compile"));
    lines.unique().map(|line| format!("\nnote: {line}")).collect()
}

/// The message for a difference, or `None` if its item is not in the bundle. `effect` completes the
/// phrase "so it may".
fn describe(program: &Program, difference: &Difference, effect: &str) -> Option<String> {
    let tree = &program.tree;
    let item = difference.item;
    if !program.kept.has(item) {
        return None;
    }
    let start = || tree.items[item].tokens.iter().find_map(|token| token.origin);
    Some(format!(
        "{}: this is written in edition {} and bundled as edition {}, so it may {effect}: {}",
        tree.place(difference.origin.or_else(start)?),
        tree.edition_of(item).as_str(),
        program.edition.as_str(),
        difference.reason,
    ))
}

/// The differences inside exported macros. The migration lints skip macros from other crates, but
/// in the bundle every macro belongs to the one crate. So the bundle itself is checked, as the
/// older of the two editions.
fn in_exported_macros(
    program: &Program,
    bundle: &SourceMap,
    project: &Project,
) -> Result<Vec<Difference>> {
    let Program { tree, kept, .. } = program;
    let target = program.edition;
    let edition = |id: &ItemId| tree.edition_of(*id);
    let macros = kept
        .own_code(tree)
        .filter(|id| tree.items[*id].is_exported_macro() && edition(id) != target);
    let provided = kept.outside.iter().map(|&id| (tree.crates[id].name.clone(), id));
    let mut differences = Vec::new();
    for (written, macros) in macros.into_group_map_by(edition).into_iter().sorted() {
        let question = CheckRequest {
            krate: SOLUTION,
            text: bundle.text().into(),
            edition: written.min(target),
            dependencies: provided.clone().collect(),
            lints: lints::between(written, target),
        };
        let diagnostics = project.check(&[question])?.pop().unwrap_or_default();
        let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.is_error);
        let drops = Drops::of(tree, kept);
        let matters = |lint: &&Diagnostic| match &*lint.code {
            TAIL => macros
                .iter()
                .any(|&id| drops.is_observable(lint, tree.crate_of(id), written < target)),
            code => BEHAVIOUR_CHANGES.contains(&code) && code != FRAGMENTS,
        };
        // The lints' messages, by the place in a macro's rules that they point at.
        let messages_at = diagnostics
            .iter()
            .filter(matters)
            .filter_map(|lint| {
                let (_, place) = lint.in_macro?;
                Some((bundle.origin_at(place)?, &*lint.message))
            })
            .into_group_map();
        for item in macros {
            tree.items[item].tokens.visit_all(&mut |tokens, at| {
                let origin = tokens[at].origin;
                let reason = if has_errors {
                    possible_difference(tokens.text(at), written, target)
                } else {
                    origin.and_then(|origin| messages_at.get(&origin)?.first().copied())
                };
                if let Some(reason) = reason {
                    let reason = reason.into();
                    differences.push(Difference { item, origin, reason, changes_meaning: true });
                }
            });
        }
    }
    Ok(differences)
}

/// Why this word may mean something else in the two editions. This stands in for the lints when the
/// bundle does not compile as the older edition.
fn possible_difference(word: &str, written: Edition, target: Edition) -> Option<&'static str> {
    let crosses = |step| lints::crosses(written, target, step);
    Some(match word {
        "into_iter" if crosses(E2021) || crosses(E2024) => {
            "`into_iter` differs on arrays and boxed slices"
        }
        "panic" | "unreachable" | "assert" if crosses(E2021) => {
            "a panic's message is formatted differently"
        }
        "|" | "||" if crosses(E2021) => "a closure captures fields, not whole variables",
        _ => return None,
    })
}
