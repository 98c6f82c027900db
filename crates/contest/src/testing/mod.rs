//! The tests that `test_fixtures!` gives a problem, found afresh on each run.

mod change;
mod command;
mod snapshot;
mod suite;
mod text;

pub use command::{snapshots, test};

use crate::status::Status;
use crate::workspace::{Fixture, INVALID, Workspace};
use anyhow::{Result, bail};
use change::{Change, Report};
use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::process::ExitCode;
use suite::Suite;

/// What `test_fixtures!` calls.
pub fn run(package: &str, folder: &str, executable: &str) -> ExitCode {
    crate::judge::serve_if_asked();
    // insta's own diff has no limit on its length, so the tests print theirs.
    // SAFETY: this is the start of the program, so there is one thread.
    unsafe { std::env::set_var("INSTA_OUTPUT", "none") };
    let arguments = Arguments::from_args();
    // insta fails a snapshot by a panic, which says less than the test's own message.
    std::panic::set_hook(Box::new(|_| {}));
    match trials(package, folder.as_ref(), executable.as_ref()) {
        Ok(trials) => libtest_mimic::run(&arguments, trials).exit_code(),
        Err(error) => Status::of(conclude(package, "", Err(error)).map(|()| Status::Fine)).into(),
    }
}

fn trials(package: &str, folder: &Path, executable: &Path) -> Result<Vec<Trial>> {
    // Tests must own what they use, and these last as long as the process anyway.
    let workspace = Box::leak(Box::new(Workspace::around(folder)?));
    let suite = &*Box::leak(Box::new(Suite::new(workspace.problem(package)?, executable)?));
    let (problem, unsolved) = (suite.problem.name(), suite.problem.settings.unsolved);

    let mut trials = Vec::new();
    for fixture @ Fixture { name, .. } in &suite.fixtures {
        if fixture.input.is_some() {
            let snapshot = || conclude(problem, name, suite.snapshot(fixture));
            trials.push(trial(format!("snapshot::{name}"), snapshot));
            let answer = trial(format!("answer::{name}"), || suite.answer(fixture));
            trials.push(answer.with_ignored_flag(!suite.can_check(fixture)));
        }
        if let Some(dialogue) = &fixture.dialogue {
            trials.push(trial(format!("replay::{name}"), || suite.replay(fixture, dialogue)));
        }
        trials.push(trial(format!("bundle::{name}"), || suite.bundle(fixture)));
    }
    for fixture @ Fixture { name, .. } in &suite.invalid {
        let refusal =
            move || conclude(problem, &format!("{INVALID}/{name}"), suite.refusal(fixture));
        trials.push(trial(format!("snapshot::invalid::{name}"), refusal));
    }
    for (label, example) in suite.problem.examples_of_kind("wrong") {
        trials.push(trial(format!("wrong::{label}"), || suite.rejects(example)));
    }
    trials.push(trial("fixtures_exist".into(), || suite.has_fixtures()));
    let no_orphans = || conclude(problem, "", suite.has_no_orphans().map(|()| None));
    trials.push(trial("snapshot::none_is_orphaned".into(), no_orphans));

    let skipped = |trial: Trial| trial.with_ignored_flag(true).with_kind("unsolved, skipped");
    Ok(if unsolved { trials.into_iter().map(skipped).collect() } else { trials })
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// Passes on what a snapshot test found, if a command has asked for that, or else fails on it.
fn conclude(problem: &str, case: &str, found: Result<Option<Change>>) -> Result<()> {
    let Some(change) = found.unwrap_or_else(|error| Some(Change::fault(error))) else {
        return Ok(());
    };
    match Report::folder() {
        Some(folder) => {
            Report { problem: problem.into(), case: case.into(), change }.leave_in(&folder)
        }
        None if change.passes => Ok(()),
        None if change.is_acceptable() => {
            bail!("{change}\n`just review` or `just accept` takes the new output")
        }
        None => bail!("{change}"),
    }
}
