//! The `contest` command, and the fixture tests of each problem. The README is the manual.
//!
//! A problem goes from a save to the online judge in these steps. Each gives a value to the next,
//! and uses no later step.
//!
//! 1. `workspace` asks Cargo about the user's packages, and gives a `Problem`.
//! 2. `build` bundles and compiles it. It gives a `Solution`, and a `Fingerprint` of all that went into
//!    that. A record is the only way in which the tool decides whether something is still current.
//! 3. `judge` runs the solution on cases, and gives a `Judgement`.
//! 4. `examine` calls those three, and gives an `Examination`. Only it decides whether a solution is
//!    fit to send. Nothing up to here prints a result.
//! 5. `report` turns an examination into text.
//! 6. `submit_folder` writes the bundle to `target/submit`, with its record.
//! 7. `delivery` gives those very bytes to the clipboard or to the user's own command.
//!
//! Three crates lie beside this one. `bundler/` makes one file from many. `text/` has the loops over
//! every byte of test data, so that only they need be optimised. `harness/` starts the tool, for
//! `cargo contest` and for each problem's tests. Every call to the operating system is in `process/os/`.

#[macro_use]
mod output;

// From the top down: a module uses only those in later groups.
mod cli;

mod watch;

mod bench;
mod listen;
mod stress;
mod testing;

mod commands;
mod scaffold;

// The steps, from the last to the first.
mod delivery;

mod submit_folder;

mod report;

mod examine;

mod judge;

mod build;

mod workspace;

mod cache;
mod excerpt;
mod files;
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
