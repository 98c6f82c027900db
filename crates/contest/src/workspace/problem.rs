//! One problem: its solution, and the programs in `examples/` that help to test it.

use super::{Build, DEFAULT_SITE, Fixtures, Profile, Settings, Site, Workspace, cargo};
use crate::{files::shown, process::Limits};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Package, Target};
use contest_bundler::CompileError;
use itertools::Itertools;
use std::path::{Path, PathBuf};

pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub binary: &'a Target,
    pub settings: Settings,
    pub site: &'a Site,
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
    /// The problem whose solution is `chosen`, or else the package's main binary.
    pub(super) fn new(
        workspace: &'a Workspace,
        package: &'a Package,
        chosen: Option<&'a Target>,
    ) -> Result<Problem<'a>> {
        let binary = chosen.or(main_binary(package)).context(
            "it needs one binary target, or `default-run` to choose one; `bundle` also takes the path of a source file",
        )?;
        let settings = Settings::of(package)?;
        let (has_settings, settings) = (settings.is_some(), settings.unwrap_or_default());
        Ok(Problem {
            site: workspace.sites.named(settings.judge.as_deref().unwrap_or(DEFAULT_SITE))?,
            workspace,
            package,
            binary,
            has_settings,
            settings,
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

    /// Its binary or example that starts at this source file.
    pub fn program_at(&self, file: &Path) -> Option<&'a Target> {
        program_at(self.package, file)
    }

    /// Where the file to submit goes. A package's other programs go by both names, since every
    /// contest has its `a`.
    pub fn submission_path(&self) -> PathBuf {
        let (package, program) = (self.name(), &self.binary.name);
        let file = match main_binary(self.package) {
            Some(main) if main == self.binary => format!("{package}.rs"),
            _ if program.starts_with(package) => format!("{program}.rs"),
            _ => format!("{package}-{program}.rs"),
        };
        self.workspace.submit().path().join(file)
    }

    /// Why its judge may be the wrong one: none is set, or its address is another judge's.
    pub fn doubt_about_judge(&self) -> Option<String> {
        let (site, url) = (self.site, self.settings.url.as_deref().unwrap_or_default());
        let manifest = shown(self.package.manifest_path.as_ref());
        match self.workspace.sites.of_url(url) {
            Some(other) if other.name != site.name => Some(format!(
                "this is for {site}, but its address is on {other}; set `judge = \"{other}\"` in {manifest}"
            )),
            None if self.settings.judge.is_none() => {
                Some(format!("the judge is only assumed to be {site}; set `judge` in {manifest}"))
            }
            _ => None,
        }
    }

    pub fn fixture_folder(&self) -> PathBuf {
        self.workspace.fixtures_of(self.name())
    }

    pub fn fixtures(&self) -> Result<Fixtures> {
        Fixtures::all_in(&self.fixture_folder(), &self.settings)
    }

    /// In bytes.
    pub fn stack(&self) -> u64 {
        self.site.stack_mb.map_or(self.settings.memory_limit_mb, u64::from) << 20
    }

    fn examples(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let examples = self.package.targets.iter().filter(|target| target.is_example());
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
        chosen.clone().or(self.examples().find(|name| *name == usual).map(String::from))
    }

    /// The executable for an example's name, or else the file at this path from the crate's folder.
    pub fn build_helper(&self, name: &str, profile: Profile) -> Result<PathBuf> {
        if !self.examples().contains(&name) {
            let path = self.folder().join(name);
            let (problem, file) = (self.name(), shown(&path));
            ensure!(path.is_file(), "{problem} has no example {name}, and there is no file {file}");
            return Ok(path);
        }
        for other in self.workspace.members.iter().filter(|other| other.id != self.package.id) {
            ensure!(
                !other.targets.iter().any(|target| target.is_example() && target.name == name),
                "{} also has an example {name}, and Cargo would write both to one file; rename one",
                other.name
            );
        }
        let example = format!("--example={name}");
        let build = self.link(&[&example, profile.flag()], Limits::HELPER.stack)?;
        match &build.errors {
            Some(errors) => bail!("the example {name} does not compile\n{}", errors.trim_end()),
            None => build.executable(name),
        }
    }

    /// The solution as Cargo builds it.
    pub fn build_solution(&self, profile: Profile) -> Result<PathBuf> {
        // The workspace may leave out debug information, which a backtrace needs.
        let own = format!("--config=profile.dev.package.{}", self.name());
        let (lines, symbols) =
            (format!("{own}.debug='line-tables-only'"), format!("{own}.strip=false"));
        let build =
            self.link(&[&selector(self.binary), profile.flag(), &lines, &symbols], self.stack())?;
        self.compiled(build)?.executable(&self.binary.name)
    }

    /// Fails with Cargo's own errors if the program does not compile there.
    pub fn check(&self, program: &Target) -> Result<()> {
        self.compiled(self.cargo(&["check", &selector(program)])?).map(drop)
    }

    /// The program's dependencies, built as a judge would, whatever the workspace's profile says.
    pub fn build_dependencies(&self, program: &Target) -> Result<Build> {
        self.compiled(self.cargo(&[
            "rustc",
            &selector(program),
            "--release",
            "--config=profile.release.panic='unwind'",
            "--config=profile.release.lto=false",
            "--config=profile.release.overflow-checks=false",
            "--config=profile.release.debug-assertions=false",
            // With this flag the compiler leaves the program itself alone.
            "--",
            "--version",
        ])?)
    }

    fn compiled(&self, build: Build) -> Result<Build> {
        match &build.errors {
            Some(errors) => {
                bail!(CompileError(format!("{} does not compile\n{errors}", self.name())))
            }
            None => Ok(build),
        }
    }

    /// Builds one program, with this many bytes of stack.
    fn link(&self, arguments: &[&str], stack: u64) -> Result<Build> {
        let stack = self.workspace.toolchain()?.stack_flag(stack);
        self.cargo(&[&["rustc"], arguments, &["--"], stack.as_deref().as_slice()].concat())
    }

    fn cargo(&self, arguments: &[&str]) -> Result<Build> {
        cargo::build(self.workspace, self.package, arguments)
    }
}

pub(super) fn program_at<'a>(package: &'a Package, file: &Path) -> Option<&'a Target> {
    let file = file.canonicalize().ok()?;
    let mut programs = package.targets.iter().filter(|it| it.is_bin() || it.is_example());
    programs.find(|program| program.src_path.canonicalize().is_ok_and(|path| path == file))
}

fn main_binary(package: &Package) -> Option<&Target> {
    let binaries = || package.targets.iter().filter(|target| target.is_bin());
    let main = package.default_run.as_ref().unwrap_or(&package.name);
    let named = binaries().find(|target| target.name == *main);
    named.or(binaries().exactly_one().ok())
}

/// The flag that makes Cargo build this program.
fn selector(program: &Target) -> String {
    let kind = if program.is_example() { "example" } else { "bin" };
    format!("--{kind}={}", program.name)
}
