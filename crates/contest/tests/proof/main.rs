//! Evidence for the bundler, from programs that are bundled, compiled bare and run.
//!
//! The long trials, and those that need crates which this workspace does not have, are ignored
//! unless `just prove` runs them.

mod case;
mod documentation;
#[allow(dead_code)] // what only the other tests use
#[path = "../cli/scratch.rs"]
mod scratch;

fn main() -> std::process::ExitCode {
    let trials = case::trials().chain(documentation::trials()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
