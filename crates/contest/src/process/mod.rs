//! The one way of running a program under limits.
//!
//! Programs are started by a supervisor: this same executable, run again in a small process of
//! its own. A child's peak memory starts at its parent's size, so the parent must be small; and
//! the supervisor outlives the tool however that ends, so it can always clean up.

pub mod environment;
mod job;
mod monitor;
mod os;
mod pool;
mod relay;
mod runner;
mod supervisor;

pub use job::{Breach, Exit, Interactor, Job, Limits, NamedFiles, Program, Report};
pub use os::{
    detach, end_on_closed_pipe, grant_stack, is_executable, is_in_foreground, quoted,
    stack_argument, touch,
};
pub use pool::in_parallel;
pub use relay::{JUDGE, SOLUTION};
pub use runner::Runner;

pub use supervisor::{FLAG as SUPERVISE, serve as supervise};
