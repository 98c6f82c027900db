//! Building the workspace's programs: many with one run of Cargo, and each only once.
//!
//! A [`Profile`] is a kind of build. The *judge's build* has the `cfg`s of the problem's online judge.

use super::cargo::{Artifacts, Cargo, TargetError};
use super::{Features, Profile, Workspace};
use crate::lazy::{self, Lazy};
use anyhow::{Result, anyhow, ensure};
use cargo_metadata::{Package, Target};
use contest_bundler::CompileError;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// The most packages to name in one command. A command line on Windows is at most 32,767 characters.
pub const MAX_PACKAGES: usize = if cfg!(windows) { 200 } else { 5000 };

/// A binary or an example.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub package: &'a Package,
    pub target: &'a Target,
}

/// The flags that make Cargo build one program.
type Selectors = [String; 2];

impl Unit<'_> {
    fn selectors(self) -> Selectors {
        let kind = if self.target.is_example() { "example" } else { "bin" };
        [format!("--package={}", self.package.name), format!("--{kind}={}", self.target.name)]
    }

    /// What identifies the program's file. Cargo writes all binaries to one folder, and all
    /// examples to another.
    fn file(&self) -> (bool, &str) {
        (self.target.is_example(), &self.target.name)
    }
}

/// What this run of the tool has built.
#[derive(Default)]
pub(super) struct BuildCache {
    /// The path of each executable, or the error from building it.
    programs: Mutex<HashMap<(Selectors, Profile), Result<PathBuf>>>,
    /// The builds of dependencies, by their [`dependency_key`](Workspace::dependency_key).
    dependencies: Mutex<HashMap<String, Arc<Lazy<Arc<Artifacts>>>>>,
}

