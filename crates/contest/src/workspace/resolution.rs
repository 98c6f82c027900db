//! The versions and features that Cargo chooses. Cargo is slow to answer in a large workspace, so
//! it is asked once for all problems.

use super::{Problem, Site, Unit, Workspace, cargo, stdout_of};
use crate::digest::digest;
use crate::{cache::Cache, files};
use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Node, Package, PackageId};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub struct Resolution {
    packages: HashMap<PackageId, Package>,
    nodes: HashMap<PackageId, Node>,
    /// A digest of the workspace's own manifest.
    root: String,
}

/// The features that are on in one build.
pub struct Features {
    pub of_program: BTreeSet<String>,
    /// The features of the other packages, by each one's name and version.
    others: BTreeMap<[String; 2], BTreeSet<String>>,
}

impl Resolution {
    pub(super) fn of(workspace: &Workspace) -> Result<Resolution> {
        let root = files::digest(&workspace.root.join("Cargo.toml"));
        let arguments = ["metadata", "--format-version=1", "--filter-platform"];
        let said =
            stdout_of(cargo(&workspace.root).args(arguments).arg(&workspace.toolchain()?.host))?;
        let Metadata { packages, resolve, .. } = MetadataCommand::parse(said)?;
        let nodes = resolve.into_iter().flat_map(|resolve| resolve.nodes);
        Ok(Resolution {
            packages: packages.into_iter().map(|package| (package.id.clone(), package)).collect(),
            nodes: nodes.map(|node| (node.id.clone(), node)).collect(),
            root,
        })
    }

    pub fn package(&self, id: &PackageId) -> Result<(&Package, &Node)> {
        self.packages.get(id).zip(self.nodes.get(id)).context("Cargo resolved no dependencies")
    }

    /// The packages that Cargo finds by a path.
    pub fn local_packages(&self) -> impl Iterator<Item = &Package> {
        self.packages.values().filter(|package| package.source.is_none())
    }

    /// This package, and every one that it may need.
    pub fn with_dependencies<'a>(&'a self, id: &'a PackageId) -> BTreeSet<&'a PackageId> {
        let (mut found, mut due) = (BTreeSet::new(), vec![id]);
        while let Some(id) = due.pop() {
            if found.insert(id) {
                due.extend(self.nodes.get(id).into_iter().flat_map(|node| &node.dependencies));
            }
        }
        found
    }
}

impl Workspace {
    /// A digest of all that Cargo says of a program's dependencies. Two programs with the same
    /// dependencies have the same key, so they share what is cached under it.
    pub fn dependency_key(&self, unit: Unit) -> Result<String> {
        let (all, own) = (self.resolution()?, &unit.package.id);
        let facts = |id| {
            let (package, node) = all.package(id)?;
            let asks = (&package.dependencies, &package.features);
            anyhow::Ok(match &package.source {
                Some(_) => digest((id, &node.dependencies)),
                None if id == own => digest((asks, &node.dependencies)),
                None => digest((package, &node.dependencies)),
            })
        };
        let needed: Vec<_> = all.with_dependencies(own).into_iter().map(facts).try_collect()?;
        let needed = needed.into_iter().sorted().collect_vec();
        Ok(digest((&all.root, &self.toolchain()?.version, unit.target.is_example(), needed)))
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
        let mut lines = lines.lines().filter_map(|line| {
            let (features, name, version) = line.split(' ').next_tuple()?;
            let features = features.split(',').filter(|name| !name.is_empty()).map(String::from);
            Some(([name.into(), version.trim_start_matches('v').into()], features.collect()))
        });
        Ok(Features { of_program: lines.next().unwrap_or_default().1, others: lines.collect() })
    }
}

impl Problem<'_> {
    /// A digest of all that Cargo and the manifests say about its bundle for this judge. It stays
    /// the same when another problem turns on an optional dependency, or when this one is accepted.
    pub fn resolution_digest(&self, site: &Site) -> Result<String> {
        let mut own = without_dev_targets(self.package);
        if let Some(settings) = own.metadata.get_mut("problem").and_then(|it| it.as_object_mut()) {
            settings.remove("unsolved");
        }
        let (all, features) = (self.workspace.resolution()?, self.workspace.features(self.unit())?);
        let packages =
            all.with_dependencies(&self.package.id).into_iter().flat_map(|id| all.package(id));
        let dependencies = packages.filter_map(|(package, _)| {
            let manifest = package.source.is_none().then(|| without_dev_targets(package));
            Some((&package.id, features.of(package)?, manifest))
        });
        let program = (own, self.binary, &features.of_program);
        let judge = (site.target(), site.rust_version, self.stack());
        Ok(digest((&all.root, program, dependencies.collect_vec(), judge)))
    }
}

/// A package without its examples, tests and benchmarks, which come and go.
fn without_dev_targets(package: &Package) -> Package {
    let mut package = package.clone();
    package.targets.retain(|it| !(it.is_example() || it.is_test() || it.is_bench()));
    package
}

impl Features {
    /// `None` if the program does not depend on this package.
    pub fn of(&self, package: &Package) -> Option<&BTreeSet<String>> {
        self.others.get(&[package.name.to_string(), package.version.to_string()])
    }

    /// Whether each package that is in both builds has the same features in both.
    pub fn agree(&self, other: &Features) -> bool {
        other.others.iter().all(|(name, on)| self.others.get(name).is_none_or(|ours| ours == on))
    }

    pub fn extend(&mut self, other: Features) {
        self.others.extend(other.others);
    }
}
