//! The stages in order: from a graph of crates to a bundle that has compiled.

use super::diagnose::{self, blame_obstacles, explain_editions, refuse_obstacles};
use super::edge::{Compiled, Project};
use super::emit::{Program, Source, emit};
use super::fit::{Fitted, fit};
use super::load::{Sources, load};
use super::probe::probe;
use super::prune::{Kept, Trimming};
use super::report::Diagnostic;
use super::rewrite::{Difference, Policy, rewrite, without_unmatched_rules};
use super::tree::{CrateKind, Graph, Options, SOLUTION, Tree};
use super::{Bundle, Purpose};
use crate::status::CompileError;
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::BTreeSet, thread};

/// Why a bundle does not fit its judge. Another edition would not change that.
pub struct TooLarge(pub String);

pub fn bundle(
    project: &Project,
    edition: Edition,
    purpose: Purpose,
) -> Result<Result<Bundle, TooLarge>> {
    let options = Options::of_judge(project.site.cfgs());
    let (tree, named) = read(&project.crates, options, project)?;
    let blame = |error| blame_obstacles(error, &tree, &named);
    let findings = probe(&tree, &named, edition, project).map_err(blame)?;

    let (mut policy, mut errors) = (Some(Policy::Certain), String::new());
    while let Some(current) = policy {
        let rewritten = rewrite(&tree, &named, &findings, edition, current);
        let kept = Kept::by_use(&rewritten.tree, &findings.uses, &Trimming::default());
        refuse_obstacles(&rewritten.tree, &kept)?;
        let tree = without_unmatched_rules(rewritten.tree, &kept, &findings.expanded);
        let allowed = rewritten.allowed;
        let program = Program { tree, kept, edition, allowed };

        let fitted = fit(program, &findings.uses, purpose, project)?;
        if let (Purpose::Submitting(_), Some(reason)) = (purpose, &fitted.too_large) {
            return Ok(Err(TooLarge(reason.clone())));
        }
        match compile(fitted, &rewritten.differences, project)? {
            Ok(bundle) => return Ok(Ok(bundle)),
            // Without the compiler's fixes there are only more errors to read.
            Err(_) if current == Policy::NoFixes => {}
            Err(CompileError(text)) => errors = text,
        }
        policy = rewritten.fallbacks.into_iter().find(|&next| next > current);
    }
    Err(blame(CompileError(errors).into()))
}

/// Loads the solution, and each crate once some word of kept code could mean it.
pub fn read<'a>(
    crates: &'a Graph,
    options: Options,
    sources: &dyn Sources,
) -> Result<(Tree<'a>, Kept)> {
    let (mut tree, mut unread) = (Tree::new(crates, options), vec![SOLUTION]);
    loop {
        for krate in unread {
            // Reading one crate may have read another, for its macros.
            if !tree.roots.contains_key(&krate) {
                load(&mut tree, sources, krate)?;
            }
        }
        let named = Kept::by_name(&tree);
        unread = named.outside.iter().copied().collect();
        unread.retain(|&id| matches!(crates[id].kind, CrateKind::Inlined | CrateKind::ProcMacro));
        if unread.is_empty() {
            return Ok((tree, named));
        }
    }
}

/// Compiles it as the judge will, and meanwhile looks for what to warn of.
fn compile(
    fitted: Fitted,
    differences: &BTreeSet<Difference>,
    project: &Project,
) -> Result<Result<Bundle, CompileError>> {
    let Fitted { mut program, mut source, style, too_large, note } = fitted;
    let (rustc, edition, links) =
        (&project.rustc, program.edition, project.links(&program.kept.outside)?);
    let compile = |text: &str| rustc.compile(text, edition, &links);
    let (compiled, warnings) = thread::scope(|scope| {
        let text = source.map.text();
        let compiling = scope.spawn(move || compile(text));
        let warnings = diagnose::warnings(&program, &source.map, differences, project);
        (compiling.join().unwrap(), warnings)
    });
    let mut compiled = compiled?;
    while allow_lints(&mut program, &compiled.diagnostics) {
        source = emit(&program, style);
        compiled = compile(source.map.text())?;
    }
    let (Source { map, .. }, Compiled { output, diagnostics }) = (source, compiled);
    let Some(executable) = output else {
        let errors = map.errors(&diagnostics, edition) + &explain_editions(&program, differences);
        return Ok(Err(CompileError(errors)));
    };
    let warnings = warnings?.into_iter().map(|line| format!("warning: {line}"));
    Ok(Ok(Bundle {
        messages: warnings.chain(note).collect(),
        features: diagnose::features_on(&program.tree, &program.kept),
        warnings: map.warnings(&diagnostics),
        source: map,
        too_large,
        edition,
        executable,
        rustc: rustc.clone(),
        links,
    }))
}

/// Allows, in every library, each lint that is among these errors, and says whether there was one.
/// A manifest may allow what bare rustc denies, and Cargo allows all in published crates.
fn allow_lints(program: &mut Program, errors: &[Diagnostic]) -> bool {
    let notes = errors.iter().flat_map(|error| &error.notes);
    let lints = notes.filter_map(|note| Some(note.strip_prefix("`#[deny(")?.split_once(')')?.0));
    let libraries = program.kept.crates(&program.tree).skip(1).collect_vec();
    let (before, pairs) = (program.allowed.len(), lints.cartesian_product(libraries));
    program.allowed.extend(pairs.map(|(lint, krate)| (krate, lint.into())));
    program.allowed.len() > before
}
