//! Evidence for the bundler, from programs that are bundled, compiled bare and run.
//!
//! What needs published crates takes minutes, so it is ignored unless `just prove` runs it.

mod case;
mod documentation;
#[allow(dead_code)] // what only the other tests use
#[path = "../cli/scratch.rs"]
mod scratch;

fn main() -> std::process::ExitCode {
    let trials = case::trials().chain(documentation::trials()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
