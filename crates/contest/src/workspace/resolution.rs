//! The versions and features that Cargo chooses. Cargo is slow to answer in a large workspace, so
//! it is asked once for all problems.

use super::{Problem, Site, Unit, Workspace, cargo, stdout_of};
use crate::digest::digest;
use crate::{cache::Cache, files};
use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Node, Package, PackageId};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The workspace's dependency graph, from `cargo metadata`.
pub struct Resolution {
    packages: HashMap<PackageId, Package>,
    nodes: HashMap<PackageId, Node>,
    /// A digest of the workspace's own manifest.
    manifest_digest: String,
}

/// The features that are on in one build.
pub struct Features {
    /// The features of the program's own package.
    pub of_program: BTreeSet<String>,
    /// The features of the other packages, by each one's name and version.
    others: BTreeMap<[String; 2], BTreeSet<String>>,
}

impl Resolution {
    pub(super) fn of(workspace: &Workspace) -> Result<Resolution> {
        let manifest_digest = files::digest(&workspace.root.join("Cargo.toml"));
        let arguments = ["metadata", "--format-version=1", "--filter-platform"];
        let json =
            stdout_of(cargo(&workspace.root).args(arguments).arg(&workspace.toolchain()?.host))?;
        let Metadata { packages, resolve, .. } = MetadataCommand::parse(json)?;
        let nodes = resolve.into_iter().flat_map(|resolve| resolve.nodes);
        Ok(Resolution {
            packages: packages.into_iter().map(|package| (package.id.clone(), package)).collect(),
            nodes: nodes.map(|node| (node.id.clone(), node)).collect(),
            manifest_digest,
        })
    }

    pub fn package(&self, id: &PackageId) -> Result<(&Package, &Node)> {
        self.packages.get(id).zip(self.nodes.get(id)).context("Cargo resolved no dependencies")
    }

    /// The packages that Cargo finds by a path.
    pub fn local_packages(&self) -> impl Iterator<Item = &Package> {
        self.packages.values().filter(|package| package.source.is_none())
    }

    /// This package, and all packages that are reachable from it through dependencies.
    pub fn with_dependencies<'a>(&'a self, id: &'a PackageId) -> BTreeSet<&'a PackageId> {
        let mut reachable = BTreeSet::new();
        let mut worklist = vec![id];
        while let Some(id) = worklist.pop() {
            if reachable.insert(id)
                && let Some(node) = self.nodes.get(id)
            {
                worklist.extend(&node.dependencies);
            }
        }
        reachable
    }
}

impl Workspace {
    /// A digest of all that Cargo says of a program's dependencies. Two programs with the same
    /// dependencies have the same key, so they share what is cached under it.
    pub fn dependency_key(&self, unit: Unit) -> Result<String> {
        let resolution = self.resolution()?;
        let own_id = &unit.package.id;
        let digest_of_package = |id| {
            let (package, node) = resolution.package(id)?;
            let requirements = (&package.dependencies, &package.features);
            anyhow::Ok(match &package.source {
                // A downloaded package never changes, so its id is enough.
                Some(_) => digest((id, &node.dependencies)),
                // The program's own name and path are left out, so that others can share the key.
                None if id == own_id => digest((requirements, &node.dependencies)),
                None => digest((package, &node.dependencies)),
            })
        };
        let packages = resolution.with_dependencies(own_id).into_iter();
        let mut digests: Vec<_> = packages.map(digest_of_package).try_collect()?;
        digests.sort();
        let rustc_version = &self.toolchain()?.version;
        Ok(digest((&resolution.manifest_digest, rustc_version, unit.target.is_example(), digests)))
    }

    /// The features that are on for one program. They come from `cargo tree`, since `cargo
    /// metadata` merges the features that all members ask for.
    pub fn features(&self, unit: Unit) -> Result<Features> {
        let name = self.dependency_key(unit)? + ".features";
        let lines = Cache::open(&self.target)?.get_or_insert_with(&name, || {
            let edges = if unit.target.is_example() { "normal,dev" } else { "normal" };
            let mut tree = cargo(&self.root);
            tree.args(["tree", "--prefix=none", "--format={f} {p}"]);
            tree.args(["--edges", edges, "--edges=no-proc-macro"]);
            tree.args(["--package", &unit.package.id.repr]);
            stdout_of(tree.args(["--target", &self.toolchain()?.host]))
        })?;
        // Each line is `FEATURE,FEATURE NAME vVERSION`. The first is the program's own package.
        let mut lines = lines.lines().filter_map(|line| {
            let (features, name, version) = line.split(' ').next_tuple()?;
            let features = features.split(',').filter(|name| !name.is_empty()).map(String::from);
            Some(([name.into(), version.trim_start_matches('v').into()], features.collect()))
        });
        Ok(Features { of_program: lines.next().unwrap_or_default().1, others: lines.collect() })
    }
}

impl Problem<'_> {
    /// A digest of all that Cargo and the manifests say about the problem's bundle for this online
    /// judge. It stays the same when another problem turns on an optional dependency, or when this one
    /// is marked as solved.
    pub fn resolution_digest(&self, site: &Site) -> Result<String> {
        let mut own = without_dev_targets(self.package);
        if let Some(serde_json::Value::Object(settings)) = own.metadata.get_mut("problem") {
            settings.remove("unsolved");
        }
        let resolution = self.workspace.resolution()?;
        let features = self.workspace.features(self.unit())?;
        let ids = resolution.with_dependencies(&self.package.id).into_iter();
        let dependencies = ids.flat_map(|id| resolution.package(id)).filter_map(|(package, _)| {
            // Only a local package's manifest can change.
            let manifest = package.source.is_none().then(|| without_dev_targets(package));
            Some((&package.id, features.of(package)?, manifest))
        });
        let program = (own, self.binary, &features.of_program);
        let judge = (site.target(), site.rust_version, self.stack());
        Ok(digest((&resolution.manifest_digest, program, dependencies.collect_vec(), judge)))
    }
}

/// A package without its examples, tests and benchmarks, which do not affect a bundle.
fn without_dev_targets(package: &Package) -> Package {
    let mut package = package.clone();
    package
        .targets
        .retain(|target| !(target.is_example() || target.is_test() || target.is_bench()));
    package
}

impl Features {
    /// The features of a dependency. `None` if the program does not depend on this package.
    pub fn of(&self, package: &Package) -> Option<&BTreeSet<String>> {
        self.others.get(&[package.name.to_string(), package.version.to_string()])
    }

    /// Whether each package that is in both builds has the same features in both.
    pub fn agree(&self, other: &Features) -> bool {
        other.others.iter().all(|(name, on)| self.others.get(name).is_none_or(|ours| ours == on))
    }

    /// Adds the dependencies of another build.
    pub fn extend(&mut self, other: Features) {
        self.others.extend(other.others);
    }
}
