//! One problem's tests, and what each kind does.

use super::change::ChangedOutput;
use super::diff::diff;
use super::snapshot::Snapshots;
use super::store::StoreMode;
use super::text::Output;
use crate::build::{self, BuildRequest, Bundle, Solution, helper};
use crate::examine::objection_to;
use crate::files::shown;
use crate::judge::{Case, Judge, Outcome, Verdict};
use crate::output::Remark;
use crate::process::{Breach, Program, Report, Runner};
use crate::workspace::{Fixture, Fixtures, INVALID, Problem, Profile};
use crate::{excerpt, lazy::Lazy, report};
use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

/// Cargo's build for tests is optimised less than the bundle, so it gets this much more than the limit.
const EXTRA_TIME: Duration = Duration::from_secs(2);
/// A wrong solution that does nothing for this long is waiting for something that will not come.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);
/// Once the solution has run out of time the tests have failed, so each later run gets at most this
/// long. One that needs more has no verdict.
const SHORT_LIMIT: Duration = Duration::from_millis(100);

/// Which program of the solution a test runs. Both are the judge's build.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    /// What Cargo builds, with overflow checks.
    Cargo,
    /// The very program that `judge` runs, under the same limits.
    Bundle,
}

/// The judge for one run.
pub(super) struct TestJudge {
    pub judge: Judge,
    /// Whether its time limit has been cut to [`SHORT_LIMIT`].
    is_shortened: bool,
}

