//! Everything that depends on the operating system. Each module has one file for each system:
//! `child` handles one process, `tree` handles all the descendants of this process, and `terminal`
//! handles which process gets the keyboard.
//!
//! On Unix systems other than Linux, a program's children are killed only if they stay in its
//! process group. On those other than Linux and macOS, a program is measured only once it has
//! ended.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod child;
#[cfg_attr(unix, path = "unix_terminal.rs")]
#[cfg_attr(windows, path = "windows_terminal.rs")]
mod terminal;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(all(unix, not(any(target_os = "linux", target_os = "macos"))), path = "other_unix.rs")]
#[cfg_attr(windows, path = "windows_jobs.rs")]
mod tree;

pub use child::{
    Process, detach, end_on_closed_pipe, force_fork, identity, is_executable, lower_priority,
    quoted, set_stack_limit, stack_argument, stdin_has_closed, touch, user_command,
};
pub use terminal::{
    in_foreground, is_in_foreground, is_interruption, is_terminal_gone, keep_raw_mode,
    waits_for_terminal,
};
pub use tree::{adopt_orphans, is_waiting_on_pipe, kill_descendants, sample_descendants};

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident bytes.
    pub memory: u64,
}

/// The totals of a group of running processes, at one moment.
#[derive(Clone, Copy, Default)]
pub struct UsageSample {
    pub usage: Usage,
    /// Whether some thread is on a core, or is waiting for one or for the disk.
    pub is_working: bool,
    pub processes: usize,
}
