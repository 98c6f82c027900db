//! One problem's tests, the programs that they share, and what each kind of test does.
//!
//! A *fixture* is the files of one test case, and its *snapshot* is the solution's stored output on
//! it. The *bundle* is the single file that is submitted. Running one case is in `run_case.rs`, and
//! the tests of snapshots are in `snapshot_tests.rs`.

use super::change::ChangedOutput;
use super::diff::diff;
use super::run_case::{Subject, output_of_run};
use super::snapshot::Snapshots;
use super::store::StoreMode;
use crate::build::{self, BuildRequest, Bundle, Solution, helper};
use crate::examine::objection_to;
use crate::files::shown;
use crate::judge::{Case, Judge, Outcome, Verdict};
use crate::process::{Program, Runner};
use crate::workspace::{Fixture, Fixtures, INVALID, Problem, Profile};
use crate::{lazy::Lazy, report};
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

/// One test. Each variant says what must be true for it to pass.
#[derive(Clone, Copy)]
pub enum Test<'a> {
    /// The output is right, whatever the snapshot says.
    Answer(&'a Fixture),
    /// The output, or the dialogue with the interactor, matches the snapshot.
    Snapshot(&'a Fixture),
    /// The solution repeats its side of the recorded dialogue in this file.
    Replay(&'a Fixture, &'a Path),
    /// The bundle's output is right too. If nothing can check it, it equals that of Cargo's build.
    Bundle(&'a Fixture),
    /// The solution exits with an error on this invalid input, and its message matches the snapshot.
    Refusal(&'a Fixture),
    /// Some fixture rejects a deliberately wrong solution, the example `<problem>-wrong-<label>`.
    Wrong { label: &'a str, example: &'a str },
    /// The problem has at least one fixture.
    HasFixtures,
    /// No snapshot belongs to a fixture that is gone.
    NoOrphans,
}

impl Test<'_> {
    /// The name that `cargo test` lists and filters by.
    pub fn name(self) -> String {
        match self {
            Test::Answer(case) => format!("answer::{}", case.name),
            Test::Snapshot(case) => format!("snapshot::{}", case.name),
            Test::Replay(case, _) => format!("replay::{}", case.name),
            Test::Bundle(case) => format!("bundle::{}", case.name),
            Test::Refusal(case) => format!("snapshot::invalid::{}", case.name),
            Test::Wrong { label, .. } => format!("wrong::{label}"),
            Test::HasFixtures => "fixtures_exist".into(),
            Test::NoOrphans => "snapshot::none_is_orphaned".into(),
        }
    }

    /// The name of the test's case. A wrong solution counts as a case of its own. The name is empty
    /// for a test of the whole problem.
    pub fn case(self) -> String {
        match self {
            Test::Answer(case)
            | Test::Snapshot(case)
            | Test::Replay(case, _)
            | Test::Bundle(case) => case.name.clone(),
            Test::Refusal(case) => format!("{INVALID}/{}", case.name),
            Test::Wrong { .. } => self.name(),
            Test::HasFixtures | Test::NoOrphans => String::new(),
        }
    }
}

/// One problem's fixtures and programs. Each program is built on first use, and shared by all tests.
pub struct Suite<'a> {
    pub problem: Problem<'a>,
    pub(super) fixtures: Vec<Fixture>,
    /// The names of an ICPC package's inputs outside its test data. They are not run, but they may
    /// have snapshots.
    left_out: Vec<String>,
    /// Inputs that the solution must refuse.
    invalid: Vec<Fixture>,
    solution: Lazy<Program>,
    bundle: Lazy<Program>,
    mapped_bundle: Lazy<Solution>,
    judge: Lazy<Judge>,
    /// The name of the first case that rejects the solution, if any does.
    pub(super) rejecting_case: Lazy<Option<String>>,
    /// The name of the first case on which the solution timed out. It is unset until that happens.
    pub(super) timed_out: OnceLock<String>,
}

impl<'a> Suite<'a> {
    /// Finds the fixtures, and warns of data files that belong to none. It also deletes pending
    /// snapshots (`.snap.new`) whose fixtures are gone.
    pub fn new(problem: Problem<'a>) -> Result<Suite<'a>> {
        let valid = problem.fixtures()?;
        if let Some(warning) = valid.warning() {
            warning.print();
        }
        let invalid = Fixtures::all_in(&problem.fixture_folder().join(INVALID), &problem.settings)?;
        if let Some(warning) = invalid.warning() {
            warning.print();
        }
        let suite = Suite {
            fixtures: valid.cases,
            left_out: valid.left_out,
            invalid: invalid.cases,
            problem,
            solution: Lazy::default(),
            bundle: Lazy::default(),
            mapped_bundle: Lazy::default(),
            judge: Lazy::default(),
            rejecting_case: Lazy::default(),
            timed_out: OnceLock::new(),
        };
        suite.snapshots().drop_orphaned_pending(&suite.snapshot_names());
        Ok(suite)
    }

    /// All tests. The tests of one case are adjacent, and the one with the most informative failure
    /// comes first.
    pub fn tests(&self) -> Vec<Test<'_>> {
        let mut tests = Vec::new();
        for case in &self.fixtures {
            if case.input.is_some() {
                tests.extend([Test::Answer(case), Test::Snapshot(case)]);
            }
            tests.extend(case.dialogue.iter().map(|dialogue| Test::Replay(case, dialogue)));
            tests.push(Test::Bundle(case));
        }
        tests.extend(self.invalid.iter().map(Test::Refusal));
        let wrong = self.problem.examples_of_kind("wrong").into_iter();
        tests.extend(wrong.map(|(label, example)| Test::Wrong { label, example }));
        tests.extend([Test::HasFixtures, Test::NoOrphans]);
        tests
    }

    /// False only for an `Answer` test whose output no answer file or checker can judge.
    pub fn can_run(&self, test: Test) -> bool {
        !matches!(test, Test::Answer(case) if !self.can_check(case))
    }

    /// Runs tests of one case, and stops at the first that fails or finds outputs that differ from
    /// their snapshots. A failure is returned as an error. An empty list means that all passed.
    pub fn run(
        &self,
        runner: &mut Runner,
        tests: &[Test],
        store_mode: StoreMode,
    ) -> Result<Vec<ChangedOutput>> {
        // `Snapshot` comes after `Answer`, and uses the output of its run.
        let mut last_run = None;
        for &test in tests {
            let mut changes = Vec::new();
            match test {
                Test::Answer(fixture) => {
                    last_run = Some(self.ensure_passes(runner, fixture, Case::of(fixture)?)?);
                }
                Test::Snapshot(fixture) => {
                    let outcome = match last_run.take() {
                        Some(outcome) => outcome,
                        None => self.run_fixture(runner, fixture)?,
                    };
                    changes.extend(self.check_snapshot(runner, fixture, &outcome, store_mode)?);
                }
                Test::Replay(fixture, dialogue) => {
                    self.ensure_passes(runner, fixture, Case::Replay(dialogue))?;
                }
                Test::Bundle(fixture) => self.ensure_bundle_agrees(runner, fixture)?,
                Test::Refusal(fixture) => {
                    changes.extend(self.check_refusal(runner, fixture, store_mode)?);
                }
                Test::Wrong { example, .. } => self.ensure_rejected(runner, example)?,
                Test::HasFixtures => self.ensure_has_fixtures()?,
                Test::NoOrphans => changes = self.check_orphans(store_mode)?,
            }
            if !changes.is_empty() {
                return Ok(changes);
            }
        }
        Ok(Vec::new())
    }

    pub(super) fn ensure_has_fixtures(&self) -> Result<()> {
        let folder = shown(&self.problem.fixture_folder());
        ensure!(!self.fixtures.is_empty(), "{folder} has no .in files");
        Ok(())
    }

    /// The names of the cases that may have a snapshot.
    pub(super) fn snapshot_names(&self) -> HashSet<String> {
        let cases = self
            .tests()
            .into_iter()
            .filter(|test| matches!(test, Test::Snapshot(_) | Test::Refusal(_)));
        cases.map(Test::case).chain(self.left_out.iter().cloned()).collect()
    }

    /// Tells `cargo insta test --unreferenced` which snapshots belong to a case.
    pub fn mark_snapshots_as_used(&self) -> Result<()> {
        self.snapshots().mark_as_used(&self.snapshot_names())
    }

    /// Builds the solution, and any checker or interactor. If this fails, no case can be run.
    pub fn prepare(&self) -> Result<()> {
        self.solution().and_then(|_| self.exact_judge()).map(drop)
    }

    /// The compiled bundle. It is an error if the bundle could not be submitted.
    pub fn bundle(&self) -> Result<&Program> {
        let ensure_submittable = |bundle: &Bundle| match objection_to(bundle) {
            Some(objection) => bail!("{}", objection.details().unwrap_or_default()),
            None => Ok(()),
        };
        self.bundle.get(|| build::cached_program(&self.problem, ensure_submittable))
    }

    /// The bundle with the map from its lines to the user's files, which the cached program lacks.
    pub(super) fn mapped_bundle(&self) -> Result<&Solution> {
        self.mapped_bundle
            .get(|| build::build(&self.problem, BuildRequest::of(&self.problem)).solution)
    }

    /// Cargo's build of the solution, with overflow checks.
    pub(super) fn solution(&self) -> Result<&Program> {
        let build = || self.problem.workspace.executable(self.problem.unit(), Profile::Test);
        self.solution.get(|| build().map(Program::as_on_a_judge))
    }

    /// The judge with the problem's own limits.
    pub(super) fn exact_judge(&self) -> Result<&Judge> {
        self.judge.get(|| Judge::new(&self.problem))
    }

    pub(super) fn snapshots(&self) -> Snapshots {
        Snapshots { folder: self.problem.folder().join("tests/snapshots") }
    }

    /// Whether anything but a snapshot says what is right for this fixture. A fixture without an
    /// input is a dialogue, which says so itself.
    fn can_check(&self, fixture: &Fixture) -> bool {
        fixture.input.is_none() || self.problem.settings.check.can_judge(fixture.answer.is_some())
    }

    /// Runs Cargo's build on a case, and fails if the case rejects it.
    fn ensure_passes(&self, runner: &mut Runner, fixture: &Fixture, case: Case) -> Result<Outcome> {
        let outcome = self.run_case(runner, Subject::Cargo, fixture, case)?;
        if outcome.verdict.is_rejection() {
            self.snapshots().drop_pending(&fixture.name);
            let case_files = outcome.save_files(&self.problem, &fixture.name);
            bail!("{}", report::rejection(&outcome, &case_files));
        }
        Ok(outcome)
    }

    /// The test [`Test::Bundle`].
    fn ensure_bundle_agrees(&self, runner: &mut Runner, fixture: &Fixture) -> Result<()> {
        let outcome = self.run_case(runner, Subject::Bundle, fixture, Case::of(fixture)?)?;
        if outcome.verdict.is_rejection() {
            let mapped_bundle = self.mapped_bundle()?;
            let case_files = outcome.save_files(&self.problem, &fixture.name);
            let rejection = report::rejection(&outcome, &case_files);
            bail!("as a bundle, {}", mapped_bundle.translate(&rejection));
        }
        if outcome.verdict == Verdict::Accepted || fixture.input.is_none() {
            return Ok(());
        }
        // Compare with Cargo's build rather than the snapshot, which may be about to be replaced.
        let from_bundle = output_of_run(&outcome).exact()?;
        let from_cargo = output_of_run(&self.run_fixture(runner, fixture)?).exact()?;
        ensure!(
            from_cargo == from_bundle,
            "the bundle's output is not Cargo's:\n{}",
            diff(&from_cargo, &from_bundle)
        );
        Ok(())
    }

    /// Fails unless some fixture rejects the wrong solution in this example.
    fn ensure_rejected(&self, runner: &mut Runner, example: &str) -> Result<()> {
        let wrong = helper(&self.problem, example, Profile::Test)?;
        let judge = self.judge_for_wrong_solution()?;
        for fixture in &self.fixtures {
            if judge.case(runner, &wrong, Case::of(fixture)?)?.verdict.is_rejection() {
                return Ok(());
            }
        }
        bail!("{example} passes every fixture; add one that it fails")
    }
}
