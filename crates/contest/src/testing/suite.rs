//! One problem's tests, and what each kind does.

use super::change::ChangedOutput;
use super::diff::diff;
use super::snapshot::Snapshots;
use super::store::Storing;
use super::text::Output;
use crate::build::{self, Bundle, Request, helper};
use crate::examine::objection_to;
use crate::files::shown;
use crate::judge::{Case, Judge, Outcome, Verdict};
use crate::output::Remark;
use crate::process::{Breach, Program, Report, Runner};
use crate::workspace::{Fixture, Fixtures, INVALID, Problem, Profile};
use crate::{lazy::Lazy, report};
use anyhow::{Result, bail, ensure};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

/// Tests run a debug build, which gets this much more time than the limit.
const DEBUG_TIME: Duration = Duration::from_secs(2);
/// A program that does nothing for this long is waiting for something that will not come.
const IDLE: Duration = Duration::from_secs(1);
/// Once the solution has run out of time the tests have failed, so each later run gets only this
/// long. One that needs more has no verdict.
const HASTE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub enum Test<'a> {
    /// The output is right, whatever the snapshot says.
    Answer(&'a Fixture),
    /// The output, or the dialogue, is the one in the snapshot.
    Snapshot(&'a Fixture),
    Replay(&'a Fixture, &'a Path),
    /// The file to submit is right too or, where there is no answer, prints what Cargo's build does.
    Bundle(&'a Fixture),
    /// The solution exits with an error, and its message is the one in the snapshot.
    Refusal(&'a Fixture),
    /// Some fixture rejects the wrong solution that has this label and this name.
    Wrong(&'a str, &'a str),
    HasFixtures,
    NoOrphans,
}

impl Test<'_> {
    pub fn name(self) -> String {
        match self {
            Test::Answer(case) => format!("answer::{}", case.name),
            Test::Snapshot(case) => format!("snapshot::{}", case.name),
            Test::Replay(case, _) => format!("replay::{}", case.name),
            Test::Bundle(case) => format!("bundle::{}", case.name),
            Test::Refusal(case) => format!("snapshot::invalid::{}", case.name),
            Test::Wrong(label, _) => format!("wrong::{label}"),
            Test::HasFixtures => "fixtures_exist".into(),
            Test::NoOrphans => "snapshot::none_is_orphaned".into(),
        }
    }

    /// The name of the test's case. It is empty for a test of the whole problem.
    pub fn case(self) -> String {
        match self {
            Test::Answer(case)
            | Test::Snapshot(case)
            | Test::Replay(case, _)
            | Test::Bundle(case) => case.name.clone(),
            Test::Refusal(case) => format!("{INVALID}/{}", case.name),
            Test::Wrong(..) => self.name(),
            Test::HasFixtures | Test::NoOrphans => String::new(),
        }
    }
}

pub struct Suite<'a> {
    pub problem: Problem<'a>,
    pub(super) fixtures: Vec<Fixture>,
    /// The names of a package's other inputs, which may have snapshots but are not run.
    left_out: Vec<String>,
    /// Inputs that the solution must refuse.
    invalid: Vec<Fixture>,
    solution: Lazy<Program>,
    bundle: Lazy<Program>,
    judge: Lazy<Judge>,
    /// The name of the first case that rejects the solution.
    pub(super) rejecting_case: Lazy<Option<String>>,
    /// The name of the case on which the solution has run out of time, once it has.
    pub(super) timed_out: OnceLock<String>,
}

impl<'a> Suite<'a> {
    pub fn new(problem: Problem<'a>) -> Result<Suite<'a>> {
        let cases = |found: Fixtures| {
            found.warning().inspect(Remark::print);
            (found.cases, found.left_out)
        };
        let invalid = problem.fixture_folder().join(INVALID);
        let (fixtures, left_out) = cases(problem.fixtures()?);
        let suite = Suite {
            fixtures,
            left_out,
            invalid: cases(Fixtures::all_in(&invalid, &problem.settings)?).0,
            problem,
            solution: Lazy::default(),
            bundle: Lazy::default(),
            judge: Lazy::default(),
            rejecting_case: Lazy::default(),
            timed_out: OnceLock::new(),
        };
        suite.snapshots("").drop_orphaned_pending(&suite.fixtures);
        suite.snapshots(INVALID).drop_orphaned_pending(&suite.invalid);
        Ok(suite)
    }

    /// All tests. Those of one case stand together, and the one whose failure says the most is first.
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
        tests.extend(wrong.map(|(label, example)| Test::Wrong(label, example)));
        tests.extend([Test::HasFixtures, Test::NoOrphans]);
        tests
    }

    pub fn can_run(&self, test: Test) -> bool {
        !matches!(test, Test::Answer(case) if !self.can_check(case))
    }

    /// Runs tests of one case, and stops at the first that fails or finds a change.
    pub fn run(
        &self,
        runner: &mut Runner,
        tests: &[Test],
        storing: Storing,
    ) -> Result<Option<ChangedOutput>> {
        // `Snapshot` comes after `Answer`, and uses the output of its run.
        let mut last_run = None;
        for &test in tests {
            let mut change = None;
            match test {
                Test::Answer(case) => {
                    last_run = Some(self.passes(runner, case, Case::of(case)?)?)
                }
                Test::Snapshot(case) => {
                    let outcome = last_run.take().map_or_else(|| self.solve(runner, case), Ok)?;
                    change = self.snapshot(runner, case, &outcome, storing)?;
                }
                Test::Replay(case, dialogue) => {
                    _ = self.passes(runner, case, Case::Replay(dialogue))?
                }
                Test::Bundle(case) => self.bundle_agrees(runner, case)?,
                Test::Refusal(case) => change = self.refusal(runner, case, storing)?,
                Test::Wrong(_, example) => self.rejects(runner, example)?,
                Test::HasFixtures => {
                    let folder = shown(&self.problem.fixture_folder());
                    ensure!(!self.fixtures.is_empty(), "{folder} has no .in files");
                }
                Test::NoOrphans => {
                    self.snapshots("").has_no_orphans(&self.fixtures, &self.left_out)?;
                    self.snapshots(INVALID).has_no_orphans(&self.invalid, &[])?;
                }
            }
            if change.is_some() {
                return Ok(change);
            }
        }
        Ok(None)
    }

    pub fn tell_insta_of_snapshots(&self) -> Result<()> {
        self.snapshots("").mark_as_used(&self.fixtures)?;
        self.snapshots(INVALID).mark_as_used(&self.invalid)
    }

    /// Fails if no case can be run.
    pub fn prepare(&self) -> Result<()> {
        self.solution().and_then(|_| self.patient_judge()).map(drop)
    }

    pub fn bundle(&self) -> Result<&Program> {
        let vet = |bundle: &Bundle| match objection_to(bundle) {
            Some(objection) => bail!("{}", objection.details().unwrap_or_default()),
            None => Ok(()),
        };
        self.bundle.get(|| build::remembered_program(&self.problem, vet))
    }

    pub(super) fn solution(&self) -> Result<&Program> {
        let build = || self.problem.workspace.executable(self.problem.unit(), Profile::Debug);
        self.solution.get(|| build().map(Program::new))
    }

    /// Whether anything but a snapshot says what is right for this case.
    fn can_check(&self, case: &Fixture) -> bool {
        case.input.is_none() || self.problem.settings.check.can_rule(case.answer.is_some())
    }

    fn bundle_agrees(&self, runner: &mut Runner, case: &Fixture) -> Result<()> {
        let (problem, outcome) =
            (&self.problem, self.run_case(runner, self.bundle()?, case, Case::of(case)?)?);
        if outcome.verdict.is_rejection() {
            // Only a bundle that has just been made knows where its lines came from.
            let solution = build::build(problem, Request::of(problem)).solution?;
            bail!(
                "as a bundle, {}",
                solution.translate(&report::rejection(problem, &case.name, &outcome))
            );
        }
        if outcome.verdict == Verdict::Accepted || case.input.is_none() {
            return Ok(());
        }
        // The snapshot is not asked, since it may be about to be replaced.
        let bundled = output(&outcome).exact()?;
        let own = output(&self.solve(runner, case)?).exact()?;
        ensure!(own == bundled, "the bundle's output is not Cargo's:\n{}", diff(&own, &bundled));
        Ok(())
    }

    fn rejects(&self, runner: &mut Runner, example: &str) -> Result<()> {
        let (wrong, judge) =
            (helper(&self.problem, example, Profile::Debug)?, self.patient_judge()?);
        for case in &self.fixtures {
            if judge.case(runner, &wrong, Case::of(case)?)?.verdict.is_rejection() {
                return Ok(());
            }
        }
        bail!("{example} passes every fixture; add one that it fails")
    }

    pub(super) fn snapshots(&self, subfolder: &str) -> Snapshots {
        Snapshots { folder: self.problem.folder().join("tests/snapshots").join(subfolder) }
    }

    fn passes(&self, runner: &mut Runner, fixture: &Fixture, case: Case) -> Result<Outcome> {
        let outcome = self.run_case(runner, self.solution()?, fixture, case)?;
        if outcome.verdict.is_rejection() {
            self.snapshots("").drop_pending(fixture);
            bail!("{}", report::rejection(&self.problem, &fixture.name, &outcome));
        }
        Ok(outcome)
    }

    pub(super) fn solve(&self, runner: &mut Runner, case: &Fixture) -> Result<Outcome> {
        self.run_case(runner, self.solution()?, case, Case::of(case)?)
    }

    pub(super) fn run_case(
        &self,
        runner: &mut Runner,
        program: &Program,
        fixture: &Fixture,
        case: Case,
    ) -> Result<Outcome> {
        let judge = self.judge()?;
        let outcome = judge.case(runner, program, case)?;
        ensure_given_its_time(&judge, &outcome.report)?;
        if outcome.verdict == Verdict::TimeLimit {
            _ = self.timed_out.set(fixture.name.clone());
        }
        Ok(outcome)
    }

    pub(super) fn judge(&self) -> Result<Judge> {
        let mut judge = self.patient_judge()?;
        if self.timed_out.get().is_some() {
            (judge.limits.time, judge.limits.idle) = (HASTE, HASTE);
        }
        Ok(judge)
    }

    fn patient_judge(&self) -> Result<Judge> {
        let mut judge = self.judge.get(|| Judge::new(&self.problem, Profile::Debug))?.clone();
        (judge.limits.time, judge.limits.idle) = (judge.limits.time + DEBUG_TIME, IDLE);
        Ok(judge)
    }
}

/// Fails if a run was stopped in haste.
pub(super) fn ensure_given_its_time(judge: &Judge, report: &Report) -> Result<()> {
    let is_late = matches!(report.breach, Some(Breach::Cpu | Breach::Waiting));
    ensure!(
        !is_late || judge.limits.time != HASTE,
        "no verdict: it was stopped early, since the solution had run out of time on another case"
    );
    Ok(())
}

pub(super) fn output(outcome: &Outcome) -> Output {
    let ending =
        (outcome.verdict == Verdict::RuntimeError).then(|| format!("[{}]\n", outcome.report.exit));
    Output { file: outcome.report.stdout.clone(), ending: ending.unwrap_or_default() }
}
