//! Corrects the modification times of changed source files, so that Cargo sees the change.
//!
//! Cargo alone decides what to rebuild. It rebuilds a crate if a source is newer than the last build,
//! so it misses a file that was moved or copied in with an old modification time (mtime). This module
//! only corrects those times. `sources.json`, in the build folder, has the digest and the mtime of
//! each source. A file that differs from its entry there, and yet is no newer than the last build,
//! gets a new mtime.

use super::{Artifacts, Workspace};
use crate::files::{self, shown};
use crate::{files::digest, process::touch, progress::Wait};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// A file in the target folder. It has the mtime that was last given to a source.
const MARKER: &str = "contest/corrected-mtime";

/// The digest of a file's content, and its mtime.
type Stamp = (String, SystemTime);
type SourceStamps = BTreeMap<PathBuf, Stamp>;

/// Corrects the mtimes, runs `build`, and then stamps the sources that it read for the first time.
///
/// `build` must build into `folder`, which nothing else may build into. Sources below `registry` are
/// Cargo's downloads, which never change and are skipped.
pub fn build_with_corrected_mtimes(
    workspace: &Workspace,
    folder: &Path,
    registry: &Path,
    build: impl FnOnce() -> Result<Artifacts>,
) -> Result<Artifacts> {
    let _lock = lock_folder(folder)?;
    let stamps_file = folder.join("sources.json");
    let saved = fs::read(&stamps_file).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let saved: SourceStamps = saved.unwrap_or_default();
    let save = |stamps: &SourceStamps| files::replace(&stamps_file, &serde_json::to_vec(stamps)?);

    let mut dep_info =
        DepInfoFiles { root: &workspace.root, folder, registry, newest: SystemTime::UNIX_EPOCH };
    let mut sources = dep_info.new_sources();
    sources.extend(saved.keys().cloned());
    let mut stamps = touch_changed(sources, &saved, dep_info.newest, &workspace.target)?;
    if stamps != saved {
        save(&stamps)?;
    }

    let artifacts = build()?;

    let count_before = stamps.len();
    let script_inputs = artifacts.script_inputs();
    let script_files =
        script_inputs.iter().flat_map(|path| files::all_under(path, &workspace.target));
    for source in dep_info.new_sources().into_iter().chain(script_files) {
        if !stamps.contains_key(&source)
            && let Some(stamp) = stamp_of(&source)
        {
            stamps.insert(source, stamp);
        }
    }
    if stamps.len() > count_before {
        save(&stamps)?;
    }
    Ok(artifacts)
}

/// Whether a source got this mtime from the tool, and not from a save.
pub fn is_corrected_mtime(target: &Path, mtime: SystemTime) -> bool {
    files::modified(&target.join(MARKER)) == Some(mtime)
}

/// Waits for any other build in the folder. The lock lasts until the returned file is dropped.
fn lock_folder(folder: &Path) -> Result<File> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("sources.lock")));
    let lock = lock.with_context(|| format!("cannot write in {}", shown(folder)))?;
    let _wait = Wait::begin(format!("waiting for another build in {}", shown(folder)));
    // On a file system that has no locks the build goes on without one, as Cargo's does.
    _ = lock.lock();
    Ok(lock)
}

/// Gives a new mtime to each source that differs from its `saved` stamp but is no newer than
/// `last_build`. Returns the current stamps of the sources that still exist.
fn touch_changed(
    sources: BTreeSet<PathBuf>,
    saved: &SourceStamps,
    last_build: SystemTime,
    target: &Path,
) -> Result<SourceStamps> {
    let new_mtime = SystemTime::now().max(last_build + Duration::from_millis(1));
    let mut stamps = SourceStamps::new();
    for source in sources {
        let Some(stamp) = stamp_of(&source) else { continue };
        let has_changed = saved.get(&source) != Some(&stamp);
        let (digest, mut mtime) = stamp;
        if has_changed && mtime <= last_build {
            let marker = target.join(MARKER);
            _ = File::create(&marker).and_then(|file| file.set_modified(new_mtime));
            touch(&source, new_mtime)
                .with_context(|| format!("cannot tell Cargo that {} changed", shown(&source)))?;
            mtime = source.metadata()?.modified()?;
        }
        stamps.insert(source, (digest, mtime));
    }
    Ok(stamps)
}

/// `None` if the path is not a file.
fn stamp_of(source: &Path) -> Option<Stamp> {
    let mtime = source.metadata().ok().filter(fs::Metadata::is_file)?.modified().ok()?;
    Some((digest(source), mtime))
}

/// The `.d` files in a build folder, in which rustc and Cargo list what each build has read.
struct DepInfoFiles<'a> {
    /// The workspace's root, where the relative paths in those files start.
    root: &'a Path,
    folder: &'a Path,
    registry: &'a Path,
    /// The mtime of the newest `.d` file read so far, which is the time of the last build.
    newest: SystemTime,
}

impl DepInfoFiles<'_> {
    /// The user's files that are listed in the `.d` files written since the last call.
    fn new_sources(&mut self) -> BTreeSet<PathBuf> {
        let since = self.newest;
        let mut names = BTreeSet::new();
        let entries = WalkDir::new(self.folder).into_iter();
        let entries = entries.filter_entry(|entry| entry.file_name() != ".fingerprint").flatten();
        for file in entries.filter(|entry| entry.file_name().as_encoded_bytes().ends_with(b".d")) {
            let mtime = file.metadata().ok().and_then(|metadata| metadata.modified().ok());
            if let Some(mtime) = mtime
                && mtime >= since
            {
                self.newest = self.newest.max(mtime);
                let rules = fs::read_to_string(file.path()).unwrap_or_default();
                names.extend(files::prerequisites(&rules));
            }
        }
        let is_user_file =
            |file: &PathBuf| !file.starts_with(self.registry) && !file.starts_with(self.folder);
        names.into_iter().map(|name| self.root.join(name)).filter(is_user_file).collect()
    }
}
