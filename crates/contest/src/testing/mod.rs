//! The tests of each problem's fixtures, and the commands that run them.

// The commands.
mod command;
mod libtest;
mod review;

// Which tests there are, and how they are run.
mod others;
mod selection;
mod suite;
mod survey;

// Snapshots.
mod change;
mod diff;
mod keeping;
mod snapshot;
mod store;
mod text;
mod vetting;

pub use command::test;
pub use libtest::run as run_as_libtest;
pub use review::{accept, diff};
pub use store::{FLAG as SNAPSHOT, serve as serve_snapshot};
