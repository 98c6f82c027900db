//! What each kind of fixture test does.

use super::change::Change;
use super::snapshot::{Difference, Snapshots, diff, is_accepting};
use super::text::Output;
use crate::files::{self, shown};
use crate::judge::{Case, Outcome, Referee, Submission, Verdict, helper};
use crate::process::{Exit, Program, Runner};
use crate::workspace::{Fixture, Fixtures, INVALID, Problem, Profile};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Tests run a debug build, which gets this much more time than the limit.
const DEBUG_TIME: Duration = Duration::from_secs(2);
/// A program that does nothing for this long is waiting for something that will not come.
const IDLE: Duration = Duration::from_secs(1);
/// Once the solution has run out of time the tests have failed, so the rest get just this.
const HASTE: Duration = Duration::from_millis(100);

/// Built once, when a test first needs it.
type Lazy<T> = OnceLock<Result<T, String>>;

fn force<T>(lazy: &Lazy<T>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    let built = lazy.get_or_init(|| build().map_err(|error| format!("{error:#}")));
    built.as_ref().map_err(|error| anyhow!("{error}"))
}

pub struct Suite<'a> {
    pub problem: Problem<'a>,
    pub fixtures: Vec<Fixture>,
    /// Inputs that the solution must refuse.
    pub invalid: Vec<Fixture>,
    /// The solution as `cargo test` built it.
    executable: PathBuf,
    solution: Lazy<Program>,
    bundle: Lazy<Submission>,
    referee: Lazy<Referee>,
    timed_out: AtomicBool,
}

