//! Starts other programs: under limits with a [`Runner`], or on the user's terminal or desktop with
//! [`run_in_foreground`] and [`launch()`].
//!
//! A program under limits is always started by a *supervisor*, which is this executable run again
//! as a small process of its own. There are two reasons. A child's peak memory starts at its
//! parent's size, so the parent must be small. And the supervisor outlives the tool however the
//! tool ends, so it can always clean up.

pub mod environment;
mod job;
mod launch;
mod monitor;
mod os;
mod pool;
mod relay;
mod runner;
mod supervisor;

pub use job::{Exit, Interactor, Job, LimitExceeded, Limits, NamedFiles, Program, Report};
pub use launch::{Ending, command_of, launch, run_in_foreground, split_command};
pub use os::{
    detach, end_on_closed_pipe, identity, is_executable, is_in_foreground, is_terminal_gone,
    keep_raw_mode, lower_priority, quoted, set_stack_limit, stack_argument, touch, user_command,
};
pub use pool::in_parallel;
pub use relay::{JUDGE, SOLUTION};
pub use runner::Runner;

pub use supervisor::{FLAG as SUPERVISE, serve as supervise};

/// The path of this tool's executable. On Linux it can be started even after a rebuild or `cargo
/// clean` has deleted the file.
pub fn this_tool() -> std::path::PathBuf {
    let by_name = std::env::current_exe().unwrap_or_default();
    if cfg!(target_os = "linux") && !by_name.exists() { "/proc/self/exe".into() } else { by_name }
}
