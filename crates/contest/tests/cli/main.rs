//! The `contest` binary, run in scratch workspaces as a user would run it.

#[cfg(target_os = "linux")]
mod archive;
#[cfg(target_os = "linux")]
mod blame;
mod bundle;
mod cases;
#[cfg(unix)]
mod editions;
#[cfg(target_os = "linux")]
mod edits;
#[cfg(target_os = "linux")]
mod failing_test;
#[cfg(target_os = "linux")]
mod interruptions;
#[cfg(target_os = "linux")]
mod judge;
#[cfg(unix)]
mod keys;
mod limits;
mod listen;
mod new;
#[cfg(target_os = "linux")]
mod pane;
#[cfg(target_os = "linux")]
mod risks;
#[cfg(target_os = "linux")]
mod round;
#[allow(dead_code)] // what only the tests of bundles use
mod scratch;
mod snapshots;
#[cfg(unix)]
mod stress;
mod submit;
#[cfg(unix)]
#[allow(dead_code)] // what only the tests for Linux use
mod terminal;
mod test_commands;
mod transcript;
mod watch;