impl<'a> Suite<'a> {
    pub fn new(problem: Problem<'a>, executable: &Path) -> Result<Suite<'a>> {
        let cases = |found: Fixtures| {
            found.warn_of_unused();
            found.cases
        };
        Ok(Suite {
            fixtures: cases(problem.fixtures()?),
            invalid: cases(Fixtures::all_in(
                &problem.fixture_folder().join(INVALID),
                &problem.settings,
            )?),
            problem,
            executable: executable.into(),
            solution: Lazy::new(),
            bundle: Lazy::new(),
            referee: Lazy::new(),
            timed_out: AtomicBool::new(false),
        })
    }

    /// The output, or the dialogue, is what it was.
    pub fn snapshot(&self, fixture: &Fixture) -> Result<Option<Change>> {
        let mut runner = Runner::start()?;
        let outcome = self.judge(&mut runner, self.solution()?, Case::of(fixture)?)?;
        let (snapshots, output) = (self.snapshots(""), output(&outcome));
        let failing = |diff: Option<String>| {
            Some(Difference { diff: diff.unwrap_or_default(), passes: false })
        };
        let difference = if outcome.report.breach.is_some() {
            failing(None)
        } else if is_accepting() && outcome.verdict.is_rejection() {
            failing(snapshots.difference(fixture, &output)?)
        } else {
            snapshots.check(fixture, &output)?
        };
        Ok(difference.map(|difference| change(difference, outcome.verdict, &outcome.reason)))
    }

    /// Whether anything but a snapshot says what is right for this case.
    pub fn can_check(&self, fixture: &Fixture) -> bool {
        fixture.input.is_none()
            || fixture.answer.is_some()
            || !self.problem.settings.check.needs_answer()
    }

    /// The output is right, whatever the snapshot says.
    pub fn answer(&self, fixture: &Fixture) -> Result<()> {
        self.passes(fixture, Case::of(fixture)?)
    }

    pub fn replay(&self, fixture: &Fixture, dialogue: &Path) -> Result<()> {
        self.passes(fixture, Case::Replay(dialogue))
    }

    /// The file to submit is right too or, where there is no answer, prints what the snapshot has.
    pub fn bundle(&self, fixture: &Fixture) -> Result<()> {
        let submission = force(&self.bundle, || {
            Submission::new(&self.problem, None, Profile::Release, &Default::default())
        })?;
        if let Some(reason) = submission.too_large() {
            bail!("{reason}");
        }
        let mut runner = Runner::start()?;
        let outcome = self.judge(&mut runner, &submission.program, Case::of(fixture)?)?;
        ensure!(
            !outcome.verdict.is_rejection(),
            "{}",
            submission.translate(&self.story(&outcome, fixture))
        );
        let difference = if self.can_check(fixture) {
            None
        } else if is_accepting() {
            // The snapshot is being written just now, from this.
            let bundled = output(&outcome).exact()?;
            let own =
                output(&self.judge(&mut runner, self.solution()?, Case::of(fixture)?)?).exact()?;
            (own != bundled).then(|| diff(&own, &bundled))
        } else {
            self.snapshots("").difference(fixture, &output(&outcome))?
        };
        difference.map_or(Ok(()), |difference| {
            bail!("the bundle's output is not the snapshot:\n{difference}")
        })
    }

    /// The solution exits with an error, and what it says is what it was.
    pub fn refusal(&self, fixture: &Fixture) -> Result<Option<Change>> {
        let mut runner = Runner::start()?;
        let input = std::path::absolute(fixture.input.as_ref().context("it has no input")?)?;
        let report = runner.run(&self.referee()?.job(self.solution()?, &input))?;
        let refused = report.breach.is_none() && matches!(report.exit, Exit::Code(1..));
        ensure!(refused, "the solution should refuse this input, but it {}", report.ending());
        let ending = String::from_utf8_lossy(&files::read(&report.stderr)?).into();
        let output = Output { file: &report.stdout, ending };
        let difference = self.snapshots(INVALID).check(fixture, &output)?;
        Ok(difference.map(|difference| change(difference, Verdict::Unchecked, "")))
    }

    /// Some fixture rejects this wrong solution.
    pub fn rejects(&self, example: &str) -> Result<()> {
        let wrong = helper(&self.problem, example, Profile::Debug)?;
        let (mut runner, referee) = (Runner::start()?, self.patient_referee()?);
        for fixture in &self.fixtures {
            if referee.judge(&mut runner, &wrong, Case::of(fixture)?)?.verdict.is_rejection() {
                return Ok(());
            }
        }
        bail!("{example} passes every fixture; add one that it fails")
    }

    pub fn has_fixtures(&self) -> Result<()> {
        ensure!(
            !self.fixtures.is_empty(),
            "{} has no .in files",
            shown(&self.problem.fixture_folder())
        );
        Ok(())
    }

    pub fn has_no_orphans(&self) -> Result<()> {
        self.snapshots("").has_no_orphans(&self.fixtures)?;
        self.snapshots(INVALID).has_no_orphans(&self.invalid)
    }

    /// Where only the linker can give the judge's stack, the solution is built again with it.
    fn solution(&self) -> Result<&Program> {
        force(&self.solution, || {
            let (problem, toolchain) = (&self.problem, self.problem.workspace.toolchain()?);
            Ok(Program::new(match toolchain.stack_flag(problem.stack()) {
                Some(_) => problem.build_solution(Profile::Debug)?,
                None => self.executable.clone(),
            }))
        })
    }

    fn snapshots(&self, subfolder: &str) -> Snapshots {
        let folder = self.problem.folder().join("tests/snapshots").join(subfolder);
        Snapshots { folder }
    }

    fn passes(&self, fixture: &Fixture, case: Case) -> Result<()> {
        let mut runner = Runner::start()?;
        let outcome = self.judge(&mut runner, self.solution()?, case)?;
        ensure!(!outcome.verdict.is_rejection(), "{}", self.story(&outcome, fixture));
        Ok(())
    }

    fn story(&self, outcome: &Outcome, fixture: &Fixture) -> String {
        outcome.in_full(&self.problem, &fixture.name)
    }

    fn judge(&self, runner: &mut Runner, program: &Program, case: Case) -> Result<Outcome> {
        let mut outcome = self.referee()?.judge(runner, program, case)?;
        if outcome.verdict == Verdict::TimeLimit && self.timed_out.swap(true, Relaxed) {
            outcome.reason += " (cut short: another test already had)";
        }
        Ok(outcome)
    }

    fn referee(&self) -> Result<Referee> {
        let mut referee = self.patient_referee()?;
        if self.timed_out.load(Relaxed) {
            (referee.limits.time, referee.limits.idle) = (HASTE, HASTE);
        }
        Ok(referee)
    }

    fn patient_referee(&self) -> Result<Referee> {
        let mut referee =
            force(&self.referee, || Referee::new(&self.problem, Profile::Debug))?.clone();
        (referee.limits.time, referee.limits.idle) = (referee.limits.time + DEBUG_TIME, IDLE);
        Ok(referee)
    }
}

fn change(Difference { diff, passes }: Difference, verdict: Verdict, reason: &str) -> Change {
    let reason = if verdict.is_rejection() { reason } else { "" };
    Change { verdict: Some(verdict), reason: reason.into(), diff, passes }
}

fn output(outcome: &Outcome) -> Output<'_> {
    let ending =
        (outcome.verdict == Verdict::RuntimeError).then(|| format!("[{}]\n", outcome.report.exit));
    Output { file: &outcome.report.stdout, ending: ending.unwrap_or_default() }
}
