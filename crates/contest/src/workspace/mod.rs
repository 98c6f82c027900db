//! The Cargo workspace that the tool is run in, and its problems.

mod cargo;
mod fixtures;
mod problem;
mod settings;
mod site;

pub use cargo::{Artifact, Profile, cargo, is_published, stdout_of};
pub use fixtures::Fixture;
pub use problem::{Problem, Role};
pub use settings::{Check, Settings};
pub use site::Site;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{MetadataCommand, Package};
use itertools::Itertools;
use std::path::{Path, PathBuf};

pub struct Workspace {
    pub root: PathBuf,
    pub target: PathBuf,
    pub members: Vec<Package>,
}

impl Workspace {
    /// The workspace that holds `folder`.
    pub fn around(folder: &Path) -> Result<Workspace> {
        ensure!(
            folder.ancestors().any(|up| up.join("Cargo.toml").is_file()),
            "not in a Cargo workspace: there is no Cargo.toml in {} or above it",
            folder.display()
        );
        let list = ["metadata", "--format-version=1", "--no-deps"];
        let metadata = MetadataCommand::parse(stdout_of(cargo(folder).args(list))?)?;
        Ok(Workspace {
            root: metadata.workspace_root.into(),
            target: metadata.target_directory.into(),
            members: metadata.packages,
        })
    }

    /// Where a new problem of this name goes.
    pub fn folder_for(&self, problem: &str) -> PathBuf {
        self.root.join("crates").join(problem)
    }

    pub fn fixtures_of(&self, problem: &str) -> PathBuf {
        self.root.join("fixtures").join(problem)
    }

    pub fn member(&self, name: &str) -> Option<&Package> {
        self.members.iter().find(|member| *member.name == name)
    }

    /// Any binary package, by name.
    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let Some(package) = self.member(name) else {
            let known = self.problem_names().join(", ");
            bail!("there is no problem named {name:?}; this workspace has: {known}");
        };
        Problem::new(self, package).with_context(|| format!("cannot use {name}"))
    }

    /// The binary packages that have problem settings or fixtures, or all if none has.
    pub fn problem_names(&self) -> Vec<&str> {
        let is_binary = |package: &&Package| package.targets.iter().any(|target| target.is_bin());
        let (problems, others): (Vec<_>, Vec<_>) =
            self.members.iter().filter(is_binary).partition(|package| {
                !matches!(Settings::of(package), Ok(None))
                    || self.fixtures_of(&package.name).is_dir()
            });
        let chosen = if problems.is_empty() {
            others
        } else {
            problems
        };
        chosen
            .iter()
            .map(|package| package.name.as_str())
            .sorted()
            .collect()
    }
}