impl Workspace {
    /// Builds these programs ahead of their use. A compile error is cached, and is returned when
    /// [`Workspace::executable`] is asked for that program.
    pub fn build_all<'a>(
        &self,
        units: impl IntoIterator<Item = Unit<'a>>,
        profile: Profile,
    ) -> Result<()> {
        let units = units.into_iter().unique_by(|unit| unit.selectors()).collect_vec();
        if let Some(duplicate) = units.iter().duplicates_by(|unit| unit.file()).next() {
            let name = &duplicate.target.name;
            let clashing = units.iter().filter(|unit| unit.file() == duplicate.file());
            let packages = clashing.map(|unit| &unit.package.name).join(" and ");
            return Err(anyhow!(
                "Cargo would write the {name} of {packages} to one file; rename one"
            ));
        }
        // One run of Cargo gives every program the same `cfg`s.
        let mut by_cfgs = BTreeMap::<_, Vec<Unit>>::new();
        for unit in units {
            let cfgs = if profile.is_judge_build() {
                self.site_of(unit.package)?.cfg_flags()
            } else {
                Vec::new()
            };
            by_cfgs.entry(cfgs).or_default().push(unit);
        }
        for units in by_cfgs.into_values() {
            for batch in self.batches(units)? {
                for chunk in batch.chunks(MAX_PACKAGES) {
                    self.build(chunk, profile, &[])?;
                }
            }
        }
        Ok(())
    }

    /// Groups the programs into runs of Cargo. One run gives every program the features that any of
    /// them asks for, so programs share a run only if their features agree.
    fn batches<'a>(&self, units: Vec<Unit<'a>>) -> Result<Vec<Vec<Unit<'a>>>> {
        if units.len() == 1 {
            return Ok(vec![units]);
        }
        let mut batches = Vec::<(Features, Vec<Unit>)>::new();
        for unit in units {
            let features = self.features(unit)?;
            // Examples never share a run with binaries. When Cargo builds an example, it gives the
            // package's binary the features of the dev-dependencies too.
            let fits = |(batch_features, units): &&mut (Features, Vec<Unit>)| {
                units[0].target.is_example() == unit.target.is_example()
                    && batch_features.agree(&features)
            };
            match batches.iter_mut().find(fits) {
                Some((batch_features, units)) => {
                    batch_features.extend(features);
                    units.push(unit);
                }
                None => batches.push((features, vec![unit])),
            }
        }
        Ok(batches.into_iter().map(|(_, units)| units).collect())
    }

    /// Builds the programs with one run of Cargo, and caches the path or the error of each.
    fn build(&self, units: &[Unit], profile: Profile, extra_flags: &[String]) -> Result<()> {
        let mut cargo = Cargo::new(self, "build", profile, units[0].package)?;
        cargo.command.arg("--keep-going").args(extra_flags);
        let selectors = units.iter().flat_map(|unit| unit.selectors()).unique().collect_vec();
        let build = cargo.build(&selectors, units.len())?;
        let mut executables = HashMap::new();
        for artifact in &build.compiled {
            if let Some(executable) = &artifact.executable {
                executables.insert((&artifact.package_id, &artifact.target), executable);
            }
        }
        let mut programs = self.build_cache.programs.lock().unwrap();
        for &unit in units {
            let executable = executables.get(&(&unit.package.id, unit.target)).map(PathBuf::from);
            let executable = executable.ok_or_else(|| self.build_error(&build, unit));
            programs.insert((unit.selectors(), profile), executable);
        }
        Ok(())
    }

    /// Builds what a package's programs depend on, even if they do not compile.
    pub fn build_dependencies(&self, package: &Package, profile: Profile) -> Result<()> {
        let mut cargo = Cargo::new(self, "build", profile, package)?;
        // Generators and checkers are examples, but the package may have none yet. Its tests have
        // the same dependencies, so those are built instead.
        let targets = if profile.is_judge_build() { "--bins" } else { "--tests" };
        cargo.command.args(["--keep-going", targets]);
        cargo.build(&[format!("--package={}", package.name)], 1).map(drop)
    }

    /// The path of the program's executable. It is built unless this process has already built it.
    pub fn executable(&self, unit: Unit, profile: Profile) -> Result<PathBuf> {
        let key = (unit.selectors(), profile);
        if !self.build_cache.programs.lock().unwrap().contains_key(&key) {
            self.build(&[unit], profile, &[])?;
        }
        self.build_cache.programs.lock().unwrap()[&key].as_ref().cloned().map_err(lazy::copy)
    }

    /// Drops the cached result, so that Cargo runs again when this executable is next asked for.
    pub fn forget_executable(&self, unit: Unit, profile: Profile) {
        self.build_cache.programs.lock().unwrap().remove(&(unit.selectors(), profile));
    }

    /// The local build, with the line tables that a backtrace needs.
    pub fn traceable_executable(&self, unit: Unit) -> Result<PathBuf> {
        let key = format!("--config=profile.dev.package.{}", unit.package.name);
        let flags = [format!("{key}.debug='line-tables-only'"), format!("{key}.strip=false")];
        self.build(&[unit], Profile::Local, &flags)?;
        self.executable(unit, Profile::Local)
    }

    /// Runs `cargo check` on the program, and fails with its errors if it does not compile.
    pub fn check(&self, unit: Unit) -> Result<()> {
        let cargo = Cargo::new(self, "check", Profile::Check, unit.package)?;
        let build = cargo.build(&unit.selectors(), 1)?;
        ensure!(build.failure.is_none(), self.build_error(&build, unit));
        Ok(())
    }

    /// The program's dependencies, built as a judge would, whatever the workspace's profile says.
    pub fn dependencies(&self, unit: Unit) -> Result<Arc<Artifacts>> {
        // Programs with the same dependencies and `cfg`s share one build. A package with a build
        // script or a library cannot share, since those are among its program's dependencies.
        let mut key = self.dependency_key(unit)?;
        if unit.package.targets.iter().any(|target| target.is_custom_build() || target.is_lib()) {
            key += &unit.package.id.repr;
        }
        key += &self.site_of(unit.package)?.cfg_flags().concat();
        let slot = self.build_cache.dependencies.lock().unwrap().entry(key).or_default().clone();
        slot.get(|| self.rebuild_dependencies(unit)).cloned()
    }

    /// As [`Workspace::dependencies`], but Cargo runs even if this process has asked it before.
    pub fn rebuild_dependencies(&self, unit: Unit) -> Result<Arc<Artifacts>> {
        let mut cargo = Cargo::new(self, "rustc", Profile::Judge, unit.package)?;
        cargo.command.args(unit.selectors());
        // Only the program's own rustc gets `--version`, so only the dependencies are compiled.
        let build = cargo.build(&["--", "--version"], 1)?;
        ensure!(build.failure.is_none(), self.build_error(&build, unit));
        Ok(Arc::new(build))
    }

    /// Why a build did not produce this program: its own compile errors, or else those of its
    /// dependencies, or else Cargo's message.
    fn build_error(&self, build: &Artifacts, unit: Unit) -> anyhow::Error {
        let errors_where = |is_cause: &dyn Fn(&TargetError) -> bool| {
            let errors = build.errors.iter().filter(|error| is_cause(error));
            let name = &errors.clone().next()?.target;
            Some(format!("{name} does not compile\n{}", errors.map(|error| &error.text).join("")))
        };
        let is_own = |error: &TargetError| {
            error.package == unit.package.id && error.target == unit.target.name
        };
        let is_in_dependency = |error: &TargetError| {
            self.resolution().is_ok_and(|resolution| {
                resolution.with_dependencies(&unit.package.id).contains(&error.package)
            })
        };
        let Some(errors) = errors_where(&is_own).or_else(|| errors_where(&is_in_dependency)) else {
            return anyhow!("{}", build.failure.as_deref().unwrap_or("Cargo made no executable"));
        };
        let mut advice = String::new();
        if let Ok(site) = self.problem(&unit.package.name).map(|problem| problem.site) {
            for command in site.commands_to_add(unit.package, &errors) {
                advice += &format!("{site} has that crate; add it with: {command}\n");
            }
        }
        // The advice goes just below the heading, since the last errors may not fit on the screen.
        CompileError(errors.replacen('\n', &format!("\n{advice}"), 1)).into()
    }
}
