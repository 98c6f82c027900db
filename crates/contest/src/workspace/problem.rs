//! One problem: its solution, and the programs in `examples/` that help to test it.

use super::{Artifact, Fixture, Profile, Settings, Workspace, cargo};
use crate::{files::shown, status::CompileError};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Package, Target};
use itertools::Itertools;
use std::path::{Path, PathBuf};

pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub binary: &'a Target,
    pub settings: Settings,
    /// False where the manifest has no settings, so that the defaults stand in.
    pub has_settings: bool,
}

/// A program that stress tests need.
#[derive(Clone, Copy)]
pub enum Role {
    Generator,
    Reference,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Generator => "generator",
            Role::Reference => "reference",
        }
    }
}

impl<'a> Problem<'a> {
    pub(super) fn new(workspace: &'a Workspace, package: &'a Package) -> Result<Problem<'a>> {
        let binaries = || package.targets.iter().filter(|target| target.is_bin());
        let main = package.default_run.as_ref().unwrap_or(&package.name);
        let binary = binaries().find(|target| target.name == *main);
        let binary = binary.or(binaries().exactly_one().ok());
        let binary =
            binary.context("it needs one binary target, or `default-run` to choose one")?;
        let settings = Settings::of(package)?;
        Ok(Problem {
            workspace,
            package,
            binary,
            has_settings: settings.is_some(),
            settings: settings.unwrap_or_default(),
        })
    }

    pub fn name(&self) -> &'a str {
        &self.package.name
    }

    pub fn folder(&self) -> &'a Path {
        let manifest = self.package.manifest_path.as_std_path();
        manifest.parent().unwrap_or(manifest)
    }

    pub fn source(&self) -> &'a Path {
        self.binary.src_path.as_ref()
    }

    pub fn fixture_folder(&self) -> PathBuf {
        self.workspace.fixtures_of(self.name())
    }

    pub fn fixtures(&self) -> Result<Vec<Fixture>> {
        Fixture::all_in(&self.fixture_folder())
    }

    fn examples(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let examples = self
            .package
            .targets
            .iter()
            .filter(|target| target.is_example());
        examples.map(|target| target.name.as_str())
    }

    /// The examples named `<problem>-<kind>-<label>`, as (label, name).
    pub fn examples_of_kind(&self, kind: &str) -> Vec<(&'a str, &'a str)> {
        let prefix = format!("{}-{kind}-", self.name());
        let labelled = |name: &'a str| Some((name.strip_prefix(&prefix)?, name));
        self.examples().filter_map(labelled).collect()
    }

    /// The name of the program in this role, if there is one.
    pub fn helper(&self, role: Role) -> Option<String> {
        let chosen = match role {
            Role::Generator => &self.settings.generator,
            Role::Reference => &self.settings.reference,
        };
        let usual = format!("{}-{}", self.name(), role.name());
        chosen.clone().or(self
            .examples()
            .find(|name| *name == usual)
            .map(String::from))
    }

    /// The executable for an example's name, or for a path from the crate's folder.
    pub fn build_helper(&self, name: &str, profile: Profile) -> Result<PathBuf> {
        if !self.examples().contains(&name) {
            let path = self.folder().join(name);
            let (problem, file) = (self.name(), shown(&path));
            ensure!(
                path.is_file(),
                "{problem} has no example {name}, and there is no file {file}"
            );
            return Ok(path);
        }
        for other in self
            .workspace
            .members
            .iter()
            .filter(|other| other.id != self.package.id)
        {
            ensure!(
                !other
                    .targets
                    .iter()
                    .any(|target| target.is_example() && target.name == name),
                "{} also has an example {name}, and Cargo would write both to one file; rename one",
                other.name
            );
        }
        let build = self.build(format!("--example={name}"), profile)?;
        match build.errors {
            Some(errors) => bail!("the example {name} does not compile\n{}", errors.trim_end()),
            None => executable(build.artifacts, name),
        }
    }

    /// The solution as Cargo builds it.
    pub fn build_solution(&self, profile: Profile) -> Result<PathBuf> {
        let build = self.build(format!("--bin={}", self.binary.name), profile)?;
        match build.errors {
            Some(errors) => bail!(CompileError(format!(
                "{} does not compile\n{errors}",
                self.name()
            ))),
            None => executable(build.artifacts, &self.binary.name),
        }
    }

    /// The solution's dependencies, whether or not the solution itself compiles.
    pub fn build_dependencies(&self) -> Result<Vec<Artifact>> {
        Ok(self
            .build(format!("--bin={}", self.binary.name), Profile::Release)?
            .artifacts)
    }

    fn build(&self, target: String, profile: Profile) -> Result<cargo::Build> {
        cargo::build(
            &self.workspace.root,
            &self.package.id.repr,
            &target,
            profile,
        )
    }
}

fn executable(artifacts: Vec<Artifact>, name: &str) -> Result<PathBuf> {
    let mut named = artifacts
        .into_iter()
        .filter(|artifact| artifact.target.name == name);
    let path = named.find_map(|artifact| artifact.executable);
    Ok(path
        .with_context(|| format!("Cargo made no executable for {name}"))?
        .into())
}
