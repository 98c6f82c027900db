//! The Cargo workspace that the tool is run in, and its problems.

pub mod address;
mod building;
mod cargo;
mod config;
mod fixtures;
mod icpc;
mod mtimes;
mod naming;
mod problem;
mod profile;
mod resolution;
mod settings;
mod site;
mod toolchain;

pub use building::{MAX_PACKAGES, Unit};
pub use cargo::{Artifacts, Cargo, cargo, is_machine_fault, is_published, output_of, stdout_of};
pub use config::{command_of_setting, fill};
pub use fixtures::{Fixture, Fixtures, INVALID};
pub use icpc::IcpcPackage;
pub use naming::short_list;
pub use problem::{HelperRole, Problem};
pub use profile::Profile;
pub use resolution::{Features, Resolution};
pub use settings::{Call, Check, Settings};
pub use site::{DEFAULT_SITE, RustVersion, Site, Sites};
pub use toolchain::Toolchain;

use crate::{files, lazy::Lazy, output::Remark};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package, Target};
use config::Config;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::{fs, thread};
use tempfile::NamedTempFile;

pub struct Workspace {
    pub root: PathBuf,
    pub target: PathBuf,
    /// The workspace's packages, in the order of their names.
    pub members: Vec<Package>,
    pub sites: Sites,
    pub config: Config,
    toolchain: Lazy<Toolchain>,
    resolution: Lazy<Resolution>,
    build_cache: building::BuildCache,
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
        let (said, toolchain) = thread::scope(|scope| {
            let toolchain = scope.spawn(|| Toolchain::of(folder));
            (stdout_of(cargo(folder).args(list)), toolchain.join().unwrap())
        });
        // Cargo refuses `crates/*` while that matches nothing, as before the first problem.
        let said = said.or_else(|error| {
            let _placeholder = placeholder(folder).ok_or(error)?;
            stdout_of(cargo(folder).args(list))
        });
        let said = MetadataCommand::parse(said?)?;
        let (root, target) = (said.workspace_root.into(), said.target_directory.into());
        let workspace = Workspace::new(root, target, said.packages, &said.workspace_metadata)?;
        // The tool's own workspace lies inside the one that holds the problems.
        if let Some(outer) = workspace.root.parent()
            && workspace.member("contest-bundler").is_some()
        {
            return Workspace::around(outer);
        }
        // The compiler that was found counts only for the root, since a subfolder may choose
        // another. After a failure it is looked for again, since Cargo may just have installed it.
        if workspace.root == folder && toolchain.is_ok() {
            workspace.toolchain.get(|| toolchain)?;
        }
        Ok(workspace)
    }

    fn new(
        root: PathBuf,
        target: PathBuf,
        mut members: Vec<Package>,
        metadata: &serde_json::Value,
    ) -> Result<Workspace> {
        members.sort_by(|a, b| a.name.cmp(&b.name));
        let context = "bad [workspace.metadata.contest] in the workspace's Cargo.toml";
        let config = config::table(metadata, "workspace", "contest");
        let config: Config = config.context(context)?.unwrap_or_default();
        Ok(Workspace {
            sites: Sites::new(config.judges.clone()).context(context)?,
            config,
            root,
            target,
            members,
            toolchain: Lazy::default(),
            resolution: Lazy::default(),
            build_cache: Default::default(),
        })
    }

    pub fn toolchain(&self) -> Result<&Toolchain> {
        self.toolchain.get(|| Toolchain::of(&self.root))
    }

    pub fn resolution(&self) -> Result<&Resolution> {
        self.resolution.get(|| Resolution::of(self))
    }

    /// Where a new problem of this name goes.
    pub fn folder_for(&self, problem: &str) -> PathBuf {
        self.root.join("crates").join(problem)
    }

    pub fn submit_folder(&self) -> PathBuf {
        self.target.join("submit")
    }

    pub fn fixtures_of(&self, problem: &str) -> PathBuf {
        self.root.join("fixtures").join(problem)
    }

    /// Names the folders of fixtures that no problem has, as after a renaming.
    pub fn stray_fixtures(&self) -> Option<Remark> {
        let is_stray = |name: &str| !name.starts_with('.') && self.member(name).is_none();
        let strays = files::entries(&self.fixtures_of("")).filter(|entry| {
            entry.path().is_dir() && is_stray(&entry.file_name().to_string_lossy())
        });
        let strays = strays.map(|entry| files::shown(&entry.path())).sorted().join(", ");
        if strays.is_empty() {
            return None;
        }
        Some(Remark::Warning(format!("no problem has the name of {strays}")))
    }

    pub fn member(&self, name: &str) -> Option<&Package> {
        let at = self.members.binary_search_by(|member| member.name.as_str().cmp(name));
        at.ok().map(|at| &self.members[at])
    }

    /// Any binary package, by a name as [`Workspace::package`] takes it.
    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let package = self.package(name)?;
        Problem::new(self, package, None).with_context(|| format!("cannot use {}", package.name))
    }

    /// The judge that a package is for.
    fn site_of(&self, package: &Package) -> Result<&Site> {
        let judge = Settings::of(package)?.and_then(|settings| settings.judge);
        self.sites.named(judge.as_deref().unwrap_or(DEFAULT_SITE))
    }

    /// The source file of a package's main binary, even if its settings are wrong.
    pub fn solution_of(&self, package: &Package) -> Option<PathBuf> {
        Some(problem::main_binary(package)?.src_path.clone().into())
    }

    /// The binary or example that starts at this source file, with its package.
    fn target_at(&self, file: &Path) -> Option<(&Package, &Target)> {
        self.members.iter().find_map(|package| Some((package, problem::program_at(package, file)?)))
    }

    /// The program of this package that starts at this file, as Cargo spells its path.
    pub fn program(&self, package: &str, source: &Path) -> Option<Problem<'_>> {
        let package = self.member(package)?;
        let target = package.targets.iter().find(|target| target.src_path == source)?;
        Problem::new(self, package, Some(target)).ok()
    }

    /// Any binary or example, by its source file.
    pub fn problem_at(&self, file: &Path) -> Result<Problem<'_>> {
        let (package, target) = self.target_at(file).with_context(|| {
            format!(
                "{} is not the source of a binary or an example of this workspace",
                file.display()
            )
        })?;
        Problem::new(self, package, Some(target))
    }

    /// Whether it is a binary package that has problem settings, fixtures, or the test that runs them.
    pub fn is_problem(&self, package: &Package) -> bool {
        is_binary(package)
            && (!matches!(Settings::of(package), Ok(None))
                || self.fixtures_of(&package.name).is_dir()
                || package.targets.iter().any(runs_fixtures))
    }

    /// The problems, or all binary packages if there is none.
    pub fn problem_names(&self) -> Vec<&str> {
        let binaries = self.members.iter().filter(|package| is_binary(package));
        let (problems, others): (Vec<_>, Vec<_>) = binaries.partition(|it| self.is_problem(it));
        let chosen = if problems.is_empty() { others } else { problems };
        chosen.iter().map(|package| package.name.as_str()).collect()
    }
}

/// A hidden file in the folder `crates`, if the workspace expects problems there and it has none.
fn placeholder(folder: &Path) -> Option<NamedTempFile> {
    let expects = |up: &&Path| {
        files::read_text(&up.join("Cargo.toml")).is_ok_and(|it| it.contains("crates/*"))
    };
    let crates = folder.ancestors().find(expects)?.join("crates");
    if files::entries(&crates).any(|entry| entry.path().is_dir()) {
        return None;
    }
    fs::create_dir_all(&crates).and_then(|()| NamedTempFile::new_in(crates)).ok()
}

/// Whether this is the target that runs the fixtures, and not a test of the user's own.
pub fn runs_fixtures(target: &Target) -> bool {
    let source = || files::read_text(target.src_path.as_ref());
    target.is_test() && source().is_ok_and(|source| source.contains("test_fixtures!"))
}

fn is_binary(package: &Package) -> bool {
    package.targets.iter().any(Target::is_bin)
}
