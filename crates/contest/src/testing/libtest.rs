//! One problem's tests as `cargo test`, nextest and cargo-insta see them.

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

pub fn run(workspace: &'static Workspace, package: &str, arguments: &[OsString]) -> Result<Status> {
    let selection = Selection::of(arguments);
    // Tests must own what they use, and this lasts as long as the process anyway.
    let suite = &*Box::leak(Box::new(Suite::new(workspace.problem(package)?)?));
    suite.mark_snapshots_as_used()?;
    let trial = |test: Test<'static>| {
        let run = move || passes(suite, test).map_err(|error| format!("{error:#}").into());
        let trial = Trial::test(test.name(), run);
        match suite.problem.settings.unsolved {
            true => trial.with_ignored_flag(true).with_kind("unsolved, skipped"),
            false => trial.with_ignored_flag(!suite.can_run(test)),
        }
    };
    let trials = suite.tests().into_iter().map(trial).filter(|trial| selection.has(trial));
    let conclusion = libtest_mimic::run(&selection.without_filters(), trials.collect());
    Ok(if conclusion.has_failed() { Status::TestsFailed } else { Status::Fine })
}

fn passes(suite: &Suite, test: Test) -> Result<()> {
    let mut changes = suite.run(&mut Runner::start()?, &[test], StoreMode::AsInstaSays)?;
    changes.retain(|change| !change.passes);
    let advice = changes.iter().filter_map(ChangedOutput::advice).unique().map(String::from);
    let texts = changes.iter().map(|change| format!("{}: {change}", change.case));
    ensure!(changes.is_empty(), "{}", texts.chain(advice).join("\n"));
    Ok(())
}
