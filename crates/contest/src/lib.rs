//! The `contest` command, and the fixture tests of each problem. The README is the manual.
//!
//! # From a save to the online judge
//!
//! Each step gives a value to the next, and uses no later step.
//!
//! 1. `workspace` asks Cargo about the user's packages, and gives a `Problem`.
//! 2. `build` bundles and compiles it. It gives a `Solution`, and a `Fingerprint` of all its inputs.
//! 3. `judge` runs the solution on cases, saves the files of those to be shown, and gives a `Judgement`.
//! 4. `examine` calls those three, and gives an `Examination`. Only it decides whether a solution can
//!    be submitted. Nothing up to here prints a result.
//! 5. `report` turns an examination into text. It writes no file.
//! 6. `submit_folder` writes the bundle to `target/submit`, with its fingerprint.
//! 7. `delivery` gives the same bytes to the clipboard or to the user's `submit` command.
//!
//! A bundle, a verdict or a cached executable is fresh while its fingerprint is. Cargo decides for
//! itself what to rebuild, by modification times. `workspace/mtimes.rs` only corrects the time of a
//! changed file that Cargo would take for unchanged.
//!
//! # Processes
//!
//! The binary starts itself in seven hidden modes. Each is shown here with its flag.
//!
//! ```text
//! cargo contest ── harness ── contest COMMAND
//! cargo test ───── harness ── contest --fixtures PACKAGE    runs one problem's tests
//!
//! either of those
//!  ├─ --supervise               runs programs under limits, and kills what they leave behind
//!  │   ├─ the solution, a checker, an interactor, a generator or a reference
//!  │   └─ --replay              plays a recorded dialogue as the interactor
//!  ├─ --snapshot                has insta write one snapshot
//!  ├─ --prepare                 builds a new problem's dependencies in the background
//!  ├─ --hold-clipboard          keeps the copied file on Linux's clipboard
//!  └─ --work-for-watch          does one job for `watch`, and starts the others in turn
//! ```
//!
//! # Other crates
//!
//! `bundler/` makes one file from many. `text/` has the loops over every byte of test data, so that
//! only they need to be optimised. `harness/` builds and starts the tool. Every call to the operating
//! system is in `process/os/`.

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

mod digest;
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
