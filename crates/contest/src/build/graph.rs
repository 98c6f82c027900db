//! Builds the bundler's graph of the crates that a solution depends on, from Cargo's resolution.

use crate::workspace::{Features, Problem, Resolution, Unit, is_published};
use anyhow::Result;
use cargo_metadata::{DependencyKind, Package, PackageId, Target};
use contest_bundler::{Crate, CrateId, CrateKind, Graph, MAX_CRATE_BYTES, SOLUTION};
use std::collections::BTreeMap;

/// The graph of `program`, which is the crate `SOLUTION`, and of everything that it depends on.
pub fn resolve(
    problem: &Problem,
    program: &Target,
    judge: &contest_bundler::Target,
) -> Result<Graph> {
    let workspace = problem.workspace;
    let package = problem.package;
    let mut builder = GraphBuilder {
        resolution: workspace.resolution()?,
        features: workspace.features(Unit { package, target: program })?,
        program: &package.id,
        judge,
        crates: Graph::new(),
    };
    builder.add(package, program)?;
    // A binary or an example may also use the library of its own package.
    if let Some(own) = library(package) {
        let id = builder.add(package, own)?;
        builder.crates[SOLUTION].dependencies.insert(own.name.clone(), id);
    }
    Ok(builder.crates)
}

fn library(package: &Package) -> Option<&Target> {
    let mut targets = package.targets.iter();
    targets.find(|target| target.is_lib() || target.is_rlib() || target.is_proc_macro())
}

/// The total bytes of the `.rs` files in and below the folder of the library's root file.
fn source_size(library: &Target) -> u64 {
    let files = walkdir::WalkDir::new(library.src_path.with_file_name("")).into_iter().flatten();
    let code =
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    code.flat_map(|file| file.metadata()).map(|file| file.len()).sum()
}

struct GraphBuilder<'a> {
    resolution: &'a Resolution,
    /// The solution's package.
    program: &'a PackageId,
    features: Features,
    judge: &'a contest_bundler::Target,
    crates: Graph,
}

impl GraphBuilder<'_> {
    /// Adds a crate to the graph. If it is to be inlined, its dependencies are added too.
    fn add(&mut self, package: &Package, target: &Target) -> Result<CrateId> {
        let kind = if self.judge.provides(package) {
            CrateKind::Provided
        } else if target.is_proc_macro() {
            CrateKind::ProcMacro
        } else if *package.name == "libc" {
            CrateKind::Native
        } else if is_published(package) && source_size(target) > MAX_CRATE_BYTES {
            CrateKind::TooLarge
        } else {
            CrateKind::Inlined
        };
        let no_features = Default::default();
        let fallback_features =
            if package.id == *self.program { &self.features.of_program } else { &no_features };
        let id = self.crates.alloc(Crate {
            package: package.clone(),
            name: target.name.replace('-', "_"),
            root_file: target.src_path.clone().into(),
            edition: target.edition,
            features: self.features.of(package).unwrap_or(fallback_features).clone(),
            dependencies: BTreeMap::new(),
            kind,
            is_published: is_published(package),
        });
        if kind != CrateKind::Inlined {
            return Ok(id);
        }
        let (_, node) = self.resolution.package(&package.id)?;
        let is_usable = |kind| {
            kind == DependencyKind::Normal
                || (kind == DependencyKind::Development && target.is_example())
        };
        for dependency in &node.deps {
            if dependency.dep_kinds.iter().any(|info| is_usable(info.kind))
                && let Some(found) = self.find_or_add(&dependency.pkg)?
            {
                self.crates[id].dependencies.insert(dependency.name.clone(), found);
            }
        }
        Ok(id)
    }

    /// The ID of a package's library, which is added on first use. `None` if the package has no
    /// library, or if Cargo does not build it for this program.
    fn find_or_add(&mut self, id: &PackageId) -> Result<Option<CrateId>> {
        // Skip the first crate: it is the solution, not a library.
        if let Some((known, _)) =
            self.crates.iter().skip(1).find(|(_, krate)| krate.package.id == *id)
        {
            return Ok(Some(known));
        }
        let (package, _) = self.resolution.package(id)?;
        let is_built =
            |target: &&Target| target.is_proc_macro() || self.features.of(package).is_some();
        library(package).filter(is_built).map(|target| self.add(package, target)).transpose()
    }
}
