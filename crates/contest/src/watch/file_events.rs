//! File events from the operating system. An event only says that it is time to check the files,
//! and not what has changed. The files are also checked on a timer, so a lost event, as when a
//! watched folder is replaced, cannot hide a save for long.

use itertools::Itertools;
use notify::RecursiveMode::{NonRecursive, Recursive};
use notify::{RecommendedWatcher, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// An editor takes up to this long between the steps of one save.
const DEBOUNCE: Duration = Duration::from_millis(10);
/// How often to check the files without an event. It is also the longest wait for a burst of events
/// to end.
pub const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// The most folders to watch inside the workspace, and the most outside it. On macOS, a stream of events
/// for more than about 27 paths closes stdin.
const MAX_FOLDERS: usize = 8;

pub struct FileEvents {
    sender: Sender<()>,
    receiver: Receiver<()>,
    /// `None` before the first subscription, or if the system cannot provide events.
    watcher: Option<RecommendedWatcher>,
    last_check: Instant,
}

impl FileEvents {
    pub fn new() -> FileEvents {
        let (sender, receiver) = mpsc::channel();
        FileEvents { sender, receiver, watcher: None, last_check: Instant::now() }
    }

    /// Waits up to `timeout` for an event. Returns whether one came, or [`POLL_INTERVAL`] has
    /// passed since the last check.
    pub fn should_check_files(&mut self, timeout: Duration) -> bool {
        let has_event = self.receiver.recv_timeout(timeout).is_ok();
        // Wait for the burst of events to end, so that a save is not seen half done.
        let start = Instant::now();
        while has_event
            && self.receiver.recv_timeout(DEBOUNCE).is_ok()
            && start.elapsed() < POLL_INTERVAL
        {}
        let is_time = has_event || self.last_check.elapsed() > POLL_INTERVAL;
        if is_time {
            self.last_check = Instant::now();
        }
        is_time
    }

    /// Subscribes to changes in the fixtures, in the packages and directly inside the root, but not in
    /// a build's files. This replaces any earlier subscription.
    pub fn subscribe(&mut self, root: &Path, target: &Path, packages: &[PathBuf]) {
        // macOS reports canonical paths, whichever path was subscribed to.
        let canonical = |path: &Path| dunce::canonicalize(path).unwrap_or(path.into());
        let root = &canonical(root);
        let packages = packages.iter().map(|folder| canonical(folder)).collect_vec();
        let tool = root.join("crates/contest");
        let own_targets = packages.iter().chain([root, &tool]).map(|folder| folder.join("target"));
        let ignored: HashSet<PathBuf> = own_targets.chain([canonical(target)]).collect();
        let sender = self.sender.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let is_ignored =
                |path: &PathBuf| path.ancestors().any(|folder| ignored.contains(folder));
            // An event without a path says that events were lost.
            let is_build = !event.paths.is_empty() && event.paths.iter().all(is_ignored);
            if !event.kind.is_access() && !is_build {
                _ = sender.send(());
            }
        };
        self.watcher = notify::recommended_watcher(forward).ok();
        let Some(watcher) = &mut self.watcher else { return };
        let folders = folders_to_watch(root, &packages);
        // On macOS, each path that is added outside a batch restarts the stream.
        let mut batch = watcher.paths_mut();
        if !folders.contains(root) {
            _ = batch.add(root, NonRecursive);
        }
        for folder in folders {
            _ = batch.add(&folder, Recursive);
        }
        _ = batch.commit();
        // Force a check, because a save made before this subscription may have sent no event.
        _ = self.sender.send(());
    }
}

/// A few folders that hold the fixtures and the packages. Any package beyond them is left to the timer.
fn folders_to_watch(root: &Path, packages: &[PathBuf]) -> Vec<PathBuf> {
    let top_level = |folder: &PathBuf| {
        let first = folder.strip_prefix(root).ok()?.components().take(1);
        Some(root.components().chain(first).collect::<PathBuf>())
    };
    let usual = [root.join("crates"), root.join("fixtures")];
    let mut folders = usual.iter().chain(packages).filter_map(top_level).unique().collect_vec();
    if folders.len() > MAX_FOLDERS || folders.iter().any(|folder| folder == root) {
        folders = vec![root.into()];
    }
    let outside = packages.iter().filter(|folder| !folder.starts_with(root));
    folders.extend(outside.take(MAX_FOLDERS).cloned());
    folders
}

#[test]
fn few_folders_are_watched_however_many_packages_there_are() {
    let folders = |pattern: &str| {
        let packages = (0..150).map(|n| pattern.replace('N', &n.to_string()).into()).collect_vec();
        folders_to_watch("/w".as_ref(), &packages)
    };
    assert_eq!(folders("/w/crates/pN"), ["/w/crates", "/w/fixtures"].map(PathBuf::from));
    assert_eq!(folders("/w/abcN/a"), [Path::new("/w")]);
    assert_eq!(folders("/library/N").len(), 2 + MAX_FOLDERS);
}

#[test]
fn a_save_is_an_event_and_a_build_of_the_tool_is_not() {
    let root = tempfile::tempdir().unwrap();
    let [source, built] =
        ["crates/p/src", "crates/contest/target/debug"].map(|name| root.path().join(name));
    for folder in [&source, &built] {
        std::fs::create_dir_all(folder).unwrap();
    }
    let mut events = FileEvents::new();
    events.subscribe(root.path(), &root.path().join("target"), &[root.path().join("crates/p")]);
    while events.receiver.recv_timeout(Duration::from_millis(300)).is_ok() {}
    std::fs::write(built.join("contest"), "").unwrap();
    assert!(events.receiver.recv_timeout(Duration::from_millis(300)).is_err());
    std::fs::write(source.join("main.rs"), "").unwrap();
    assert!(events.receiver.recv_timeout(Duration::from_secs(60)).is_ok());
}
