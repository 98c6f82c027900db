//! File events from the operating system. An event only says that it is time to check the files,
//! and not what has changed. The files are also checked on a timer, so a lost event, as when a
//! watched folder is replaced, cannot hide a save for long.

use notify::RecursiveMode::{NonRecursive, Recursive};
use notify::{RecommendedWatcher, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// An editor takes up to this long between the steps of one save.
const DEBOUNCE: Duration = Duration::from_millis(10);
/// How often to check the files without an event. It is also the longest wait for a burst of events
/// to end.
pub const POLL_INTERVAL: Duration = Duration::from_secs(1);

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

    /// Subscribes to changes in the fixtures, in the packages' code, and directly inside the root,
    /// `crates` and each package's folder. This replaces any earlier subscription.
    pub fn subscribe(&mut self, root: &Path, packages: &[PathBuf]) {
        let sender = self.sender.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                _ = sender.send(());
            }
        };
        self.watcher = notify::recommended_watcher(forward).ok();
        let Some(watcher) = &mut self.watcher else { return };
        for folder in [root.into(), root.join("crates")].iter().chain(packages) {
            _ = watcher.watch(folder, NonRecursive);
        }
        let code = packages.iter().flat_map(|folder| [folder.join("src"), folder.join("examples")]);
        for folder in code.chain([root.join("fixtures")]) {
            _ = watcher.watch(&folder, Recursive);
        }
        // Force a check, because a save made before this subscription may have sent no event.
        _ = self.sender.send(());
    }
}
