//! Makes Cargo rebuild by content.
//!
//! Cargo rebuilds only what has a source that is newer than its last build, so it misses a file that
//! is moved or copied in with an old date. A ledger in the build folder has the digest and the date
//! of each source. A file that is not as the ledger has it, and yet looks old, gets a new date.

use super::{Artifacts, Workspace};
use crate::files::{self, shown};
use crate::{files::digest, process::touch, progress::Wait};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

type SourceStamps = BTreeMap<PathBuf, (String, SystemTime)>;

/// Runs a build of the workspace into `folder`, which nothing else may build into. Sources below
/// `fetched` are Cargo's downloads, which never change.
pub fn by_content(
    workspace: &Workspace,
    folder: &Path,
    fetched: &Path,
    build: impl FnOnce() -> Result<Artifacts>,
) -> Result<Artifacts> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("sources.lock")));
    let lock = lock.with_context(|| format!("cannot write in {}", shown(folder)))?;
    let wait = Wait::begin(format!("waiting for another build in {}", shown(folder)));
    // On a file system that has no locks the build goes on without one, as Cargo's does.
    _ = lock.lock();
    drop(wait);
    let file = folder.join("sources.json");
    let known = fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let (known, mut stamps): (SourceStamps, _) = (known.unwrap_or_default(), SourceStamps::new());

    let mut lists =
        Lists { root: &workspace.root, folder, fetched, newest: SystemTime::UNIX_EPOCH };
    for source in lists.new_sources().union(&known.keys().cloned().collect()).cloned() {
        let Some(mut entry) = entry(&source) else { continue };
        if known.get(&source) != Some(&entry) && entry.1 <= lists.newest {
            touch(&source, SystemTime::now().max(lists.newest + Duration::from_millis(1)))
                .with_context(|| format!("cannot tell Cargo that {} changed", shown(&source)))?;
            entry.1 = source.metadata()?.modified()?;
        }
        stamps.insert(source, entry);
    }
    let save = |stamps: &SourceStamps| files::replace(&file, &serde_json::to_vec(stamps)?);
    if stamps != known {
        save(&stamps)?;
    }

    let (built, before) = (build()?, stamps.len());
    let scripts_inputs = built.script_inputs();
    let of_scripts =
        scripts_inputs.iter().flat_map(|path| files::all_under(path, &workspace.target));
    for source in lists.new_sources().into_iter().chain(of_scripts) {
        if !stamps.contains_key(&source) {
            stamps.extend(entry(&source).map(|entry| (source, entry)));
        }
    }
    if stamps.len() > before {
        save(&stamps)?;
    }
    Ok(built)
}

fn entry(source: &Path) -> Option<(String, SystemTime)> {
    let date = source.metadata().ok().filter(|it| it.is_file())?.modified().ok()?;
    Some((digest(source), date))
}

/// The `.d` files, in which rustc and Cargo list what each build has read.
struct Lists<'a> {
    root: &'a Path,
    folder: &'a Path,
    fetched: &'a Path,
    /// The date of the newest list that has been read.
    newest: SystemTime,
}

impl Lists<'_> {
    /// The user's files in the lists that were written since the last call.
    fn new_sources(&mut self) -> BTreeSet<PathBuf> {
        let (since, mut names) = (self.newest, BTreeSet::new());
        let entries = WalkDir::new(self.folder).into_iter();
        let entries = entries.filter_entry(|entry| entry.file_name() != ".fingerprint").flatten();
        for list in entries.filter(|it| it.file_name().as_encoded_bytes().ends_with(b".d")) {
            let date = list.metadata().ok().and_then(|it| it.modified().ok());
            if let Some(date) = date.filter(|&date| date >= since) {
                self.newest = self.newest.max(date);
                let rules = fs::read_to_string(list.path()).unwrap_or_default();
                names.extend(files::prerequisites(&rules));
            }
        }
        let is_users =
            |file: &PathBuf| !file.starts_with(self.fetched) && !file.starts_with(self.folder);
        names.into_iter().map(|name| self.root.join(name)).filter(is_users).collect()
    }
}
