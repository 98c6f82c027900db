//! What `watch` needs to know about the workspace, mostly from Cargo's metadata. A worker process
//! loads it, so that `watch` never waits for Cargo.
//!
//! The *layout* is the set of files and folders that the metadata depends on. A [`Fingerprint`]
//! lists such inputs with their digests, and goes stale when one of them changes.

use crate::build::{CurrentDigests, Fingerprint, Input};
use crate::delivery::History;
use crate::examine::initial_inputs;
use crate::files::modified;
use crate::submit_folder;
use crate::workspace::{HelperRole, Workspace};
use anyhow::Result;
use cargo_metadata::Package;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Without an imported contest, the status line starts with this many of the problems edited last.
const RECENT_PROBLEMS: usize = 6;

#[derive(Deserialize, Serialize)]
pub struct MetadataRequest {
    /// The workspace's `target` folder.
    pub target: PathBuf,
    /// The layout that the previous load found. It is empty the first time.
    pub layout: BTreeSet<Input>,
    /// For each problem that `watch` knows, the part of its fingerprint that only a worker can
    /// check, such as the compiler.
    pub fingerprints: BTreeMap<String, Fingerprint>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Metadata {
    /// The layout's fingerprint. Once it is stale, so are this metadata and the worker that loaded
    /// it.
    pub layout: Fingerprint,
    /// Why Cargo cannot read the workspace, if it cannot. In that case the fields below are empty.
    pub cargo_error: Option<String>,
    pub facts: WorkspaceFacts,
    /// The folders of the user's packages, including path dependencies outside the workspace.
    pub packages: Vec<PathBuf>,
    /// The problems whose fingerprints in the request are stale.
    pub stale: Vec<String>,
    pub new_problems: BTreeMap<String, NewProblem>,
}

/// The part of the metadata that the state machine uses.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct WorkspaceFacts {
    pub problems: BTreeMap<String, ProblemFacts>,
    /// The name of the contest that was imported last.
    pub contest: Option<String>,
    /// The problems that the status line starts with, each as (label, name). The label is the
    /// problem's letter in the contest, or else its name.
    pub round: Vec<(String, String)>,
    /// The workspace's `open` setting: the command that opens a file in the editor.
    pub open: Option<Vec<String>>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct ProblemFacts {
    /// The solution's source file.
    pub source: PathBuf,
    pub manifest: PathBuf,
    pub has_generator: bool,
    /// Which versions of the solution have been copied or submitted.
    pub history: History,
}

/// A problem that `watch` does not know yet.
#[derive(Deserialize, Serialize)]
pub struct NewProblem {
    /// A provisional fingerprint, which is used until the problem has been judged.
    pub fingerprint: Fingerprint,
    /// Whether its solution has been saved since the problem was created.
    pub is_edited: bool,
}

/// Loads the metadata. Also returns the workspace, if Cargo can read it, for the worker to use in
/// its job.
pub fn load_metadata(root: &Path, request: MetadataRequest) -> (Metadata, Option<Workspace>) {
    // The layout must be fingerprinted before Cargo reads it, or a save in between would be missed.
    // But the layout is known only afterwards, so repeat until Cargo reads nothing new.
    let mut inputs = request.layout;
    loop {
        let layout =
            Fingerprint::of(inputs.iter().cloned(), &mut CurrentDigests::of_files(&request.target));
        let (workspace, packages) = match read_workspace(root) {
            Ok(found) => found,
            Err(error) => {
                let cargo_error = Some(format!("{error:#}"));
                return (Metadata { layout, cargo_error, ..Metadata::default() }, None);
            }
        };
        let actual_inputs = layout_inputs(&workspace, &packages);
        if actual_inputs.is_subset(&inputs) {
            let problems = describe_problems(&workspace, &request.fingerprints);
            return (Metadata { layout, packages, ..problems }, Some(workspace));
        }
        inputs = actual_inputs;
    }
}

/// Asks Cargo for the workspace, and for the folders of the user's packages.
fn read_workspace(root: &Path) -> Result<(Workspace, Vec<PathBuf>)> {
    let workspace = Workspace::around(root)?;
    // Cargo cannot resolve the dependencies of a workspace that has no problems yet.
    let packages = if workspace.problem_names().is_empty() {
        workspace.members.iter().map(folder_of).collect()
    } else {
        workspace.resolution()?.local_packages().map(folder_of).sorted().collect()
    };
    Ok((workspace, packages))
}

/// Fills in the `facts`, `stale` and `new_problems` of the metadata. `fingerprints` are those of
/// the problems that `watch` already knows.
fn describe_problems(
    workspace: &Workspace,
    fingerprints: &BTreeMap<String, Fingerprint>,
) -> Metadata {
    let mut metadata = Metadata::default();
    let current = &mut CurrentDigests::of(workspace);
    for package in workspace.problem_names().into_iter().filter_map(|name| workspace.member(name)) {
        let name = package.name.as_str();
        let facts = ProblemFacts {
            source: workspace.solution_of(package).unwrap_or_default(),
            manifest: package.manifest_path.clone().into(),
            has_generator: workspace
                .problem(name)
                .is_ok_and(|problem| problem.helper(HelperRole::Generator).is_some()),
            history: History::of(&workspace.target, name),
        };
        match fingerprints.get(name) {
            Some(fingerprint) if fingerprint.is_fresh(current) => {}
            Some(_) => metadata.stale.push(name.into()),
            None => {
                metadata.new_problems.insert(name.into(), new_problem(workspace, name, &facts));
            }
        }
        metadata.facts.problems.insert(name.into(), facts);
    }
    metadata.facts.open.clone_from(&workspace.config.open);
    metadata.facts.round = workspace.lettered_problems();
    if metadata.facts.round.is_empty() {
        let by_age = metadata
            .facts
            .problems
            .iter()
            .sorted_by_cached_key(|(_, facts)| modified(&facts.source));
        metadata.facts.round = by_age
            .tail(RECENT_PROBLEMS)
            .map(|(name, _)| (name.clone(), name.clone()))
            .sorted()
            .collect();
    } else {
        for (letter, _) in &mut metadata.facts.round {
            letter.make_ascii_uppercase();
        }
        metadata.facts.contest = Some(workspace.last_contest_name());
    }
    metadata
}

/// Guesses the inputs of a problem that has not been judged: its sources, fixtures and manifest,
/// and whatever went into its bundle in `target/submit`, if that has a receipt.
fn new_problem(workspace: &Workspace, name: &str, facts: &ProblemFacts) -> NewProblem {
    let mut inputs = initial_inputs(workspace, name);
    inputs.extend([
        Input::File(facts.manifest.clone()),
        Input::Mtimes(facts.manifest.with_file_name("src")),
    ]);
    let receipt = submit_folder::receipt(&workspace.target, format!("{name}.rs").as_ref());
    if let Some(receipt) = receipt {
        inputs.extend(receipt.fingerprint.inputs());
    }
    NewProblem {
        fingerprint: Fingerprint::of(inputs, &mut CurrentDigests::of_files(&workspace.target)),
        // When a problem is created, its manifest is written after its solution.
        is_edited: modified(&facts.source) > modified(&facts.manifest),
    }
}

/// The layout: the files and folders that determine a workspace's packages, their targets and
/// features, its compiler and its last contest.
fn layout_inputs(workspace: &Workspace, packages: &[PathBuf]) -> BTreeSet<Input> {
    let root = &workspace.root;
    let mut inputs =
        BTreeSet::from([root.join("Cargo.lock"), workspace.contest_file()].map(Input::File));
    inputs.extend(["crates", "fixtures"].map(|folder| Input::Names(root.join(folder))));
    inputs.extend(
        workspace
            .toolchain()
            .map(|toolchain| Input::Mtimes(toolchain.rustc().get_program().into())),
    );
    let settings = [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];
    inputs.extend(
        root.ancestors()
            .cartesian_product(settings)
            .map(|(folder, name)| Input::File(folder.join(name))),
    );
    // A package may inherit from any manifest above it.
    let with_manifests = packages.iter().chain([root]).flat_map(|folder| folder.ancestors());
    inputs.extend(with_manifests.map(|folder| Input::File(folder.join("Cargo.toml"))));
    // Cargo finds targets, and the members that a glob matches, by listing folders.
    for folder in packages {
        let target_folders = ["", "src", "src/bin", "examples"];
        inputs.extend(target_folders.map(|name| Input::Names(folder.join(name))));
    }
    let parents =
        workspace.members.iter().filter_map(|member| member.manifest_path.parent()?.parent());
    let parents = parents.filter(|parent| parent.starts_with(root));
    inputs.extend(parents.map(|parent| Input::Names(parent.into())));
    inputs
}

fn folder_of(package: &Package) -> PathBuf {
    package.manifest_path.with_file_name("").into()
}
