//! The crates that a solution depends on, as Cargo resolved them.

use crate::workspace::{Problem, Site, cargo, stdout_of};
use anyhow::{Context, Result};
use cargo_metadata::{
    DependencyKind, Edition, Metadata, MetadataCommand, Package, PackageId, Target,
};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub type CrateId = usize;
pub const SOLUTION: CrateId = 0;

pub struct Crate {
    pub package: Package,
    /// The name that it has in paths, unless a dependent renames it.
    pub name: String,
    pub root_file: PathBuf,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    /// By the names that this crate uses for them.
    pub dependencies: BTreeMap<String, CrateId>,
    /// The judge has it, so it stays outside the bundle.
    pub provided: bool,
    pub is_member: bool,
    pub is_proc_macro: bool,
}

impl Crate {
    /// Why it cannot be inlined, and what to do, if that is so.
    pub fn obstacle(&self) -> Option<&'static str> {
        if self.is_proc_macro {
            Some(
                "is a procedural macro, which only works as a crate of its own. Write out what the \
                  macro does (for buffered output, use a BufWriter), or bundle for a judge that has the crate",
            )
        } else if self.package.targets.iter().any(Target::is_custom_build) {
            Some(
                "has a build script, which a judge would not run. Use a crate without one, or copy \
                  the code that you need into a library crate of this workspace",
            )
        } else {
            None
        }
    }
}

/// The solution, then everything that it depends on.
pub fn resolve(problem: &Problem, site: Site, host: &str) -> Result<Vec<Crate>> {
    let root = &problem.workspace.root;
    // `cargo metadata` merges the features that all members ask for; `cargo tree` gives this one's.
    let (metadata, features) = std::thread::scope(|scope| {
        let tree = [
            "tree",
            "--edges=normal",
            "--prefix=none",
            "--format={f} {p}",
            "--color=never",
        ];
        let id = &problem.package.id.repr;
        let features =
            scope.spawn(move || stdout_of(cargo(root).args(tree).args(["--package", id])));
        let metadata = ["metadata", "--format-version=1", "--filter-platform", host];
        (
            stdout_of(cargo(root).args(metadata)),
            features.join().unwrap(),
        )
    });
    let mut graph = Graph {
        metadata: &MetadataCommand::parse(metadata?)?,
        features: &features?,
        site,
        crates: Vec::new(),
    };
    graph.add(problem.package, problem.binary)?;
    if let Some(own) = library(problem.package) {
        let id = graph.add(problem.package, own)?;
        graph.crates[SOLUTION]
            .dependencies
            .insert(own.name.clone(), id);
    }
    Ok(graph.crates)
}

fn library(package: &Package) -> Option<&Target> {
    let mut targets = package.targets.iter();
    targets.find(|target| target.is_lib() || target.is_rlib() || target.is_proc_macro())
}

struct Graph<'a> {
    metadata: &'a Metadata,
    /// Lines of `feature,feature name vVERSION …`.
    features: &'a str,
    site: Site,
    crates: Vec<Crate>,
}

impl Graph<'_> {
    fn add(&mut self, package: &Package, target: &Target) -> Result<CrateId> {
        let (id, provided) = (self.crates.len(), self.site.provides(package));
        self.crates.push(Crate {
            package: package.clone(),
            name: target.name.replace('-', "_"),
            root_file: target.src_path.clone().into(),
            edition: target.edition,
            features: self.features_of(package).unwrap_or_default(),
            dependencies: BTreeMap::new(),
            provided,
            is_member: self.metadata.workspace_members.contains(&package.id),
            is_proc_macro: target.is_proc_macro(),
        });
        if provided || target.is_proc_macro() {
            return Ok(id);
        }
        let mut nodes = self
            .metadata
            .resolve
            .iter()
            .flat_map(|resolve| &resolve.nodes);
        let node = nodes
            .find(|node| node.id == package.id)
            .context("Cargo resolved no dependencies")?;
        for dependency in &node.deps {
            if dependency
                .dep_kinds
                .iter()
                .any(|kind| kind.kind == DependencyKind::Normal)
                && let Some(found) = self.find_or_add(&dependency.pkg)?
            {
                self.crates[id]
                    .dependencies
                    .insert(dependency.name.clone(), found);
            }
        }
        Ok(id)
    }

    fn find_or_add(&mut self, id: &PackageId) -> Result<Option<CrateId>> {
        if let Some(known) = self.crates.iter().position(|krate| krate.package.id == *id) {
            return Ok(Some(known));
        }
        let package = &self.metadata[id];
        let target = library(package).filter(|_| self.features_of(package).is_some());
        target.map(|target| self.add(package, target)).transpose()
    }

    /// `None` if the package is no part of the solution's build.
    fn features_of(&self, package: &Package) -> Option<BTreeSet<String>> {
        let wanted = [package.name.to_string(), format!("v{}", package.version)];
        self.features.lines().find_map(|line| {
            let mut words = line.split(' ');
            let features = words.next()?.split(',').map(String::from);
            words.take(2).eq(&wanted).then(|| features.collect())
        })
    }
}
