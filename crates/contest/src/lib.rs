//! The `contest` command, and the fixture tests of each problem. The README is the manual.
//!
//! Three crates lie beside this one. `bundler/` makes one file from many. `text/` has the loops over
//! every byte of test data, so that only they need be optimised. `harness/` starts the tool, for
//! `cargo contest` and for each problem's tests. Every call to the operating system is in `process/os/`.

#[macro_use]
mod output;

// From the top down: a module uses only those in later groups.
mod cli;

mod bench;
mod handover;
mod stress;
mod testing;
mod watch;

mod listen;

mod add;
mod judge;
mod scaffold;

mod bundle;

mod submit;

mod workspace;

mod cache;
mod files;
mod inputs;
mod lazy;
mod progress;
mod status;

mod process;

pub use cli::main;

/// How to call this tool, for a message that suggests a command. Cargo sets the variable.
fn invocation() -> &'static str {
    match std::env::var("CARGO_PKG_NAME") {
        Ok(package) if package.starts_with(env!("CARGO_PKG_NAME")) => "cargo contest",
        _ => "contest",
    }
}
