//! What went into a build, and whether all of that is still the same.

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
    /// This tool, of which another version may bundle differently.
    Tool,
    /// The rustc and the linker that Cargo uses in the workspace.
    Rust,
    /// Another compiler, by a path or by a name that is looked up in `PATH`.
    Program(PathBuf),
    /// What Cargo and the manifests say about one program's bundle for one judge.
    Resolution {
        package: String,
        source: PathBuf,
        site: String,
    },
    /// Only the names in a folder. Cargo finds members and examples by those.
    Names(PathBuf),
    /// When each file at or below a path was saved, which is quick to look at however large they are.
    Saves(PathBuf),
    /// The content of every file at or below a path.
    Tree(PathBuf),
    File(PathBuf),
}

/// Inputs, each with the digest that it had when it was used. An input that was used twice and
/// changed in between is there with both, so the record can never hold.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Fingerprint(BTreeSet<(Input, String)>);

/// The digests that inputs have at present. Records that share an input then look at it only once.
pub struct CurrentDigests<'a> {
    /// Without it only files are looked at, and every other input is taken to be what it was.
    workspace: Option<&'a Workspace>,
    target: &'a Path,
    digests: BTreeMap<Input, Option<String>>,
}

impl Fingerprint {
    /// A record of these inputs as they are at present. It is to be taken before they are used.
    pub fn of(
        inputs: impl IntoIterator<Item = Input>,
        current: &mut CurrentDigests,
    ) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(inputs, current);
        fingerprint
    }

    /// Adds these inputs as they are at present.
    pub fn add(&mut self, inputs: impl IntoIterator<Item = Input>, current: &mut CurrentDigests) {
        self.0.extend(inputs.into_iter().filter_map(|it| Some((it.clone(), current.digest(&it)?))));
    }

    /// Notes the very bytes that were read from a file, or that it was missing.
    pub fn add_file(&mut self, file: &Path, content: Option<&[u8]>) {
        self.0.insert((Input::File(file.into()), files::digest_of(content)));
    }

    pub fn extend(&mut self, other: Fingerprint) {
        self.0.extend(other.0);
    }

    /// The first input that is no longer what it was. If there is none, the record holds.
    pub fn first_change(&self, current: &mut CurrentDigests) -> Option<&Input> {
        let changed =
            self.0.iter().find(|(it, then)| current.digest(it).is_some_and(|now| now != *then));
        changed.map(|(input, _)| input)
    }

    pub fn is_fresh(&self, current: &mut CurrentDigests) -> bool {
        self.first_change(current).is_none()
    }

    /// The part that [`CurrentDigests::of_files`] does not look at.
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

    /// One that never starts Cargo or a compiler. `target` is the workspace's folder of that name.
    pub fn of_files(target: &'a Path) -> CurrentDigests<'a> {
        CurrentDigests { workspace: None, target, digests: BTreeMap::new() }
    }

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
                program.and_then(|(it, site)| it.resolution_digest(site).ok()).unwrap_or_default()
            }
            Input::Names(folder) => {
                let names = files::entries(folder).map(|entry| entry.path());
                digest(names.filter(|path| !files::is_editor_file(path)).sorted().collect_vec())
            }
            Input::Saves(path) => {
                let is_users =
                    |file: &PathBuf| !files::is_editor_file(file) || file.ends_with(".timelimit");
                let save = |file: PathBuf| (mtime_and_size(&file), identity(&file), file);
                digest(files::all_under(path, self.target).filter(is_users).map(save).collect_vec())
            }
            Input::Tree(path) => {
                let all = files::all_under(path, self.target);
                digest(all.map(|it| (files::digest(&it), it)).collect_vec())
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
            | Input::Saves(path)
            | Input::Tree(path)
            | Input::File(path) => f.write_str(&shown(path)),
        }
    }
}

/// When a file was written, and its length.
fn mtime_and_size(file: &Path) -> Option<(SystemTime, u64)> {
    let facts = file.metadata().ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

fn program_mtime_and_size(name: &Path) -> Option<(SystemTime, u64)> {
    let path = env::var_os("PATH").unwrap_or_default();
    let places = env::split_paths(&path).map(|folder| folder.join(name));
    let places = [name.to_owned()].into_iter().chain(places);
    places.flat_map(|it| [it.with_extension("exe"), it]).find_map(|file| mtime_and_size(&file))
}
