//! What went into a build, and whether all of that is still the same.

use crate::cache::Cache;
use crate::files::{self, shown};
use crate::process::this_tool;
use crate::workspace::Workspace;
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
    /// The dates and sizes of the sources and test data below a folder, which are quick to look at.
    Saves(PathBuf),
    /// The content of every file at or below a path.
    Tree(PathBuf),
    File(PathBuf),
}

/// Inputs, each with the digest that it had when it was used. An input that was used twice and
/// changed in between is there with both, so the record can never hold.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Record(BTreeSet<(Input, String)>);

/// The digests that inputs have at present. Records that share an input then look at it only once.
pub struct Present<'a> {
    workspace: &'a Workspace,
    digests: BTreeMap<Input, String>,
}

impl Record {
    /// A record of these inputs as they are at present. It is to be taken before they are used.
    pub fn of(inputs: impl IntoIterator<Item = Input>, present: &mut Present) -> Record {
        Record(inputs.into_iter().map(|input| (input.clone(), present.digest(input))).collect())
    }

    /// Notes the very bytes that were read from a file, or that it was missing.
    pub fn note_read(&mut self, file: &Path, content: Option<&[u8]>) {
        self.0.insert((Input::File(file.into()), files::digest_of(content)));
    }

    pub fn extend(&mut self, other: Record) {
        self.0.extend(other.0);
    }

    /// The first input that is no longer what it was. If there is none, the record holds.
    pub fn first_change(&self, present: &mut Present) -> Option<&Input> {
        let changed = self.0.iter().find(|(input, then)| present.digest(input.clone()) != *then);
        changed.map(|(input, _)| input)
    }

    pub fn holds(&self, present: &mut Present) -> bool {
        self.first_change(present).is_none()
    }
}

impl<'a> Present<'a> {
    pub fn of(workspace: &'a Workspace) -> Present<'a> {
        Present { workspace, digests: BTreeMap::new() }
    }

    fn digest(&mut self, input: Input) -> String {
        self.digests.entry(input).or_insert_with_key(|input| input.digest(self.workspace)).clone()
    }
}

impl Input {
    fn digest(&self, workspace: &Workspace) -> String {
        match self {
            Input::Tool => Cache::key(stamp(&this_tool())),
            Input::Rust => Cache::key(workspace.toolchain().ok()),
            Input::Program(name) => {
                let path = env::var_os("PATH").unwrap_or_default();
                let places = env::split_paths(&path).map(|folder| folder.join(name));
                let places = [name.clone()].into_iter().chain(places);
                let mut files = places.flat_map(|it| [it.with_extension("exe"), it]);
                Cache::key(files.find_map(|file| stamp(&file)))
            }
            Input::Resolution { package, source, site } => {
                let program =
                    workspace.program(package, source).zip(workspace.sites.named(site).ok());
                program.and_then(|(it, site)| it.resolution_digest(site).ok()).unwrap_or_default()
            }
            Input::Names(folder) => {
                let names = files::entries(folder).map(|entry| entry.path());
                Cache::key(names.filter(|path| !is_editors(path)).sorted().collect_vec())
            }
            Input::Saves(folder) => {
                let saved = files::all_under(folder, &workspace.target)
                    .filter(|file| is_saved_by_hand(file));
                Cache::key(saved.map(|file| (stamp(&file), file)).collect_vec())
            }
            Input::Tree(path) => Cache::key(
                files::all_under(path, &workspace.target)
                    .map(|it| (files::digest(&it), it))
                    .collect_vec(),
            ),
            Input::File(file) => files::digest(file),
        }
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
fn stamp(file: &Path) -> Option<(SystemTime, u64)> {
    let facts = file.metadata().ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

/// Whether this is a hidden file, or an editor's backup.
fn is_editors(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

/// Whether this is a source file or test data, and not something that an editor or a test left.
fn is_saved_by_hand(file: &Path) -> bool {
    const KINDS: &str = "rs toml yaml ini c cc cpp cxx h py in ans out a txt interaction ";
    !is_editors(file) && KINDS.split(' ').contains(&&*files::extension(file))
}
