//! The versions and features that Cargo chooses. Its answers take time that grows with the
//! workspace, so it is asked once for all problems.

use super::{Workspace, cargo, stdout_of};
use crate::cache::Cache;
use crate::files;
use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Node, Package, PackageId, Target};
use std::collections::{BTreeSet, HashMap};

pub struct Resolution {
    packages: HashMap<PackageId, Package>,
    nodes: HashMap<PackageId, Node>,
    /// Of all that Cargo said, and of the workspace's manifest.
    digest: String,
}

/// The features that are on in one program's build.
pub struct Features {
    /// Lines of `feature,feature name vVERSION …`, of which the first is about the program.
    lines: String,
    program: PackageId,
}

impl Resolution {
    pub(super) fn of(workspace: &Workspace) -> Result<Resolution> {
        let arguments = ["metadata", "--format-version=1", "--filter-platform"];
        let said =
            stdout_of(cargo(&workspace.root).args(arguments).arg(&workspace.toolchain()?.host))?;
        let digest = Cache::key((&said, files::read(&workspace.root.join("Cargo.toml"))?));
        let Metadata { packages, resolve, .. } = MetadataCommand::parse(said)?;
        let nodes = resolve.into_iter().flat_map(|resolve| resolve.nodes);
        Ok(Resolution {
            packages: packages.into_iter().map(|package| (package.id.clone(), package)).collect(),
            nodes: nodes.map(|node| (node.id.clone(), node)).collect(),
            digest,
        })
    }

    pub fn package(&self, id: &PackageId) -> Result<(&Package, &Node)> {
        self.packages.get(id).zip(self.nodes.get(id)).context("Cargo resolved no dependencies")
    }
}

impl Workspace {
    /// The same for any two programs that ask the same of their dependencies.
    pub fn demands(&self, package: &Package, program: &Target) -> Result<String> {
        let asked = (&package.dependencies, &package.features, program.is_example());
        Ok(Cache::key((&self.resolution()?.digest, serde_json::to_string(&asked)?)))
    }

    /// `cargo metadata` merges the features that all members ask for; `cargo tree` gives this one's.
    pub fn features(&self, package: &Package, program: &Target) -> Result<Features> {
        let name = self.demands(package, program)? + ".features";
        let lines = Cache::open(&self.target)?.remember(&name, || {
            let edges = if program.is_example() { "normal,dev" } else { "normal" };
            let mut tree = cargo(&self.root);
            tree.args(["tree", "--prefix=none", "--format={f} {p}", "--color=never"]);
            tree.args(["--edges", edges, "--edges=no-proc-macro", "--package", &package.id.repr]);
            stdout_of(tree.args(["--target", &self.toolchain()?.host]))
        })?;
        Ok(Features { lines, program: package.id.clone() })
    }
}

impl Features {
    /// `None` if the package is no part of the build.
    pub fn of(&self, package: &Package) -> Option<BTreeSet<String>> {
        let wanted = [package.name.to_string(), format!("v{}", package.version)];
        self.lines.lines().find_map(|line| {
            let mut words = line.split(' ');
            let features = words.next()?.split(',').filter(|name| !name.is_empty());
            let is_it = package.id == self.program || words.take(2).eq(&wanted);
            is_it.then(|| features.map(String::from).collect())
        })
    }
}
