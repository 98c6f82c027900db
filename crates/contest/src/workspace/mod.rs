//! The Cargo workspace that the tool is run in, and its problems.
//!
//! A *problem* is a binary package, usually `crates/<name>`. Its test cases, or *fixtures*, are in
//! `fixtures/<name>`. A *site* is an online judge. Several files here add methods to [`Workspace`].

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
pub use cargo::{Artifacts, Cargo, cargo, is_published, is_system_error, output_of, stdout_of};
pub use config::{command_of_setting, fill};
pub use fixtures::{Fixture, Fixtures, INVALID};
pub use icpc::IcpcPackage;
pub use mtimes::is_corrected_mtime;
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
    /// Cargo's target folder.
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
    /// Loads the workspace that contains `folder`.
    pub fn around(folder: &Path) -> Result<Workspace> {
        ensure!(
            folder.ancestors().any(|up| up.join("Cargo.toml").is_file()),
            "not in a Cargo workspace: there is no Cargo.toml in {} or above it",
            folder.display()
        );
        let arguments = ["metadata", "--format-version=1", "--no-deps"];
        // Cargo and rustc are asked at the same time, since both are slow to start.
        let (json, toolchain) = thread::scope(|scope| {
            let toolchain = scope.spawn(|| Toolchain::of(folder));
            let json = stdout_of(cargo(folder).args(arguments));
            (json, toolchain.join().unwrap())
        });
        // Cargo refuses `crates/*` while that matches nothing, as before the first problem.
        let json = json.or_else(|error| {
            let _placeholder = placeholder(folder).ok_or(error)?;
            stdout_of(cargo(folder).args(arguments))
        });
        let metadata = MetadataCommand::parse(json?)?;
        let workspace = Workspace::new(
            metadata.workspace_root.into(),
            metadata.target_directory.into(),
            metadata.packages,
            &metadata.workspace_metadata,
        )?;
        // The tool's own workspace lies inside the one that holds the problems.
        if let Some(outer) = workspace.root.parent()
            && workspace.member("contest-bundler").is_some()
        {
            return Workspace::around(outer);
        }
        // Cache the toolchain only if it was found from the root, since a subfolder may choose
        // another. A failure is not cached, since Cargo may just have installed the toolchain.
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

    /// The dependency graph. The first call runs `cargo metadata`.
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

    /// A warning about the folders in `fixtures/` that match no package, as after a renaming.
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

    /// Any binary package as a problem. `name` may be a short form, as for [`Workspace::package`].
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

    /// The problem whose solution is the target of `package` that starts at `source`. The path must
    /// be spelt exactly as Cargo spells it.
    pub fn program(&self, package: &str, source: &Path) -> Option<Problem<'_>> {
        let package = self.member(package)?;
        let target = package.targets.iter().find(|target| target.src_path == source)?;
        Problem::new(self, package, Some(target)).ok()
    }

    /// The problem whose solution is the binary or example that starts at this file.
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
        let (problems, others): (Vec<_>, Vec<_>) =
            binaries.partition(|package| self.is_problem(package));
        let chosen = if problems.is_empty() { others } else { problems };
        chosen.iter().map(|package| package.name.as_str()).collect()
    }
}

/// Creates a temporary hidden file in `crates`, so that the members pattern `crates/*` matches
/// something. Returns `None` if no manifest has that pattern, or `crates` already has a folder.
fn placeholder(folder: &Path) -> Option<NamedTempFile> {
    let has_pattern = |ancestor: &&Path| {
        files::read_text(&ancestor.join("Cargo.toml")).is_ok_and(|text| text.contains("crates/*"))
    };
    let crates = folder.ancestors().find(has_pattern)?.join("crates");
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
