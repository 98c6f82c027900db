//! The tests of each problem's fixtures, and the commands that run them.

mod command;
mod libtest;
mod review;

mod others;
mod survey;

mod suite;

mod change;
mod snapshot;

mod diff;
mod text;

pub use command::test;
pub use libtest::run as run_as_libtest;
pub use review::{accept, diff};
