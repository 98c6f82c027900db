//! Gives the bundler what it needs to know about one solution: its crates, their source files, and
//! what Cargo builds for them. The files that the bundler reads are added to the fingerprint.

use super::{BuildRequest, CurrentDigests, Fingerprint, Input, graph, rustc::Rustc};
use crate::files;
use crate::lazy::Lazy;
use crate::workspace::{Artifacts, Problem, Unit};
use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use contest_bundler::{Compiler, CrateId, CrateKind, Graph, Host, SOLUTION, Script, Sources};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{cell::RefCell, sync::Arc};

/// A solution and its dependencies. It implements the bundler's `Host` and `Sources`.
pub struct Project<'a> {
    pub crates: Graph,
    problem: &'a Problem<'a>,
    /// The Cargo target whose dependencies the solution may use.
    program: &'a Target,
    pub rustc: Rustc,
    fingerprint: RefCell<&'a mut Fingerprint>,
    /// Cargo's build of the dependencies. It is run only when a build script's output, or a crate
    /// that is not inlined, is needed.
    build: Lazy<Arc<Artifacts>>,
}

impl<'a> Project<'a> {
    pub fn new(
        problem: &'a Problem,
        program: &'a Target,
        BuildRequest { source: entry, site, .. }: BuildRequest,
        fingerprint: &'a mut Fingerprint,
    ) -> Result<Project<'a>> {
        let inputs = [Input::Tool, Input::Rust, Input::resolution(problem, problem.binary, site)];
        fingerprint.add(inputs, &mut CurrentDigests::of(problem.workspace));
        let mut crates = graph::resolve(problem, program, &site.target())?;
        crates[SOLUTION].root_file = entry.into();
        // A source that is already a bundle contains its libraries, so it depends only on the
        // crates that the judge provides.
        if let Some(text) =
            files::read_text(entry).ok().filter(|text| contest_bundler::is_bundle(text))
        {
            let mut provided = crates[SOLUTION].dependencies.clone();
            provided.retain(|_, krate| crates[*krate].kind == CrateKind::Provided);
            let solution = &mut crates[SOLUTION];
            solution.dependencies = provided;
            solution.edition = contest_bundler::edition_of(&text).unwrap_or(solution.edition);
        }
        let rustc = Rustc::new(problem)?;
        let fingerprint = RefCell::new(fingerprint);
        Ok(Project { crates, problem, program, rustc, fingerprint, build: Lazy::default() })
    }

    /// Reads a file and adds it to the fingerprint. Files of registry and Git dependencies are not
    /// added, since they do not change.
    fn read(&self, file: &Path) -> Result<Vec<u8>> {
        let content = files::read(file);
        let mut packages = self.crates.values().map(|krate| &krate.package);
        let contains_file =
            |package: &Package| file.starts_with(package.manifest_path.with_file_name(""));
        let is_downloaded =
            packages.any(|package| package.source.is_some() && contains_file(package));
        if !is_downloaded {
            self.fingerprint.borrow_mut().add_file(file, content.as_deref().ok());
        }
        content
    }

    /// Has Cargo build the dependencies, on first use.
    fn build(&self) -> Result<&Artifacts> {
        let workspace = self.problem.workspace;
        let unit = Unit { package: self.problem.package, target: self.program };
        let build = || {
            // A build script's inputs are known only after it has run, but must be fingerprinted
            // before they are read. So fingerprint them and rebuild, until no new input appears.
            let mut built = workspace.dependencies(unit)?;
            let mut fingerprinted = BTreeSet::new();
            while let inputs = built.script_inputs()
                && !inputs.is_subset(&fingerprinted)
            {
                let trees = inputs.iter().cloned().map(Input::Tree);
                self.fingerprint.borrow_mut().add(trees, &mut CurrentDigests::of(workspace));
                fingerprinted.extend(inputs);
                built = workspace.rebuild_dependencies(unit)?;
            }
            Ok(built)
        };
        Ok(self.build.get(build)?)
    }
}

