//! The tests of each problem's fixtures, and the commands that run them.

// The commands.
mod command;
mod libtest;
mod review;

// Which tests there are, and how they are run.
mod batch;
mod selection;
mod suite;
mod unit_tests;

// Snapshots.
mod change;
mod diff;
mod flakiness;
mod snapshot;
mod snapshot_tests;
mod store;
mod text;

pub use command::test;
pub use libtest::run as run_as_libtest;
pub use review::{accept, diff};
pub use store::{FLAG as SNAPSHOT, serve as serve_snapshot};
