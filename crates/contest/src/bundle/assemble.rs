//! The stages in order: from a graph of crates to the text of a bundle. Nothing here touches a
//! file or starts a program; [`Sources`] and [`Compiler`] stand for those.

use super::emit::{Layout, Source, emit, unix_only, unseen_features};
use super::load::{Options, Sources, load};
use super::obstacles::refusals;
use super::probe::{Compiler, Findings, Migration, drop_unmatched_rules, probe};
use super::prune::{Kept, Trimming, Uses};
use super::report::Remark;
use super::syntax::{Style, Token, Tokens};
use super::tree::{CrateId, Graph, ItemId, SOLUTION, Standing, Tree};
use super::trim::trim;
use crate::status::CompileError;
use anyhow::{Result, ensure};
use cargo_metadata::Edition;
use itertools::Itertools;

/// A solution and the library code that it uses, ready to print.
pub struct Assembly<'a> {
    tree: Tree<'a>,
    kept: Kept,
    options: Options,
    uses: Uses,
    migration: Migration,
    edition: Edition,
}

impl<'a> Assembly<'a> {
    pub fn new(
        crates: &'a Graph,
        edition: Edition,
        sources: &dyn Sources,
        compiler: &dyn Compiler,
    ) -> Result<Assembly<'a>> {
        let options = Options {
            of_the_judge: sources.judge_options(),
            ..Options::default()
        };
        let (mut tree, mut unread) = (Tree::new(crates), vec![SOLUTION]);
        let mut kept = Kept::default();
        while !unread.is_empty() {
            for krate in unread {
                // Reading one crate may have read another, for its macros.
                if !tree.roots.contains_key(&krate) {
                    load(&mut tree, sources, krate)?;
                }
            }
            kept = Kept::find(&tree, &options, None, &Trimming::default());
            let is_readable = |&krate: &CrateId| {
                matches!(
                    crates[krate].standing,
                    Standing::Inlined | Standing::ProcMacro
                )
            };
            unread = kept.outside.iter().copied().filter(is_readable).collect();
        }

        let mut findings = Findings::default();
        let is_obstacle = |&krate: &CrateId| crates[krate].standing.is_obstacle();
        if kept.crates(&tree).count() > 1
            || crates[SOLUTION].edition != edition
            || kept.outside.iter().any(is_obstacle)
        {
            findings = probe(&mut tree, &kept, edition, compiler).map_err(|error| {
                // What a procedural macro makes may name code that nothing else does.
                match refusals(&tree, &kept, kept.crates(&tree)) {
                    cause if cause.is_empty() || !error.is::<CompileError>() => error,
                    cause => CompileError(format!("{error}\nthe likely cause: {cause}")).into(),
                }
            })?;
            kept = Kept::find(&tree, &options, Some(&findings.uses), &Trimming::default());
            drop_unmatched_rules(&mut tree, &kept, &findings.expanded);
        }
        let crates = kept.crates(&tree).chain(kept.outside.iter().copied());
        let refusals = refusals(&tree, &kept, crates);
        ensure!(refusals.is_empty(), "{refusals}");
        Ok(Assembly {
            tree,
            kept,
            options,
            uses: findings.uses,
            migration: findings.migration,
            edition,
        })
    }

    /// Drops what never runs. That takes a few more runs of the compiler.
    pub fn trim(
        &mut self,
        limit: usize,
        sources: &dyn Sources,
        compiler: &dyn Compiler,
    ) -> Result<()> {
        // What runs here says little about code that asks which system it is on.
        let is_system = |tokens: &[Token], at| {
            matches!(tokens.text(at), "unix" | "windows") || tokens.text(at).starts_with("target_")
        };
        let asks = |id: ItemId| {
            self.tree.items[id].tokens.anywhere(&mut |tokens, at| {
                tokens.text(at) == "cfg"
                    && tokens[at..]
                        .iter()
                        .take(3)
                        .any(|token| token.inner().anywhere(&mut { is_system }))
            })
        };
        if self.uses.is_empty() || self.kept.own_code(&self.tree).any(asks) {
            return Ok(());
        }
        let attempt = |tree: &Tree, trimming: &Trimming| {
            let kept = Kept::find(tree, &self.options, Some(&self.uses), trimming);
            let source = emit(
                &Layout::new(tree, &kept, &self.migration, self.edition, Style::Readable),
                sources,
            );
            let provided = kept.outside.iter().copied().collect_vec();
            let generated = compiler.generate(source.map.text(), self.edition, &provided)?;
            Ok((kept, source, generated))
        };
        if let Some(kept) = trim(&mut self.tree, limit, &attempt)? {
            self.kept = kept;
        }
        Ok(())
    }

    /// Allows, in every library, each lint that is among these errors, and says whether there was
    /// one. A manifest may allow what bare rustc denies, and Cargo allows all in published crates.
    pub fn allow_lints(&mut self, errors: &[Remark]) -> bool {
        let notes = errors.iter().flat_map(|remark| &remark.notes);
        let lints =
            notes.filter_map(|note| Some(note.strip_prefix("`#[deny(")?.split_once(')')?.0));
        let (before, libraries) = (
            self.migration.allowed.len(),
            self.kept.crates(&self.tree).skip(1).collect_vec(),
        );
        self.migration.allowed.extend(
            lints
                .cartesian_product(libraries)
                .map(|(lint, krate)| (krate, lint.into())),
        );
        self.migration.allowed.len() > before
    }

    pub fn print(&self, style: Style, sources: &dyn Sources) -> Source {
        emit(
            &Layout::new(&self.tree, &self.kept, &self.migration, self.edition, style),
            sources,
        )
    }

    /// The crates that the bundle takes from the judge.
    pub fn provided(&self) -> impl Iterator<Item = CrateId> {
        self.kept.outside.iter().copied()
    }

    /// A line for each place that may act differently in the bundle, which was printed from this.
    pub fn warnings(&self, bundle: &Source, compiler: &dyn Compiler) -> Result<Vec<String>> {
        let (tree, kept) = (&self.tree, &self.kept);
        let mut warnings = self.migration.warnings(tree, kept, &bundle.map, compiler)?;
        warnings.extend(unseen_features(tree, kept).into_iter().map(|origin| {
            format!(
                "{}: a `cfg` that a macro puts together cannot see Cargo's features in a bundle, so this may act differently",
                tree.place(origin)
            )
        }));
        Ok(warnings)
    }

    /// The file and line of something that builds only on Unix.
    pub fn unix_only(&self) -> Option<String> {
        Some(self.tree.place(unix_only(&self.tree, &self.kept)?))
    }
}