impl Host for Project<'_> {
    fn compiler(&self) -> &dyn Compiler {
        &self.rustc
    }

    /// The rustc flags that link Cargo's build of `krate` under this name.
    fn link(&self, name: &str, krate: CrateId) -> Result<Vec<String>> {
        let details = &self.crates[krate];
        let build = self.build()?;

        let candidates = build.compiled.iter().filter(|artifact| {
            artifact.package_id == details.package.id && !artifact.target.is_custom_build()
        });
        // A crate that a build script also uses is built twice; the program's is the optimised one.
        let artifact = candidates.max_by_key(|artifact| artifact.profile.opt_level != "0");
        let artifact = artifact.with_context(|| format!("Cargo did not build {}", details.name))?;
        // A crate's metadata may be in an `.rmeta` file of its own.
        let kinds = ["rlib", "rmeta", std::env::consts::DLL_EXTENSION];
        let files = artifact
            .filenames
            .iter()
            .filter(|file| kinds.contains(&file.extension().unwrap_or_default()));
        let externs = files.map(|file| format!("--extern={name}={file}"));
        // The crate's own dependencies may be in any folder that Cargo wrote a library to.
        let libraries = build.compiled.iter().filter(|artifact| {
            !(artifact.target.is_bin()
                || artifact.target.is_example()
                || artifact.target.is_custom_build())
        });
        let folders =
            libraries.flat_map(|artifact| &artifact.filenames).filter_map(|file| file.parent());
        let folders = folders.sorted().dedup().map(|folder| format!("-Ldependency={folder}"));
        Ok(externs.chain(folders).collect())
    }
}

impl Sources for Project<'_> {
    fn name(&self, file: &Path) -> String {
        files::shown(file)
    }

    fn exists(&self, file: &Path) -> bool {
        self.read(file).is_ok()
    }

    fn text(&self, file: &Path) -> Result<String> {
        files::decode(file, &self.read(file)?)
    }

    fn bytes(&self, file: &Path) -> Result<Vec<u8>> {
        self.read(file)
    }

    /// The `cfg`s and environment variables that Cargo and the crate's build script give the crate.
    fn script(&self, krate: CrateId) -> Result<Script> {
        let krate = &self.crates[krate];
        let mut script = Script::default();
        let package = &krate.package;
        script.variables = cargo_variables(package, &krate.name);
        if krate.kind == CrateKind::Inlined && package.targets.iter().any(Target::is_custom_build) {
            let ran = self.build()?.scripts.iter().find(|ran| ran.package_id == package.id);
            let ran = ran.with_context(|| {
                format!("Cargo did not run the build script of {}", package.name)
            })?;
            script.cfgs = ran.cfgs.iter().map(|cfg| cfg.replace(" = ", "=")).collect();
            script.variables.extend(ran.env.iter().cloned());
            script.variables.insert("OUT_DIR".into(), ran.out_dir.to_string());
            script.set_by_script = ran.env.iter().map(|(name, _)| name.clone()).collect();
            script.links_a_library = !ran.linked_libs.is_empty();
        }
        Ok(script)
    }

    /// The texts of the crate's licence files, or `None` if it is a member of the user's workspace.
    fn licence(&self, krate: CrateId) -> Option<Vec<String>> {
        let package = &self.crates[krate].package;
        let members = &self.problem.workspace.members;
        if members.iter().any(|member| member.id == package.id) {
            return None;
        }
        let entries = files::entries(package.manifest_path.with_file_name("").as_ref());
        let named = entries.filter(|entry| {
            let name = entry.file_name().to_string_lossy().to_uppercase();
            name.starts_with("LICEN") || name.starts_with("UNLICEN")
        });
        let declared = package.license_file().map(Into::into);
        let paths = named.map(|entry| entry.path()).chain(declared);
        let texts = paths.flat_map(|path| self.text(&path));
        Some(texts.unique().collect())
    }
}

/// The `CARGO_*` variables that Cargo sets for a crate, which it can read with `env!`.
fn cargo_variables(package: &Package, crate_name: &str) -> BTreeMap<String, String> {
    let given = |text: &Option<String>| text.clone().unwrap_or_default();
    let version = &package.version;
    let folder = package.manifest_path.parent();
    let variables = [
        ("CRATE_NAME", crate_name.into()),
        ("MANIFEST_DIR", folder.iter().join("")),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", given(&package.description)),
        ("PKG_HOMEPAGE", given(&package.homepage)),
        ("PKG_LICENSE", given(&package.license)),
        ("PKG_REPOSITORY", given(&package.repository)),
    ];
    variables.map(|(name, value)| (format!("CARGO_{name}"), value)).into()
}
