//! The tests that `test_fixtures!` gives a problem, found afresh on each run.

mod snapshot;
mod suite;

use crate::status::Status;
use crate::workspace::{Fixture, Workspace};
use anyhow::Result;
use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::process::ExitCode;
use suite::Suite;

/// What `test_fixtures!` calls.
pub fn run(package: &str, folder: &str, executable: &str) -> ExitCode {
    crate::process::serve_if_asked();
    let arguments = Arguments::from_args();
    // A failed snapshot has printed its diff by the time that it panics.
    std::panic::set_hook(Box::new(|_| {}));
    match trials(package, folder.as_ref(), executable.as_ref()) {
        Ok(trials) => libtest_mimic::run(&arguments, trials).exit_code(),
        Err(error) => Status::of(Err(error)).into(),
    }
}

fn trials(package: &str, folder: &Path, executable: &Path) -> Result<Vec<Trial>> {
    // Tests must own what they use, and these last as long as the process anyway.
    let workspace = Box::leak(Box::new(Workspace::around(folder)?));
    let suite = &*Box::leak(Box::new(Suite::new(
        workspace.problem(package)?,
        executable,
    )?));
    let unsolved = suite.problem.settings.unsolved;

    let mut trials = Vec::new();
    let mut add = |name: String, test: Box<dyn FnOnce() -> Result<()> + Send>| {
        let trial = Trial::test(name, move || {
            test().map_err(|error| format!("{error:#}").into())
        });
        trials.push(if unsolved {
            trial.with_ignored_flag(true).with_kind("unsolved, skipped")
        } else {
            trial
        });
    };
    for fixture @ Fixture {
        name,
        input,
        dialogue,
        ..
    } in &suite.fixtures
    {
        if input.is_some() {
            add(
                format!("snapshot::{name}"),
                Box::new(|| suite.snapshot(fixture)),
            );
            add(
                format!("answer::{name}"),
                Box::new(|| suite.answer(fixture)),
            );
        }
        if let Some(dialogue) = dialogue {
            add(
                format!("replay::{name}"),
                Box::new(|| suite.replay(dialogue)),
            );
        }
        add(
            format!("bundle::{name}"),
            Box::new(|| suite.bundle(fixture)),
        );
    }
    for fixture in &suite.invalid {
        add(
            format!("snapshot::invalid::{}", fixture.name),
            Box::new(|| suite.refusal(fixture)),
        );
    }
    for (label, example) in suite.problem.examples_of_kind("wrong") {
        add(
            format!("wrong::{label}"),
            Box::new(|| suite.rejects(example)),
        );
    }
    add("fixtures_exist".into(), Box::new(|| suite.has_fixtures()));
    add(
        "snapshot::none_is_orphaned".into(),
        Box::new(|| suite.has_no_orphans()),
    );
    Ok(trials)
}
