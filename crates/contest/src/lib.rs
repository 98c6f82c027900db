//! The `contest` command, and the fixture tests of each problem. The README is the manual.

// From the top down: a module uses only those in later groups.
mod cli;

mod bench;
mod listen;
mod stress;
mod testing;

mod judge;
mod scaffold;

mod bundle;
mod process;

mod workspace;

mod cache;
mod files;
mod status;

#[doc(hidden)]
pub use {cli::main, testing::run as run_fixture_tests};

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
