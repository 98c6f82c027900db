//! The system's notices of saves. They only say when to look, so nothing that happens to a folder can
//! hide a save for long.

use notify::RecursiveMode::{NonRecursive, Recursive};
use notify::{RecommendedWatcher, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// An editor takes up to this long between the steps of one save.
const DEBOUNCE: Duration = Duration::from_millis(10);
/// How often to look without a notice, and the longest wait for quiet.
pub const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct FileEvents {
    sender: Sender<()>,
    receiver: Receiver<()>,
    watcher: Option<RecommendedWatcher>,
    last_check: Instant,
}

impl FileEvents {
    pub fn new() -> FileEvents {
        let (sender, receiver) = mpsc::channel();
        FileEvents { sender, receiver, watcher: None, last_check: Instant::now() }
    }

    /// Waits this long at most for a notice, and says whether it is time to look.
    pub fn should_check_files(&mut self, timeout: Duration) -> bool {
        let has_event = self.receiver.recv_timeout(timeout).is_ok();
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

    /// Has a notice sent for each change to the root's own files, to a fixture or to a package's code.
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
        // Whatever was saved meanwhile has sent no notice.
        _ = self.sender.send(());
    }
}
