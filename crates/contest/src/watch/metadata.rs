//! What `watch` learns of the workspace. A worker finds it out, so that `watch` never waits for Cargo.

use crate::build::{CurrentDigests, Fingerprint, Input};
use crate::delivery::History;
use crate::examine::first_inputs;
use crate::files::modified;
use crate::submit_folder;
use crate::workspace::{HelperRole, Workspace};
use anyhow::Result;
use cargo_metadata::Package;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Without an imported contest, the round starts with this many of the problems edited last.
const RECENT_PROBLEMS: usize = 6;

#[derive(Deserialize, Serialize)]
pub struct MetadataRequest {
    pub target: PathBuf,
    /// What Cargo read the last time.
    pub layout: BTreeSet<Input>,
    /// For each problem that `watch` knows, the part of its record that only a worker can check.
    pub fingerprints: BTreeMap<String, Fingerprint>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Metadata {
    /// Of what Cargo has read. The survey, and the worker that made it, are current while this holds.
    pub layout: Fingerprint,
    /// Why Cargo cannot read the workspace, if it cannot. Then all that follows is empty.
    pub cargo_error: Option<String>,
    pub facts: WorkspaceFacts,
    /// The folders of the user's packages, also of those outside the workspace.
    pub packages: Vec<PathBuf>,
    /// The problems whose records no longer hold.
    pub stale: Vec<String>,
    pub new_problems: BTreeMap<String, NewProblem>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct WorkspaceFacts {
    pub problems: BTreeMap<String, ProblemFacts>,
    /// The name of the contest that was imported last.
    pub contest: Option<String>,
    /// The problems that the round starts with, each as its label and its name.
    pub round: Vec<(String, String)>,
    /// The workspace's setting `open`.
    pub open: Option<Vec<String>>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct ProblemFacts {
    pub source: PathBuf,
    pub manifest: PathBuf,
    pub has_generator: bool,
    pub history: History,
}

/// A problem that `watch` does not know yet.
#[derive(Deserialize, Serialize)]
pub struct NewProblem {
    /// It stands in for the record of an examination, until there is one.
    pub fingerprint: Fingerprint,
    /// Whether its solution has been written to since it was made.
    pub is_edited: bool,
}

/// Also returns the workspace as the survey found it.
pub fn load_metadata(root: &Path, request: MetadataRequest) -> (Metadata, Option<Workspace>) {
    // What Cargo reads is known only afterwards, but must be noted before. So it is asked again
    // until it reads nothing new.
    let mut inputs = request.layout;
    loop {
        let layout =
            Fingerprint::of(inputs.iter().cloned(), &mut CurrentDigests::of_files(&request.target));
        let (workspace, packages) = match read(root) {
            Ok(found) => found,
            Err(error) => {
                return (
                    Metadata {
                        layout,
                        cargo_error: Some(format!("{error:#}")),
                        ..Metadata::default()
                    },
                    None,
                );
            }
        };
        let read = layout_inputs(&workspace, &packages);
        if read.is_subset(&inputs) {
            return (
                Metadata {
                    layout,
                    packages,
                    ..describe_problems(&workspace, &request.fingerprints)
                },
                Some(workspace),
            );
        }
        inputs = read;
    }
}

fn read(root: &Path) -> Result<(Workspace, Vec<PathBuf>)> {
    let workspace = Workspace::around(root)?;
    // Cargo resolves no workspace that has no problem yet.
    let packages = match workspace.problem_names().is_empty() {
        true => workspace.members.iter().map(folder_of).collect(),
        false => workspace.resolution()?.local_packages().map(folder_of).sorted().collect(),
    };
    Ok((workspace, packages))
}

fn describe_problems(
    workspace: &Workspace,
    fingerprints: &BTreeMap<String, Fingerprint>,
) -> Metadata {
    let (mut metadata, current) = (Metadata::default(), &mut CurrentDigests::of(workspace));
    for package in workspace.problem_names().into_iter().filter_map(|name| workspace.member(name)) {
        let name = package.name.as_str();
        let facts = ProblemFacts {
            source: workspace.solution_of(package).unwrap_or_default(),
            manifest: package.manifest_path.clone().into(),
            has_generator: workspace
                .problem(name)
                .is_ok_and(|it| it.helper(HelperRole::Generator).is_some()),
            history: History::of(&workspace.target, name),
        };
        match fingerprints.get(name) {
            Some(fingerprint) if fingerprint.is_fresh(current) => {}
            Some(_) => metadata.stale.push(name.into()),
            None => {
                _ = metadata.new_problems.insert(name.into(), new_problem(workspace, name, &facts))
            }
        }
        metadata.facts.problems.insert(name.into(), facts);
    }
    metadata.facts.open.clone_from(&workspace.config.open);
    metadata.facts.round = workspace.lettered_problems();
    if metadata.facts.round.is_empty() {
        let by_age =
            metadata.facts.problems.iter().sorted_by_cached_key(|(_, it)| modified(&it.source));
        metadata.facts.round = by_age
            .tail(RECENT_PROBLEMS)
            .map(|(name, _)| (name.clone(), name.clone()))
            .sorted()
            .collect();
    } else {
        metadata.facts.round.iter_mut().for_each(|(letter, _)| letter.make_ascii_uppercase());
        metadata.facts.contest = Some(workspace.last_contest_name());
    }
    metadata
}

fn new_problem(workspace: &Workspace, name: &str, facts: &ProblemFacts) -> NewProblem {
    let mut inputs = first_inputs(workspace, name);
    inputs.extend([
        Input::File(facts.manifest.clone()),
        Input::Saves(facts.manifest.with_file_name("src")),
    ]);
    let receipt = submit_folder::receipt(&workspace.target, format!("{name}.rs").as_ref());
    inputs.extend(receipt.iter().flat_map(|it| it.fingerprint.inputs()));
    NewProblem {
        fingerprint: Fingerprint::of(inputs, &mut CurrentDigests::of_files(&workspace.target)),
        // A new problem's manifest is written after its solution.
        is_edited: modified(&facts.source) > modified(&facts.manifest),
    }
}

/// What is read to learn a workspace's packages, their programs and features, its compiler and its round.
fn layout_inputs(workspace: &Workspace, packages: &[PathBuf]) -> BTreeSet<Input> {
    let root = &workspace.root;
    let mut inputs =
        BTreeSet::from([root.join("Cargo.lock"), workspace.contest_file()].map(Input::File));
    inputs.extend(["crates", "fixtures"].map(|folder| Input::Names(root.join(folder))));
    inputs.extend(workspace.toolchain().map(|it| Input::Saves(it.rustc().get_program().into())));
    let settings = [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];
    inputs.extend(
        root.ancestors().cartesian_product(settings).map(|(up, it)| Input::File(up.join(it))),
    );
    // A package may inherit from any manifest above it.
    let with_manifests = packages.iter().chain([root]).flat_map(|folder| folder.ancestors());
    inputs.extend(with_manifests.map(|folder| Input::File(folder.join("Cargo.toml"))));
    for folder in packages {
        inputs.extend(["", "src", "src/bin", "examples"].map(|it| Input::Names(folder.join(it))));
    }
    let parents = workspace.members.iter().filter_map(|it| it.manifest_path.parent()?.parent());
    inputs.extend(parents.filter(|it| it.starts_with(root)).map(|it| Input::Names(it.into())));
    inputs
}

fn folder_of(package: &Package) -> PathBuf {
    package.manifest_path.with_file_name("").into()
}
