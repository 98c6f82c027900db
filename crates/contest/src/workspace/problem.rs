//! One problem: its solution, and the programs in `examples/` that help to test it.
//!
//! Those *helpers* are Cargo examples. A *generator* prints random inputs, a *reference* is a solution
//! to compare with, a *checker* judges an output, and an *interactor* talks to the solution.

use super::{Check, DEFAULT_SITE, Fixtures, IcpcPackage, Profile, Settings, Site, Unit, Workspace};
use crate::files::{self, shown};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Package, Target};
use itertools::Itertools;
use std::path::{Path, PathBuf};

/// The suffixes of the examples that `contest new` makes, as in `<problem>-generator`.
const HELPERS: [&str; 4] = ["generator", "reference", "checker", "interactor"];

pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    /// The target that is the solution.
    pub binary: &'a Target,
    pub settings: Settings,
    /// The online judge that it is for.
    pub site: &'a Site,
    /// Whether the manifest has `[package.metadata.problem]`. If not, the defaults apply.
    pub has_settings: bool,
}

/// A program that stress tests need.
#[derive(Clone, Copy)]
pub enum HelperRole {
    Generator,
    Reference,
}

impl HelperRole {
    pub fn name(self) -> &'static str {
        match self {
            HelperRole::Generator => "generator",
            HelperRole::Reference => "reference",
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
        let has_settings = settings.is_some();
        let mut settings = settings.unwrap_or_default();
        let site = workspace.sites.named(settings.judge.as_deref().unwrap_or(DEFAULT_SITE))?;
        let stated = |key: &str| !package.metadata["problem"][key].is_null();
        if site.ignores_case && !stated("check") {
            settings.check = Check::TokensAnyCase;
        }
        if let Some(found) = IcpcPackage::within(&workspace.fixtures_of(&package.name))? {
            let name = shown(&found.root);
            found.complete(&mut settings, &stated)?;
            settings = settings.checked().with_context(|| format!("bad limits in {name}"))?;
        }
        Ok(Problem { site, workspace, package, binary, has_settings, settings })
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

    /// The package's binary or example that starts at this source file.
    pub fn program_at(&self, file: &Path) -> Option<&'a Target> {
        program_at(self.package, file)
    }

    /// Where the file to submit goes. A program other than the main binary is named
    /// `PACKAGE-PROGRAM.rs`, since many packages may have a program of the same name, such as `a`.
    pub fn submission_path(&self) -> PathBuf {
        let package = self.name();
        let program = &self.binary.name;
        let file = match main_binary(self.package) {
            Some(main) if main == self.binary => format!("{package}.rs"),
            _ if program.starts_with(package) => format!("{program}.rs"),
            _ => format!("{package}-{program}.rs"),
        };
        self.workspace.submit_folder().join(file)
    }

    /// Why the problem's judge may be the wrong one: none is set, or its address is another
    /// judge's.
    pub fn judge_warning(&self) -> Option<String> {
        let site = self.site;
        let url = self.settings.url.as_deref().unwrap_or_default();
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

    /// Fails if the fixtures are a package from Codeforces' Polygon, whose `problem.xml` is not read,
    /// unless the manifest sets the limits and the check itself.
    pub fn refuse_polygon_package(&self) -> Result<()> {
        let folders = files::entries(&self.fixture_folder()).map(|entry| entry.path());
        let mut files =
            folders.chain([self.fixture_folder()]).map(|folder| folder.join("problem.xml"));
        let keys = ["time-limit-ms", "memory-limit-mb", "check"].into_iter();
        let missing =
            keys.filter(|&key| self.package.metadata["problem"][key].is_null()).join("`, `");
        match files.find(|file| file.is_file()) {
            Some(file) if !missing.is_empty() => bail!(
                "{} has its limits and its checker, and is not read; set `{missing}` in the manifest as it says",
                shown(&file)
            ),
            _ => Ok(()),
        }
    }

    /// The size of the stack on the judge, in bytes.
    pub fn stack(&self) -> u64 {
        self.site.stack_mb.map_or(self.settings.memory_limit_mb, u64::from) << 20
    }

    fn examples(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let examples = self.package.targets.iter().filter(|target| target.is_example());
        examples.map(|target| target.name.as_str())
    }

    /// The examples whose names end in `-<kind>-<label>`, as (label, name). What comes before that
    /// is usually the problem's name, but may be the one that it had before it was renamed.
    pub fn examples_of_kind(&self, kind: &str) -> Vec<(&'a str, &'a str)> {
        let labelled = |name: &'a str| {
            // The problem's own name may contain `kind`, as `a-wrong-subtraction` does.
            let rest = name.strip_prefix(self.name()).unwrap_or(name);
            let is_helper = HELPERS.iter().any(|role| ends_with_word(name, role));
            let label = match rest.strip_prefix(&format!("-{kind}-")) {
                Some(label) => label,
                None if is_helper => return None,
                None => rest.rsplit_once(&format!("-{kind}-"))?.1,
            };
            Some((label, name))
        };
        self.examples().filter_map(labelled).collect()
    }

