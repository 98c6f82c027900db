//! Fingerprints: the inputs of a build, each with a digest. A fingerprint is fresh while every
//! input still has that digest, and stale otherwise.

use crate::digest::digest;
use crate::files::{self, shown};
use crate::process::{identity, this_tool};
use crate::workspace::{Problem, Site, Workspace};
use cargo_metadata::Target;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fmt};

/// Something that a build depends on. Files come last, so that they are the last to be checked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Input {
    /// This tool's executable, since another version may bundle differently.
    Tool,
    /// The rustc and the linker that Cargo uses in the workspace.
    Rust,
    /// Another compiler, by a path or by a name that is looked up in `PATH`.
    Program(PathBuf),
    /// What Cargo and the manifests say about bundling one program for one online judge.
    Resolution { package: String, source: PathBuf, site: String },
    /// The names in a folder, but not the contents. Cargo discovers members and examples by name.
    Names(PathBuf),
    /// The modification time, size and identity of each file at or below a path. These are quick to
    /// check however large the files are.
    Mtimes(PathBuf),
    /// The content of every file at or below a path.
    Tree(PathBuf),
    /// The content of one file, or its absence.
    File(PathBuf),
}

/// Inputs, each with the digest that it had when it was used. An input that changed between two
/// uses appears with both digests, so the fingerprint can never be fresh.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Fingerprint(BTreeSet<(Input, String)>);

/// Computes the current digests of inputs. It caches them, so an input that several fingerprints
/// share is read only once.
pub struct CurrentDigests<'a> {
    /// If this is `None`, only files are checked, and all other inputs are assumed to be unchanged.
    workspace: Option<&'a Workspace>,
    /// The target folder, which is skipped when a tree is walked.
    target: &'a Path,
    digests: BTreeMap<Input, Option<String>>,
}

impl Fingerprint {
    /// A fingerprint of these inputs in their current state. Take it before using them, so that a
    /// change during their use makes it stale.
    pub fn of(
        inputs: impl IntoIterator<Item = Input>,
        current: &mut CurrentDigests,
    ) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(inputs, current);
        fingerprint
    }

    /// Adds these inputs in their current state.
    pub fn add(&mut self, inputs: impl IntoIterator<Item = Input>, current: &mut CurrentDigests) {
        for input in inputs {
            if let Some(digest) = current.digest(&input) {
                self.0.insert((input, digest));
            }
        }
    }

    /// Adds a file by the bytes that the caller read from it. `None` means that it could not be
    /// read.
    pub fn add_file(&mut self, file: &Path, content: Option<&[u8]>) {
        self.0.insert((Input::File(file.into()), files::digest_of(content)));
    }

    pub fn extend(&mut self, other: Fingerprint) {
        self.0.extend(other.0);
    }

    /// The first input that has changed, or `None` if the fingerprint is fresh.
    pub fn first_change(&self, current: &mut CurrentDigests) -> Option<&Input> {
        let changed =
            self.0.iter().find(|(input, old)| current.digest(input).is_some_and(|new| new != *old));
        changed.map(|(input, _)| input)
    }

    pub fn is_fresh(&self, current: &mut CurrentDigests) -> bool {
        self.first_change(current).is_none()
    }

    /// Only the inputs that [`CurrentDigests::of_files`] does not check.
    pub fn without_files(&self) -> Fingerprint {
        use Input::{Program, Resolution, Rust, Tool};
        let is_kept = |input: &Input| matches!(input, Tool | Rust | Program(_) | Resolution { .. });
        Fingerprint(self.0.iter().filter(|(input, _)| is_kept(input)).cloned().collect())
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.0.iter().map(|(input, _)| input.clone())
    }
}

impl<'a> CurrentDigests<'a> {
    pub fn of(workspace: &'a Workspace) -> CurrentDigests<'a> {
        CurrentDigests { workspace: Some(workspace), ..CurrentDigests::of_files(&workspace.target) }
    }

    /// Checks only files, and so never starts Cargo or a compiler. `target` is the workspace's
    /// target folder.
    pub fn of_files(target: &'a Path) -> CurrentDigests<'a> {
        CurrentDigests { workspace: None, target, digests: BTreeMap::new() }
    }

    /// The input's current digest. `None` if that needs the workspace, and there is none.
    fn digest(&mut self, input: &Input) -> Option<String> {
        if let Some(known) = self.digests.get(input) {
            return known.clone();
        }
        let digest = self.compute_digest(input);
        self.digests.insert(input.clone(), digest.clone());
        digest
    }

    fn compute_digest(&self, input: &Input) -> Option<String> {
        Some(match input {
            Input::Tool => self.workspace.map(|_| digest(mtime_and_size(&this_tool())))?,
            Input::Rust => digest(self.workspace?.toolchain().ok()),
            Input::Program(name) => self.workspace.map(|_| digest(program_mtime_and_size(name)))?,
            Input::Resolution { package, source, site } => {
                let workspace = self.workspace?;
                let program =
                    workspace.program(package, source).zip(workspace.sites.named(site).ok());
                program
                    .and_then(|(problem, site)| problem.resolution_digest(site).ok())
                    .unwrap_or_default()
            }
            Input::Names(folder) => {
                let names = files::entries(folder).map(|entry| entry.path());
                digest(names.filter(|path| !files::is_editor_file(path)).sorted().collect_vec())
            }
            Input::Mtimes(path) => {
                // A problem package's `.timelimit` is hidden, but is not an editor's file.
                let is_relevant =
                    |file: &PathBuf| !files::is_editor_file(file) || file.ends_with(".timelimit");
                let metadata = |file: PathBuf| (mtime_and_size(&file), identity(&file), file);
                digest(
                    files::all_under(path, self.target)
                        .filter(is_relevant)
                        .map(metadata)
                        .collect_vec(),
                )
            }
            Input::Tree(path) => {
                let all = files::all_under(path, self.target);
                digest(all.map(|file| (files::digest(&file), file)).collect_vec())
            }
            Input::File(file) => files::digest(file),
        })
    }
}

impl Input {
    pub fn resolution(problem: &Problem, program: &Target, site: &Site) -> Input {
        let source = program.src_path.clone().into();
        Input::Resolution { package: problem.name().into(), source, site: site.name.clone() }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Input::Tool => f.write_str("the contest tool"),
            Input::Rust => f.write_str("the compiler"),
            Input::Resolution { package, .. } => write!(f, "a manifest that {package} uses"),
            Input::Program(path)
            | Input::Names(path)
            | Input::Mtimes(path)
            | Input::Tree(path)
            | Input::File(path) => f.write_str(&shown(path)),
        }
    }
}

fn mtime_and_size(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// As [`mtime_and_size`], for a program given by its path or by a name in `PATH`.
fn program_mtime_and_size(name: &Path) -> Option<(SystemTime, u64)> {
    let path = env::var_os("PATH").unwrap_or_default();
    let places = env::split_paths(&path).map(|folder| folder.join(name));
    let places = [name.to_owned()].into_iter().chain(places);
    places
        .flat_map(|file| [file.with_extension("exe"), file])
        .find_map(|file| mtime_and_size(&file))
}
