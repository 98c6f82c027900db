//! Everything that depends on the operating system, in a file for each.
//!
//! Linux has it all. Other Unix systems measure a program only once it has ended, and stop its
//! children only if they stay in its process group. Windows has just the clock.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod family;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
mod tree;

pub use family::{Process, detach, end_on_closed_pipe, grant_stack, start_small, stdin_has_closed};
pub use tree::{adopt_orphans, is_listening, kill_descendants, sample_descendants};

use std::time::{Duration, Instant};

/// How often to look at a process, where the system cannot wake us when it exits.
const GLANCE: Duration = Duration::from_micros(250);

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: u64,
}

/// A reading of the processes that are running now.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub usage: Usage,
    /// Whether some thread is on a core, or is waiting for one or for the disk.
    pub is_working: bool,
    pub processes: usize,
}

impl Process {
    pub fn exits_within(&mut self, time: Duration) -> bool {
        let start = Instant::now();
        loop {
            self.doze(time.saturating_sub(start.elapsed()));
            let exited = self.has_exited();
            if exited || start.elapsed() >= time {
                return exited;
            }
        }
    }
}
