//! The places that differ between their own edition and the bundle's.

use crate::compiler::{Project, Question};
use crate::emit::Program;
use crate::probe::lints::{self, FRAGMENTS, OF_MEANING, TAIL};
use crate::report::{Diagnostic, SourceMap};
use crate::rewrite::{Difference, Drops};
use crate::syntax::Tokens;
use crate::tree::{ItemId, SOLUTION};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2021, E2024};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Each place that may act differently, with the item that it is in and the edit that settles it.
pub fn changes(
    program: &Program,
    bundle: &SourceMap,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Vec<(ItemId, String, String)>> {
    let in_macros = in_exported_macros(program, bundle, project)?;
    let all = differences.iter().chain(&in_macros).filter(|it| it.changes_meaning);
    let change = |it: &Difference| {
        Some((it.item, describe(program, it, "act differently")?, suggested_fix(program, it)))
    };
    Ok(all.filter_map(change).unique().collect())
}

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
    let lines = differences.iter().filter_map(|it| describe(program, it, "not compile"));
    lines.unique().map(|line| format!("\nnote: {line}")).collect()
}

fn describe(program: &Program, difference: &Difference, effect: &str) -> Option<String> {
    let (tree, item) = (&program.tree, Some(difference.item).filter(|&id| program.kept.has(id))?);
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
    let (tree, kept, target) = (&program.tree, &program.kept, program.edition);
    let edition = |id: &ItemId| tree.edition_of(*id);
    let macros = kept
        .own_code(tree)
        .filter(|id| tree.items[*id].is_exported_macro() && edition(id) != target);
    let provided = kept.outside.iter().map(|&id| (tree.crates[id].name.clone(), id));
    let mut differences = Vec::new();
    for (written, macros) in macros.into_group_map_by(edition).into_iter().sorted() {
        let question = Question {
            krate: SOLUTION,
            text: bundle.text().into(),
            edition: written.min(target),
            dependencies: provided.clone().collect(),
            lints: lints::between(written, target),
        };
        let diagnostics = project.check(&[question])?.pop().unwrap_or_default();
        let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.is_error);
        let drops = Drops::of(tree, kept);
        let matters = |it: &&Diagnostic| match &*it.code {
            TAIL => macros
                .iter()
                .any(|&id| drops.is_observable(it, tree.crate_of(id), written < target)),
            code => OF_MEANING.contains(&code) && code != FRAGMENTS,
        };
        let linted = diagnostics
            .iter()
            .filter(matters)
            .filter_map(|it| Some((bundle.origin_at(it.in_macro?.1)?, &*it.message)));
        let linted = linted.into_group_map();
        for item in macros {
            tree.items[item].tokens.each(&mut |tokens, at| {
                let (origin, changes_meaning) = (tokens[at].origin, true);
                let reason = match has_errors {
                    true => possible_difference(tokens.text(at), written, target),
                    false => origin.and_then(|origin| linted.get(&origin)?.first().copied()),
                };
                differences.extend(reason.map(|reason| Difference {
                    item,
                    origin,
                    reason: reason.into(),
                    changes_meaning,
                }));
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
