//! The one way of running a program under limits.
//!
//! Programs are started by a supervisor: this same executable, run again in a small process of
//! its own. A child's peak memory starts at its parent's size, so the parent must be small; and
//! the supervisor outlives the tool however that ends, so it can always clean up.

mod job;
mod os;
mod pool;
mod relay;
mod replay;
mod runner;
mod supervisor;
mod watch;

pub use job::{Breach, Exit, Job, Limits, Program, Report};
pub use os::{end_on_closed_pipe, grant_stack, restore_library_path};
pub use pool::in_parallel;
pub use replay::{ACCEPT, MESSAGE_FILE, REJECT, replayer};
pub use runner::Runner;

use crate::status::Status;
use std::env;

/// If this process was started as a supervisor or a replayer, does that job and exits.
/// Every `main` that uses a [`Runner`] calls it first.
pub fn serve_if_asked() {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let status = match &args[..] {
        [flag] if flag == supervisor::FLAG => supervisor::serve().map(|()| 0),
        [flag, script, _answer, feedback] if flag == replay::FLAG => {
            replay::serve(script.as_ref(), feedback.as_ref())
        }
        _ => return,
    };
    std::process::exit(status.unwrap_or_else(|error| Status::of(Err(error)) as i32));
}
