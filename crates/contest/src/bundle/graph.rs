//! The crates that a solution depends on, as Cargo resolved them.

use crate::workspace::{Problem, cargo, is_published, stdout_of};
use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package, PackageId, Target};
use contest_bundler::{Crate, CrateId, CrateKind, Graph, LARGEST_CRATE, SOLUTION};
use std::collections::{BTreeMap, BTreeSet};

/// The program, then everything that it depends on.
pub fn resolve(
    problem: &Problem,
    program: &Target,
    judge: &contest_bundler::Target,
    host: &str,
) -> Result<Graph> {
    let (root, package) = (&problem.workspace.root, problem.package);
    // `cargo metadata` merges the features that all members ask for; `cargo tree` gives this one's.
    let (metadata, features) = std::thread::scope(|scope| {
        let edges =
            if program.is_example() { "normal,dev,no-proc-macro" } else { "normal,no-proc-macro" };
        let tree = [
            "tree",
            "--edges",
            edges,
            "--prefix=none",
            "--format={f} {p}",
            "--color=never",
            "--target",
            host,
        ];
        let features = scope
            .spawn(move || stdout_of(cargo(root).args(tree).args(["--package", &package.id.repr])));
        let metadata = ["metadata", "--format-version=1", "--filter-platform", host];
        (stdout_of(cargo(root).args(metadata)), features.join().unwrap())
    });
    let mut builder = Builder {
        metadata: &MetadataCommand::parse(metadata?)?,
        features: &features?,
        judge,
        crates: Graph::new(),
    };
    builder.add(package, program)?;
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

fn source_size(library: &Target) -> u64 {
    let files = walkdir::WalkDir::new(library.src_path.with_file_name("")).into_iter().flatten();
    let code =
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    code.flat_map(|file| file.metadata()).map(|file| file.len()).sum()
}

struct Builder<'a> {
    metadata: &'a Metadata,
    /// Lines of `feature,feature name vVERSION …`.
    features: &'a str,
    judge: &'a contest_bundler::Target,
    crates: Graph,
}

impl Builder<'_> {
    fn add(&mut self, package: &Package, target: &Target) -> Result<CrateId> {
        let kind = match () {
            () if self.judge.provides(package) => CrateKind::Provided,
            () if target.is_proc_macro() => CrateKind::ProcMacro,
            () if *package.name == "libc" => CrateKind::Native,
            () if is_published(package) && source_size(target) > LARGEST_CRATE => {
                CrateKind::TooLarge
            }
            () => CrateKind::Inlined,
        };
        let id = self.crates.alloc(Crate {
            package: package.clone(),
            name: target.name.replace('-', "_"),
            root_file: target.src_path.clone().into(),
            edition: target.edition,
            features: self.features_of(package).unwrap_or_default(),
            dependencies: BTreeMap::new(),
            kind,
            is_published: is_published(package),
        });
        if kind != CrateKind::Inlined {
            return Ok(id);
        }
        let mut nodes = self.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let node =
            nodes.find(|node| node.id == package.id).context("Cargo resolved no dependencies")?;
        let counts = |kind| {
            kind == DependencyKind::Normal
                || (kind == DependencyKind::Development && target.is_example())
        };
        for dependency in &node.deps {
            if dependency.dep_kinds.iter().any(|kind| counts(kind.kind))
                && let Some(found) = self.find_or_add(&dependency.pkg)?
            {
                self.crates[id].dependencies.insert(dependency.name.clone(), found);
            }
        }
        Ok(id)
    }

    fn find_or_add(&mut self, id: &PackageId) -> Result<Option<CrateId>> {
        if let Some((known, _)) =
            self.crates.iter().skip(1).find(|(_, krate)| krate.package.id == *id)
        {
            return Ok(Some(known));
        }
        let package = &self.metadata[id];
        let is_built =
            |target: &&Target| target.is_proc_macro() || self.features_of(package).is_some();
        library(package).filter(is_built).map(|target| self.add(package, target)).transpose()
    }

    /// `None` if the package is no part of the solution's build.
    fn features_of(&self, package: &Package) -> Option<BTreeSet<String>> {
        let wanted = [package.name.to_string(), format!("v{}", package.version)];
        self.features.lines().find_map(|line| {
            let mut words = line.split(' ');
            let features = words.next()?.split(',').filter(|name| !name.is_empty());
            words.take(2).eq(&wanted).then(|| features.map(String::from).collect())
        })
    }
}
