//! The stages in order: from a graph of crates to the text of a bundle. Nothing here touches a
//! file or starts a program; [`Sources`] and [`Compiler`] stand for those.

use super::emit::{Layout, Source, emit, unix_only, unseen_features};
use super::load::{Options, Sources, load};
use super::probe::{Compiler, Findings, Migration, drop_unmatched_rules, probe};
use super::prune::{Kept, Trimming, Uses};
use super::report::Remark;
use super::syntax::{Style, Token, Tokens};
use super::tree::{CrateId, Graph, ItemId, LARGEST_CRATE, SOLUTION, Standing, Tree};
use super::trim::trim;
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
            findings = probe(&mut tree, &kept, edition, compiler)?;
            kept = Kept::find(&tree, &options, Some(&findings.uses), &Trimming::default());
            drop_unmatched_rules(&mut tree, &kept, &findings.expanded);
        }
        let assembly = Assembly {
            tree,
            kept,
            options,
            uses: findings.uses,
            migration: findings.migration,
            edition,
        };
        assembly.refuse_obstacles()?;
        Ok(assembly)
    }

    /// Drops what never runs. That takes a few more runs of the compiler.
    pub fn trim(
        &mut self,
        limit: usize,
        sources: &dyn Sources,
        compiler: &dyn Compiler,
    ) -> Result<()> {
        // What runs here says little about code that asks which system it is on.
        let mut own = self
            .kept
            .crates(&self.tree)
            .filter(|&krate| !self.tree.crates[krate].is_published);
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
        if self.uses.is_empty() || own.any(|krate| self.kept.code(&self.tree, krate).any(asks)) {
            return Ok(());
        }
        drop(own);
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

    /// Refuses kept code that cannot work in a single file.
    fn refuse_obstacles(&self) -> Result<()> {
        let crates = self.kept.crates(&self.tree).chain(self.provided());
        let refusal = |krate: CrateId| {
            let name = &self.tree.crates[krate].package.name;
            Some(format!(
                "cannot inline {name}{}: {}",
                self.users_of(krate),
                self.obstacle(krate)?
            ))
        };
        let refusals = crates.filter_map(refusal).join("\n");
        ensure!(refusals.is_empty(), "{refusals}");
        Ok(())
    }

    fn obstacle(&self, krate: CrateId) -> Option<String> {
        let code = self
            .kept
            .code(&self.tree, krate)
            .map(|id| &self.tree.items[id])
            .collect_vec();
        let needs_c = "it needs this system's C library, as a random generator without a seed does";
        match self.tree.crates[krate].standing {
            Standing::Native => Some(needs_c.into()),
            Standing::TooLarge => Some(format!(
                "it takes too many bytes, with over {} KiB of source",
                LARGEST_CRATE >> 10
            )),
            _ if code.is_empty() => None,
            Standing::ProcMacro => Some(format!(
                "`{}` is a procedural macro, which only works as a crate of its own. \
                 Write out what it does, or bundle for a judge that has the crate",
                code[0].name.as_deref().unwrap_or_default()
            )),
            _ => self.tree.roots[&krate]
                .links_a_library
                .then(|| "its build script links a C library".into()),
        }
    }

    /// The chain of crates that brings one in, as words to follow its name.
    fn users_of(&self, krate: CrateId) -> String {
        let user = |&used: &CrateId| {
            let uses =
                |&user: &CrateId| self.tree.crates[user].dependencies.values().contains(&used);
            self.kept
                .crates(&self.tree)
                .filter(|&user| user != SOLUTION)
                .find(uses)
        };
        let users = std::iter::successors(user(&krate), user);
        users
            .map(|user| format!(", which {} uses", self.tree.crates[user].package.name))
            .join("")
    }
}
