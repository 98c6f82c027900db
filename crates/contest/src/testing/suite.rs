//! What each kind of fixture test does.

use super::snapshot::Snapshots;
use crate::files::{self, shown};
use crate::judge::{Case, Outcome, Referee, Verdict, submission};
use crate::process::{Exit, Job, Program, Runner};
use crate::workspace::{Fixture, Problem, Profile};
use anyhow::{Result, anyhow, bail, ensure};
use std::path::Path;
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
    solution: Program,
    bundle: Lazy<Program>,
    referee: Lazy<Referee>,
    timed_out: AtomicBool,
}

impl<'a> Suite<'a> {
    pub fn new(problem: Problem<'a>, executable: &Path) -> Result<Suite<'a>> {
        Ok(Suite {
            fixtures: problem.fixtures()?,
            invalid: Fixture::all_in(&problem.fixture_folder().join("invalid"))?,
            problem,
            solution: Program::new(executable.into()),
            bundle: Lazy::new(),
            referee: Lazy::new(),
            timed_out: AtomicBool::new(false),
        })
    }

    /// The output, or the dialogue, is what it was.
    pub fn snapshot(&self, fixture: &Fixture) -> Result<()> {
        let mut runner = Runner::start()?;
        let outcome = self.judge(&mut runner, &self.solution, Case::of(fixture)?)?;
        ensure!(outcome.report.breach.is_none(), "{outcome}");
        let mut text = lossy(&outcome.report.stdout)?;
        if outcome.verdict == Verdict::RuntimeError {
            text += &format!("[{}]", outcome.report.exit);
        }
        self.snapshots("").check(fixture, &text)
    }

    /// The output is right, whatever the snapshot says.
    pub fn answer(&self, fixture: &Fixture) -> Result<()> {
        self.passes(&self.solution, Case::of(fixture)?)
    }

    pub fn replay(&self, dialogue: &Path) -> Result<()> {
        self.passes(&self.solution, Case::Replay(dialogue))
    }

    /// The file to submit is right too.
    pub fn bundle(&self, fixture: &Fixture) -> Result<()> {
        self.passes(
            force(&self.bundle, || submission(&self.problem, None))?,
            Case::of(fixture)?,
        )
    }

    /// The solution exits with an error, and what it says is what it was.
    pub fn refusal(&self, fixture: &Fixture) -> Result<()> {
        let mut runner = Runner::start()?;
        let job = Job::new(
            "solution",
            self.solution.clone(),
            self.referee()?.limits,
            fixture.input.as_deref(),
        );
        let report = runner.run(&job)?;
        let refused = report.breach.is_none() && matches!(report.exit, Exit::Code(1..));
        ensure!(
            refused,
            "the solution should refuse this input, but it {}",
            report.ending()
        );
        self.snapshots("invalid")
            .check(fixture, &(lossy(&report.stdout)? + &lossy(&report.stderr)?))
    }

    /// Some fixture rejects this wrong solution.
    pub fn rejects(&self, example: &str) -> Result<()> {
        let wrong = Program::new(self.problem.build_helper(example, Profile::Debug)?);
        let (mut runner, referee) = (Runner::start()?, self.patient_referee()?);
        for fixture in &self.fixtures {
            if referee
                .judge(&mut runner, &wrong, Case::of(fixture)?)?
                .verdict
                .is_rejection()
            {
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
        let mut orphans = self.snapshots("").orphans(&self.fixtures);
        orphans.extend(self.snapshots("invalid").orphans(&self.invalid));
        ensure!(
            orphans.is_empty(),
            "the fixture is gone; delete its snapshot:\n{}",
            orphans.join("\n")
        );
        Ok(())
    }

    fn snapshots(&self, subfolder: &str) -> Snapshots {
        let folder = self
            .problem
            .folder()
            .join("tests/snapshots")
            .join(subfolder);
        Snapshots { folder }
    }

    fn passes(&self, program: &Program, case: Case) -> Result<()> {
        let outcome = self.judge(&mut Runner::start()?, program, case)?;
        ensure!(!outcome.verdict.is_rejection(), "{outcome}");
        Ok(())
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
        let mut referee = force(&self.referee, || {
            Referee::new(&self.problem, Profile::Debug)
        })?
        .clone();
        (referee.limits.time, referee.limits.idle) = (referee.limits.time + DEBUG_TIME, IDLE);
        Ok(referee)
    }
}

fn lossy(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::read(path)?).into())
}
