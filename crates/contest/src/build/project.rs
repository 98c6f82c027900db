//! One solution's files, and what Cargo builds for it.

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

pub struct Project<'a> {
    pub crates: Graph,
    problem: &'a Problem<'a>,
    /// The target whose dependencies the solution has.
    program: &'a Target,
    pub rustc: Rustc,
    fingerprint: RefCell<&'a mut Fingerprint>,
    /// What Cargo builds for it. That is done only if a build script, or a crate that is not
    /// inlined, is needed.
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
        // A source that is already a bundle holds its libraries, so it depends only on the judge's
        // crates.
        if let Some(text) =
            files::read_text(entry).ok().filter(|text| contest_bundler::is_bundle(text))
        {
            let mut outside = crates[SOLUTION].dependencies.clone();
            outside.retain(|_, krate| crates[*krate].kind == CrateKind::Provided);
            let solution = &mut crates[SOLUTION];
            solution.dependencies = outside;
            solution.edition = contest_bundler::edition_of(&text).unwrap_or(solution.edition);
        }
        let (rustc, fingerprint) = (Rustc::new(problem)?, RefCell::new(fingerprint));
        Ok(Project { crates, problem, program, rustc, fingerprint, build: Lazy::default() })
    }

    /// Reads a file and notes what it held, unless it belongs to a crate that Cargo fetched.
    fn read(&self, file: &Path) -> Result<Vec<u8>> {
        let (content, mut packages) =
            (files::read(file), self.crates.values().map(|it| &it.package));
        let holds = |package: &Package| file.starts_with(package.manifest_path.with_file_name(""));
        if !packages.any(|package| package.source.is_some() && holds(package)) {
            self.fingerprint.borrow_mut().add_file(file, content.as_deref().ok());
        }
        content
    }

    fn build(&self) -> Result<&Artifacts> {
        let workspace = self.problem.workspace;
        let unit = Unit { package: self.problem.package, target: self.program };
        let build = || {
            // Only a run of the user's build scripts tells what they read. So Cargo runs again once
            // those inputs have been noted, until it names no others.
            let (mut built, mut noted) = (workspace.dependencies(unit)?, BTreeSet::new());
            while let inputs = built.script_inputs()
                && !inputs.is_subset(&noted)
            {
                let trees = inputs.iter().cloned().map(Input::Tree);
                self.fingerprint.borrow_mut().add(trees, &mut CurrentDigests::of(workspace));
                noted.extend(inputs);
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

    fn link(&self, name: &str, krate: CrateId) -> Result<Vec<String>> {
        let (details, build) = (&self.crates[krate], self.build()?);

        let own = build.compiled.iter().filter(|artifact| {
            artifact.package_id == details.package.id && !artifact.target.is_custom_build()
        });
        // A crate that a build script also uses is built twice; the program's is the optimised one.
        let artifact = own.max_by_key(|artifact| artifact.profile.opt_level != "0");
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

    fn script(&self, krate: CrateId) -> Result<Script> {
        let (krate, mut script) = (&self.crates[krate], Script::default());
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

/// What Cargo gives `env!`.
fn cargo_variables(package: &Package, crate_name: &str) -> BTreeMap<String, String> {
    let given = |text: &Option<String>| text.clone().unwrap_or_default();
    let (version, folder) = (&package.version, package.manifest_path.parent());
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
