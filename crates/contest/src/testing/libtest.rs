//! One problem's tests as `cargo test`, nextest and cargo-insta see them.
//!
//! A problem's test target starts this tool with `--fixtures PACKAGE`. The tool then acts as Rust's
//! standard test harness, libtest, by means of `libtest_mimic`.

use super::change::ChangedOutput;
use super::selection::Selection;
use super::store::StoreMode;
use super::suite::{Suite, Test};
use crate::process::Runner;
use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};
use itertools::Itertools;
use libtest_mimic::Trial;
use std::ffi::OsString;

/// Runs or lists the tests of `package`. `arguments` are what `cargo test` takes after `--`.
pub fn run(workspace: &'static Workspace, package: &str, arguments: &[OsString]) -> Result<Status> {
    let selection = Selection::of(arguments);
    // A `Trial` must be `'static`. Leaking is harmless, as the suite is needed until the exit.
    let suite = &*Box::leak(Box::new(Suite::new(workspace.problem(package)?)?));
    suite.mark_snapshots_as_used()?;
    let trial = |test: Test<'static>| {
        let run = move || run_test(suite, test).map_err(|error| format!("{error:#}").into());
        let trial = Trial::test(test.name(), run);
        if suite.problem.settings.unsolved {
            trial.with_ignored_flag(true).with_kind("unsolved, skipped")
        } else {
            trial.with_ignored_flag(!suite.can_run(test))
        }
    };
    let trials = suite.tests().into_iter().map(trial).filter(|trial| selection.includes(trial));
    let conclusion = libtest_mimic::run(&selection.without_filters(), trials.collect());
    Ok(if conclusion.has_failed() { Status::TestsFailed } else { Status::Fine })
}

/// Runs one test. A changed output is a failure, unless insta lets it pass.
fn run_test(suite: &Suite, test: Test) -> Result<()> {
    let mut changes = suite.run(&mut Runner::start()?, &[test], StoreMode::AsInstaSays)?;
    changes.retain(|change| !change.passes);
    let advice = changes.iter().filter_map(ChangedOutput::advice).unique().map(String::from);
    let texts = changes.iter().map(|change| format!("{}: {change}", change.case));
    ensure!(changes.is_empty(), "{}", texts.chain(advice).join("\n"));
    Ok(())
}
