//! The tests of each problem's fixtures, and the commands that run them.
//!
//! A *fixture* is the files of one test case, in `fixtures/<problem>/`. A *snapshot* is the output
//! that the solution last gave on a fixture, stored in the format of the `insta` crate.
//!
//! Start with `suite`, which lists a problem's tests. `run_case` runs the solution once, and `batch`
//! runs many problems in parallel.

// The commands.
mod command;
mod libtest;
mod review;

// Which tests there are, and how they are run.
mod batch;
mod run_case;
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
