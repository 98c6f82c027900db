//! Asks the compiler what each item uses, and where a change of edition would change its meaning.
//!
//! The items that pruning has kept by name are printed as one [`Draft`] for each crate. The drafts
//! are compiled as separate crates, so every name means what it does under Cargo. Each item is
//! marked `#[deprecated]`, with its number as the note. The warnings then list every use of every
//! item, including method calls and uses inside macros.

mod draft;
pub mod lints;

pub use draft::Draft;

use super::compiler::{CheckRequest, Project};
use super::prune::{Kept, Uses};
use super::report::{Diagnostic, SourceMap};
use super::syntax::{Definition, Origin, Token, Tokens, use_tree};
use super::tree::{CrateId, ItemId, Kind, SOLUTION, Tree};
use crate::report::CompileError;
use anyhow::{Result, bail};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::collections::HashSet;

/// What the compiler reported about the drafts.
#[derive(Default)]
pub struct Findings {
    pub uses: Uses,
    /// The places inside macros at which the compiler saw a use.
    pub expanded: HashSet<Origin>,
    /// Each crate's draft, with the compiler's diagnostics for it.
    pub checked: Vec<(Draft, Vec<Diagnostic>)>,
}

/// Compiles the kept code and collects the warnings. `edition` is the one that the bundle will
/// have. Fails with a [`CompileError`] if a draft does not compile.
pub fn probe(tree: &Tree, kept: &Kept, edition: Edition, project: &Project) -> Result<Findings> {
    // An obstacle is a crate that cannot be inlined, as it is too large or needs a C library.
    let has_obstacle = kept.obstacles(tree).next().is_some();
    // A solution without libraries, in the bundle's edition, has nothing to prune or rewrite.
    if kept.crates(tree).count() == 1 && tree.crates[SOLUTION].edition == edition && !has_obstacle {
        return Ok(Findings::default());
    }
    let is_proc_macro = |id: ItemId| matches!(tree.items[id].kind, Kind::ProcMacro);
    let drafted = kept.crates(tree).filter(|&krate| !kept.code(tree, krate).any(is_proc_macro));
    let present: HashSet<CrateId> = kept.crates(tree).chain(kept.outside.iter().copied()).collect();
    let drafts = drafted.map(|krate| Draft::new(tree, kept, krate, &present)).collect_vec();
    let question = |draft: &Draft| {
        let details = &tree.crates[draft.krate];
        let mut dependencies = details.dependencies.clone();
        dependencies.retain(|_, krate| present.contains(krate));
        let mut lints = lints::between(details.edition, edition);
        lints.push(lints::USE);
        // If the solution only imports an obstacle and never uses it, the import can be dropped.
        if draft.krate == SOLUTION && has_obstacle {
            lints.extend(lints::UNUSED);
        }
        CheckRequest {
            krate: draft.krate,
            text: draft.printed.text.clone(),
            edition: details.edition.min(edition),
            dependencies,
            lints,
        }
    };
    let answers = project.check(&drafts.iter().map(question).collect_vec())?;

    let mut findings = Findings::default();
    for (krate, place) in answers.iter().flatten().filter_map(|diagnostic| diagnostic.in_macro) {
        let draft = drafts.iter().find(|draft| draft.krate.into_raw().into_u32() == krate);
        findings.expanded.extend(draft.and_then(|draft| draft.origin(place)));
    }
    for (draft, diagnostics) in drafts.into_iter().zip(answers) {
        if diagnostics.iter().any(|diagnostic| diagnostic.is_error) {
            let map = SourceMap::new(draft.printed, &tree.files);
            bail!(CompileError(map.errors(&diagnostics, edition)));
        }
        note_uses(tree, &draft, &diagnostics, &mut findings.uses);
        findings.checked.push((draft, diagnostics));
    }
    Ok(findings)
}

/// Adds to `uses` each use that the deprecation warnings for this draft report.
fn note_uses(tree: &Tree, draft: &Draft, diagnostics: &[Diagnostic], uses: &mut Uses) {
    // The compiler also warns where an item is only imported, which does not count as a use.
    let mut imports = HashSet::new();
    if draft.krate == SOLUTION {
        add_imports(&tree.items[tree.solution()].tokens, &mut imports);
    }
    for diagnostic in diagnostics {
        let Some(place) = diagnostic.place else { continue };
        let Some(used) = draft::marked_item(diagnostic) else { continue };
        let Some(&(_, user)) = draft.item_at(place.byte) else { continue };
        if imports.contains(&draft.origin(place)) {
            continue;
        }
        let in_body = draft.bodies.get(&user).is_some_and(|&body| body <= place.byte);
        // The flag stays true only if all of the uses are in the body.
        *uses.entry(user).or_default().entry(used).or_insert(true) &= in_body;
    }
}

/// Adds the places of the words in each `use` that is not in a macro.
fn add_imports(tokens: &[Token], places: &mut HashSet<Option<Origin>>) {
    for (at, token) in tokens.iter().enumerate() {
        if &*token.text == "use" && tokens.text(at + 1) != "<" {
            use_tree(&tokens[at..])
                .visit_all(&mut |tokens, at| places.extend(tokens[at].origin.map(Some)));
        } else if tokens.before(at, 1) != "!" && !Definition::has_body_at(tokens, at) {
            add_imports(token.inner(), places);
        }
    }
}