impl TestJudge {
    /// Fails if a run was stopped only because the limit had been shortened.
    pub fn ensure_not_stopped_early(&self, report: &Report) -> Result<()> {
        let is_late = matches!(report.breach, Some(Breach::Cpu | Breach::Waiting));
        ensure!(
            !(is_late && self.is_shortened),
            "no verdict: it was stopped early, since the solution had run out of time on another case"
        );
        Ok(())
    }
}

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
    mapped_bundle: Lazy<Solution>,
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
            mapped_bundle: Lazy::default(),
            judge: Lazy::default(),
            rejecting_case: Lazy::default(),
            timed_out: OnceLock::new(),
        };
        suite.snapshots().drop_orphaned_pending(&suite.snapshot_names());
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

    /// Runs tests of one case, and stops at the first that fails or finds changes.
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
                Test::Answer(case) => {
                    last_run = Some(self.passes(runner, case, Case::of(case)?)?)
                }
                Test::Snapshot(case) => {
                    let outcome = last_run.take().map_or_else(|| self.solve(runner, case), Ok)?;
                    changes.extend(self.snapshot(runner, case, &outcome, store_mode)?);
                }
                Test::Replay(case, dialogue) => {
                    _ = self.passes(runner, case, Case::Replay(dialogue))?
                }
                Test::Bundle(case) => self.bundle_agrees(runner, case)?,
                Test::Refusal(case) => changes.extend(self.refusal(runner, case, store_mode)?),
                Test::Wrong(_, example) => self.rejects(runner, example)?,
                Test::HasFixtures => self.ensure_has_fixtures()?,
                Test::NoOrphans => changes = self.orphans(store_mode)?,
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

    pub fn mark_snapshots_as_used(&self) -> Result<()> {
        self.snapshots().mark_as_used(&self.snapshot_names())
    }

    /// Fails if no case can be run.
    pub fn prepare(&self) -> Result<()> {
        self.solution().and_then(|_| self.exact_judge()).map(drop)
    }

    pub fn bundle(&self) -> Result<&Program> {
        let vet = |bundle: &Bundle| match objection_to(bundle) {
            Some(objection) => bail!("{}", objection.details().unwrap_or_default()),
            None => Ok(()),
        };
        self.bundle.get(|| build::cached_program(&self.problem, vet))
    }

    pub(super) fn solution(&self) -> Result<&Program> {
        let build = || self.problem.workspace.executable(self.problem.unit(), Profile::Test);
        self.solution.get(|| build().map(Program::as_on_a_judge))
    }

    /// Whether anything but a snapshot says what is right for this case.
    fn can_check(&self, case: &Fixture) -> bool {
        case.input.is_none() || self.problem.settings.check.can_rule(case.answer.is_some())
    }

    fn bundle_agrees(&self, runner: &mut Runner, case: &Fixture) -> Result<()> {
        let problem = &self.problem;
        let outcome = self.run_case(runner, Subject::Bundle, case, Case::of(case)?)?;
        if outcome.verdict.is_rejection() {
            let solution = self.mapped_bundle()?;
            bail!(
                "as a bundle, {}",
                solution.translate(&report::rejection(
                    &outcome,
                    &outcome.save_files(problem, &case.name)
                ))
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
        let wrong = helper(&self.problem, example, Profile::Test)?;
        let mut judge = self.exact_judge()?.clone();
        judge.limits.time += EXTRA_TIME;
        judge.limits.idle = IDLE_TIMEOUT;
        for case in &self.fixtures {
            if judge.case(runner, &wrong, Case::of(case)?)?.verdict.is_rejection() {
                return Ok(());
            }
        }
        bail!("{example} passes every fixture; add one that it fails")
    }

    pub(super) fn snapshots(&self) -> Snapshots {
        Snapshots { folder: self.problem.folder().join("tests/snapshots") }
    }

    fn passes(&self, runner: &mut Runner, fixture: &Fixture, case: Case) -> Result<Outcome> {
        let outcome = self.run_case(runner, Subject::Cargo, fixture, case)?;
        if outcome.verdict.is_rejection() {
            self.snapshots().drop_pending(&fixture.name);
            bail!(
                "{}",
                report::rejection(&outcome, &outcome.save_files(&self.problem, &fixture.name))
            );
        }
        Ok(outcome)
    }

    pub(super) fn solve(&self, runner: &mut Runner, case: &Fixture) -> Result<Outcome> {
        self.run_case(runner, Subject::Cargo, case, Case::of(case)?)
    }

    pub(super) fn run_case(
        &self,
        runner: &mut Runner,
        subject: Subject,
        fixture: &Fixture,
        case: Case,
    ) -> Result<Outcome> {
        let program = match subject {
            Subject::Cargo => self.solution()?,
            Subject::Bundle => self.bundle()?,
        };
        let judge = self.judge(subject)?;
        let mut outcome = judge.judge.case(runner, program, case)?;
        judge.ensure_not_stopped_early(&outcome.report)?;
        match outcome.verdict {
            Verdict::TimeLimit => _ = self.timed_out.set(fixture.name.clone()),
            Verdict::RuntimeError if has_overflowed(&outcome.report) => {
                outcome.reason = self.overflow(case).unwrap_or(outcome.reason);
            }
            _ => {}
        }
        Ok(outcome)
    }

    /// Names the overflow on a case and its line in the user's code, all on one line.
    fn overflow(&self, case: Case) -> Option<String> {
        // With a runner of its own, so that the files of the run that failed stay.
        let runner = &mut Runner::start().ok()?;
        let panic = self.exact_judge().ok()?.overflow(runner, self.mapped_bundle().ok()?, case)?;
        Some(format!(
            "with overflow checks, it panics at {}",
            panic.lines().take(2).map(str::trim).join(" ")
        ))
    }

    /// The bundle with the origins of its lines, which the cached program lacks.
    fn mapped_bundle(&self) -> Result<&Solution> {
        self.mapped_bundle
            .get(|| build::build(&self.problem, BuildRequest::of(&self.problem)).solution)
    }

    pub(super) fn judge(&self, subject: Subject) -> Result<TestJudge> {
        let mut judge = self.exact_judge()?.clone();
        if subject == Subject::Cargo {
            judge.limits.time += EXTRA_TIME;
        }
        let is_shortened = self.timed_out.get().is_some() && SHORT_LIMIT < judge.limits.time;
        if is_shortened {
            judge.limits.time = SHORT_LIMIT;
            judge.limits.idle = SHORT_LIMIT;
        }
        Ok(TestJudge { judge, is_shortened })
    }

    /// The judge with the problem's own limits.
    fn exact_judge(&self) -> Result<&Judge> {
        self.judge.get(|| Judge::new(&self.problem))
    }
}

fn has_overflowed(report: &Report) -> bool {
    String::from_utf8_lossy(&excerpt::last_window(&report.stderr)).contains(" with overflow")
}

pub(super) fn output(outcome: &Outcome) -> Output {
    let ending =
        (outcome.verdict == Verdict::RuntimeError).then(|| format!("[{}]\n", outcome.report.exit));
    Output { file: outcome.report.stdout.clone(), ending: ending.unwrap_or_default() }
}
