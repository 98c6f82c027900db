//! The `contest` binary, run in scratch workspaces as a user would run it.

mod bundle;
#[cfg(target_os = "linux")]
mod judge;
mod listen;
mod new;
#[allow(dead_code)] // what only the proofs use
mod scratch;
#[cfg(unix)]
mod stress;
