//! Which files have changed. That is found by looking at them, so nothing that happens to a folder
//! can hide a save. The system's notices only say when to look.

use crate::files;
use crate::workspace::Workspace;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};
use walkdir::{DirEntry, WalkDir};

/// Changes that follow each other more closely than this are one save.
const QUIET: Duration = Duration::from_millis(50);
/// How often to look without a notice, and the longest wait for quiet.
const ANYWAY: Duration = Duration::from_secs(1);

/// When a file was written, and its length.
type Stamp = Option<(SystemTime, u64)>;
/// Only whether a folder is there counts.
const FOLDER: Stamp = Some((SystemTime::UNIX_EPOCH, 0));

pub struct Changes {
    stamps: BTreeMap<PathBuf, Stamp>,
    looked: Instant,
    notices: Receiver<()>,
    _watcher: Option<RecommendedWatcher>,
}

impl Changes {
    pub fn from_now(workspace: &Workspace) -> Changes {
        let (_watcher, notices) = subscribe(workspace);
        let mut changes =
            Changes { stamps: BTreeMap::new(), looked: Instant::now(), notices, _watcher };
        changes.look(workspace);
        changes
    }

    /// Waits this long at most for a notice, and says whether it is time to look.
    pub fn are_likely(&self, patience: Duration) -> bool {
        let start = Instant::now();
        if self.notices.recv_timeout(patience).is_err() {
            std::thread::sleep(patience.saturating_sub(start.elapsed()));
            return self.looked.elapsed() > ANYWAY;
        }
        while self.notices.recv_timeout(QUIET).is_ok() && start.elapsed() < ANYWAY {}
        true
    }

    /// The files that have changed, come or gone since the last look.
    pub fn look(&mut self, workspace: &Workspace) -> Vec<PathBuf> {
        let entries = WalkDir::new(&workspace.root).follow_links(true).into_iter();
        let entries =
            entries.filter_entry(|entry| entry.depth() == 0 || is_users(entry, workspace));
        let stamped = |entry: DirEntry| match entry.file_type().is_dir() {
            // Cargo may take a new folder for a package.
            true if entry.path().starts_with(workspace.fixtures_of("")) => None,
            true => (entry.depth() == 2).then(|| (entry.into_path(), FOLDER)),
            false => {
                matters(entry.path(), workspace).then(|| (entry.path().into(), stamp(entry.path())))
            }
        };
        let mut now: BTreeMap<_, _> = entries.flatten().filter_map(stamped).collect();
        // A bundle may have read files of any kind from anywhere.
        for attempt in crate::submit::attempts(workspace) {
            for file in attempt.inputs.files() {
                let stamp = *now.entry(file.clone()).or_insert_with(|| stamp(&file));
                if !self.stamps.contains_key(&file)
                    && !attempt.inputs.has_changed(&file, &mut HashMap::new())
                {
                    self.stamps.insert(file, stamp);
                }
            }
        }
        let before = std::mem::replace(&mut self.stamps, now);
        self.looked = Instant::now();
        let changed = self.stamps.iter().filter(|(path, now)| before.get(*path) != Some(now));
        let gone = before
            .iter()
            .filter(|(path, then)| !self.stamps.contains_key(*path) && stamp(path) != **then);
        changed.chain(gone).map(|(path, _)| path.clone()).collect()
    }

    /// Asks for notices afresh, since a folder that was made again gives none.
    pub fn renew(&mut self, workspace: &Workspace) {
        (self._watcher, self.notices) = subscribe(workspace);
    }
}

fn subscribe(workspace: &Workspace) -> (Option<RecommendedWatcher>, Receiver<()>) {
    let (sender, notices) = mpsc::channel();
    let forward = move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access()) {
            _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(forward).ok();
    if let Some(watcher) = &mut watcher {
        _ = watcher.watch(&workspace.root, RecursiveMode::NonRecursive);
        let top = WalkDir::new(&workspace.root).min_depth(1).max_depth(1).into_iter().flatten();
        for folder in top.filter(|entry| entry.file_type().is_dir() && is_users(entry, workspace)) {
            _ = watcher.watch(folder.path(), RecursiveMode::Recursive);
        }
    }
    (watcher, notices)
}

fn stamp(file: &Path) -> Stamp {
    let facts = file.metadata().ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

/// Whether this is neither hidden nor a build's.
fn is_users(entry: &DirEntry, workspace: &Workspace) -> bool {
    let is_build =
        || entry.path() == workspace.target || entry.path().join("CACHEDIR.TAG").exists();
    let name = entry.file_name().to_string_lossy();
    let is_hidden = name.starts_with(['.', '#']) && name != ".cargo";
    !(is_hidden || entry.file_type().is_dir() && is_build())
}

/// Whether this is a source file or test data, and not something that an editor or a test left.
fn matters(path: &Path, workspace: &Workspace) -> bool {
    match &*files::extension(path) {
        "rs" | "toml" | "lock" | "yaml" | "cpp" | "h" | "py" => true,
        "in" | "ans" | "out" | "a" | "txt" | "interaction" | "" => {
            path.starts_with(workspace.fixtures_of(""))
        }
        _ => false,
    }
}