    /// The name of the program in this role. Unless the manifest chooses one, it is the example
    /// `<problem>-<role>`, or else the only example whose name ends in that role.
    pub fn helper(&self, role: HelperRole) -> Option<String> {
        let chosen = match role {
            HelperRole::Generator => &self.settings.generator,
            HelperRole::Reference => &self.settings.reference,
        };
        let usual = format!("{}-{}", self.name(), role.name());
        let usual = self.examples().find(|name| *name == usual);
        let only = self.examples().filter(|name| ends_with_word(name, role.name())).exactly_one();
        chosen.clone().or(usual.or(only.ok()).map(String::from))
    }

    /// The solution, as something for Cargo to build.
    pub fn unit(&self) -> Unit<'a> {
        Unit { package: self.package, target: self.binary }
    }

    pub fn example(&self, name: &str) -> Option<Unit<'a>> {
        let mut targets = self.package.targets.iter();
        let target = targets.find(|target| target.is_example() && target.name == name)?;
        Some(Unit { package: self.package, target })
    }

    /// The problem's checker and interactor, if they are examples and not other files.
    pub fn validators(&self) -> impl Iterator<Item = Unit<'a>> {
        let calls = self.settings.check.calls().into_iter();
        calls.filter_map(|call| self.example(call.name_and_arguments().ok()?.0))
    }

    /// Builds the example `name`, and returns its executable. If there is no such example, `name` is
    /// the path of a file from the crate's folder, which is returned without being built.
    pub fn build_helper(&self, name: &str, profile: Profile) -> Result<PathBuf> {
        let Some(example) = self.example(name) else {
            let path = self.folder().join(name);
            let problem = self.name();
            let file = shown(&path);
            ensure!(path.is_file(), "{problem} has no example {name}, and there is no file {file}");
            return Ok(path);
        };
        for other in self.workspace.members.iter().filter(|other| other.id != self.package.id) {
            ensure!(
                !other.targets.iter().any(|target| target.is_example() && target.name == name),
                "{} also has an example {name}, and Cargo would write both to one file; rename one",
                other.name
            );
        }
        self.workspace.executable(example, profile)
    }
}

fn ends_with_word(name: &str, word: &str) -> bool {
    name.rsplit('-').next() == Some(word)
}

/// The package's binary or example that starts at this file, however the path is spelt.
pub(super) fn program_at<'a>(package: &'a Package, file: &Path) -> Option<&'a Target> {
    let file = file.canonicalize().ok()?;
    let mut programs =
        package.targets.iter().filter(|target| target.is_bin() || target.is_example());
    programs.find(|program| program.src_path.canonicalize().is_ok_and(|path| path == file))
}

/// The binary that `default-run` names or, without that key, the one named after the package. If
/// there is no such binary, it is the package's only one.
pub(super) fn main_binary(package: &Package) -> Option<&Target> {
    let binaries = || package.targets.iter().filter(|target| target.is_bin());
    let main = package.default_run.as_ref().unwrap_or(&package.name);
    let named = binaries().find(|target| target.name == *main);
    named.or(binaries().exactly_one().ok())
}
