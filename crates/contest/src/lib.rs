//! The `contest` command, and the fixture tests of each problem. The README is the manual.
//!
//! Three crates lie beside this one. `bundler/` makes one file from many. `text/` has the loops over
//! every byte of test data, so that only they need be optimised. `launcher/` is what `cargo contest`
//! runs. Every call to the operating system is in `process/os/`.

#![cfg(not(contest_left_out))] // The manifest says why.

// From the top down: a module uses only those in later groups.
mod cli;

mod bench;
mod stress;
mod testing;
mod watch;

mod listen;

mod add;
mod judge;
mod scaffold;

mod bundle;

mod workspace;

mod submit;

mod cache;
mod files;
mod lazy;
mod status;

mod process;

#[doc(hidden)]
pub use {cli::main, testing::run as run_fixture_tests};

/// How to call this tool, for a message that suggests a command. Cargo sets the variable.
fn invocation() -> &'static str {
    match std::env::var("CARGO_PKG_NAME") {
        Ok(package) if package.starts_with(env!("CARGO_PKG_NAME")) => "cargo contest",
        _ => "contest",
    }
}

/// Runs the calling problem's fixture tests, as the `main` of a test with `harness = false`.
///
/// ```ignore
/// fn main() -> std::process::ExitCode {
///     contest::test_fixtures!()
/// }
/// ```
#[macro_export]
macro_rules! test_fixtures {
    () => {
        $crate::run_fixture_tests(
            env!("CARGO_PKG_NAME"),
            env!("CARGO_MANIFEST_DIR"),
            env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))),
        )
    };
}
