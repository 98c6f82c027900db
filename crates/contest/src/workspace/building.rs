//! Building the workspace's programs: many with one run of Cargo, and each only once.

use super::cargo::{Artifacts, Cargo};
use super::{Features, Profile, Workspace};
use crate::lazy::{self, Lazy};
use anyhow::{Result, anyhow, ensure};
use cargo_metadata::{Package, PackageId, Target};
use contest_bundler::CompileError;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// The most packages in one command, which on Windows holds 32,767 characters.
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
    programs: Mutex<HashMap<(Selectors, Profile), Result<PathBuf>>>,
    /// The builds of dependencies, by their [`dependency_key`](Workspace::dependency_key).
    dependencies: Mutex<HashMap<String, Arc<Lazy<Arc<Artifacts>>>>>,
}

impl Workspace {
    /// Builds these programs ahead of their use. If one does not compile, the error comes when it
    /// is asked for.
    pub fn build_all<'a>(
        &self,
        units: impl IntoIterator<Item = Unit<'a>>,
        profile: Profile,
    ) -> Result<()> {
        let units = units.into_iter().unique_by(|unit| unit.selectors()).collect_vec();
        if let Some(twin) = units.iter().duplicates_by(|unit| unit.file()).next() {
            let twins = units.iter().filter(|unit| unit.file() == twin.file());
            let (name, packages) =
                (&twin.target.name, twins.map(|it| &it.package.name).join(" and "));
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
                batch.chunks(MAX_PACKAGES).try_for_each(|units| self.build(units, profile, &[]))?;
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
            // With an example, Cargo gives its package's binary the features of dev-dependencies.
            let fits = |(others, units): &&mut (Features, Vec<Unit>)| {
                units[0].target.is_example() == unit.target.is_example() && others.agree(&features)
            };
            match batches.iter_mut().find(fits) {
                Some((others, units)) => {
                    others.extend(features);
                    units.push(unit);
                }
                None => batches.push((features, vec![unit])),
            }
        }
        Ok(batches.into_iter().map(|(_, units)| units).collect())
    }

    fn build(&self, units: &[Unit], profile: Profile, more: &[String]) -> Result<()> {
        let mut cargo = Cargo::new(self, "build", profile, units[0].package)?;
        cargo.command.arg("--keep-going").args(more);
        let selectors = units.iter().flat_map(|unit| unit.selectors()).unique().collect_vec();
        let build = cargo.build(&selectors, units.len())?;
        let made = build
            .compiled
            .iter()
            .filter_map(|made| Some(((&made.package_id, &made.target), made.executable.as_ref()?)));
        let made: HashMap<_, _> = made.collect();
        let mut programs = self.build_cache.programs.lock().unwrap();
        for &unit in units {
            let executable = made.get(&(&unit.package.id, unit.target)).map(PathBuf::from);
            let executable = executable.ok_or_else(|| self.build_error(&build, unit));
            programs.insert((unit.selectors(), profile), executable);
        }
        Ok(())
    }

    /// Builds what a package's programs depend on, even if they do not compile.
    pub fn build_dependencies(&self, package: &Package, profile: Profile) -> Result<()> {
        let mut cargo = Cargo::new(self, "build", profile, package)?;
        // Helpers are examples. Tests have the same dependencies, and there may be no example yet.
        cargo
            .command
            .args(["--keep-going", if profile.is_judge_build() { "--bins" } else { "--tests" }]);
        cargo.build(&[format!("--package={}", package.name)], 1).map(drop)
    }

    /// The executable, which is built now unless it has been.
    pub fn executable(&self, unit: Unit, profile: Profile) -> Result<PathBuf> {
        let key = (unit.selectors(), profile);
        if !self.build_cache.programs.lock().unwrap().contains_key(&key) {
            self.build(&[unit], profile, &[])?;
        }
        self.build_cache.programs.lock().unwrap()[&key].as_ref().cloned().map_err(lazy::copy)
    }

    /// Has Cargo run again when this executable is next asked for.
    pub fn forget_executable(&self, unit: Unit, profile: Profile) {
        self.build_cache.programs.lock().unwrap().remove(&(unit.selectors(), profile));
    }

    /// The local build, with the line tables that a backtrace needs.
    pub fn traceable_executable(&self, unit: Unit) -> Result<PathBuf> {
        let own = format!("--config=profile.dev.package.{}", unit.package.name);
        let lines = [format!("{own}.debug='line-tables-only'"), format!("{own}.strip=false")];
        self.build(&[unit], Profile::Local, &lines)?;
        self.executable(unit, Profile::Local)
    }

    /// Fails with Cargo's own errors if the program does not compile there.
    pub fn check(&self, unit: Unit) -> Result<()> {
        let cargo = Cargo::new(self, "check", Profile::Check, unit.package)?;
        let build = cargo.build(&unit.selectors(), 1)?;
        ensure!(build.failure.is_none(), self.build_error(&build, unit));
        Ok(())
    }

    /// The program's dependencies, built as a judge would, whatever the workspace's profile says.
    pub fn dependencies(&self, unit: Unit) -> Result<Arc<Artifacts>> {
        let has_own = unit.package.targets.iter().any(|it| it.is_custom_build() || it.is_lib());
        let key = self.dependency_key(unit)? + if has_own { &unit.package.id.repr } else { "" };
        let key = key + &self.site_of(unit.package)?.cfg_flags().concat();
        let slot = self.build_cache.dependencies.lock().unwrap().entry(key).or_default().clone();
        slot.get(|| self.rebuild_dependencies(unit)).cloned()
    }

    /// As [`Workspace::dependencies`], but Cargo runs even if this process has asked it before.
    pub fn rebuild_dependencies(&self, unit: Unit) -> Result<Arc<Artifacts>> {
        let mut cargo = Cargo::new(self, "rustc", Profile::Judge, unit.package)?;
        cargo.command.args(unit.selectors());
        // With this flag the compiler leaves the program itself alone.
        let build = cargo.build(&["--", "--version"], 1)?;
        ensure!(build.failure.is_none(), self.build_error(&build, unit));
        Ok(Arc::new(build))
    }

    /// Why a build did not give this program: its own errors, or else those of what it needs.
    fn build_error(&self, build: &Artifacts, unit: Unit) -> anyhow::Error {
        let errors = |is_cause: &dyn Fn(&PackageId, &str) -> bool| {
            let errors = build.errors.iter().filter(|error| is_cause(&error.0, &error.1));
            let name = &errors.clone().next()?.1;
            Some(format!("{name} does not compile\n{}", errors.map(|error| &error.2).join("")))
        };
        let is_own = |package: &PackageId, name: &str| {
            *package == unit.package.id && name == unit.target.name
        };
        let is_needed = |package: &PackageId, _: &str| {
            self.resolution()
                .is_ok_and(|all| all.with_dependencies(&unit.package.id).contains(package))
        };
        match errors(&is_own).or_else(|| errors(&is_needed)) {
            Some(errors) => {
                let site = self.problem(&unit.package.name).map(|problem| problem.site);
                let advice = site.iter().flat_map(|site| {
                    let commands = site.commands_to_add(unit.package, &errors).into_iter();
                    commands.map(move |command| {
                        format!("{site} has that crate; add it with: {command}\n")
                    })
                });
                // The advice goes above the errors, of which the last may not fit the screen.
                CompileError(errors.replacen('\n', &format!("\n{}", advice.format("")), 1)).into()
            }
            None => anyhow!("{}", build.failure.as_deref().unwrap_or("Cargo made no executable")),
        }
    }
}
