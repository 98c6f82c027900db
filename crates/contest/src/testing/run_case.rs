//! Runs the solution on one case for a test: which build is run, and under which time limit.
//!
//! A *fixture* is the files of one test case. The *bundle* is the single file that is submitted. A
//! [`Judge`] runs a program on a case under the problem's limits, and checks its output.

use super::suite::Suite;
use super::text::Output;
use crate::excerpt;
use crate::judge::{Case, Judge, Outcome, Verdict};
use crate::process::{LimitExceeded, Report, Runner};
use crate::workspace::Fixture;
use anyhow::{Result, ensure};
use itertools::Itertools;
use std::time::Duration;

/// Cargo's build for tests is optimised less than the bundle, so this is added to its time limit.
const EXTRA_TIME: Duration = Duration::from_secs(2);
/// A wrong solution that is idle for this long is assumed to be blocked for ever.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);
/// The time limit once the solution has timed out on any case. The tests have failed by then, so
/// more long runs would only delay the report. A run that exceeds this limit gets no verdict.
const SHORT_LIMIT: Duration = Duration::from_millis(100);

/// Which build of the solution a test runs. Both have the online judge's `cfg`s, and no debug
/// assertions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    /// The binary that Cargo builds, with overflow checks.
    Cargo,
    /// The compiled bundle. `contest judge` runs the same program under the same limits.
    Bundle,
}

/// A judge whose time limit has been adjusted for one run.
pub(super) struct TestJudge {
    pub judge: Judge,
    /// Whether its time limit has been cut to [`SHORT_LIMIT`].
    is_shortened: bool,
}

impl TestJudge {
    /// Fails if a run timed out under the shortened limit, since it might have met the real one.
    pub fn ensure_not_stopped_early(&self, report: &Report) -> Result<()> {
        let timed_out = matches!(report.breach, Some(LimitExceeded::Cpu | LimitExceeded::Waiting));
        ensure!(
            !(timed_out && self.is_shortened),
            "no verdict: it was stopped early, since the solution had run out of time on another case"
        );
        Ok(())
    }
}

impl Suite<'_> {
    /// Runs Cargo's build on the fixture's input or, if it has none, on its dialogue.
    pub(super) fn run_fixture(&self, runner: &mut Runner, fixture: &Fixture) -> Result<Outcome> {
        self.run_case(runner, Subject::Cargo, fixture, Case::of(fixture)?)
    }

    /// Runs one build of the solution on `case`, which is the input or the dialogue of `fixture`.
    /// A rejection such as WA is returned as an outcome, not as an error.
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
        let test_judge = self.judge_for(subject)?;
        let mut outcome = test_judge.judge.case(runner, program, case)?;
        test_judge.ensure_not_stopped_early(&outcome.report)?;
        match outcome.verdict {
            // Only the first case to time out is stored.
            Verdict::TimeLimit => _ = self.timed_out.set(fixture.name.clone()),
            Verdict::RuntimeError if has_overflowed(&outcome.report) => {
                outcome.reason = self.overflow_message(case).unwrap_or(outcome.reason);
            }
            _ => {}
        }
        Ok(outcome)
    }

    /// Runs the case again to find where the user's code overflows, and says that in one line.
    fn overflow_message(&self, case: Case) -> Option<String> {
        // A separate runner leaves the output files of the failed run intact.
        let runner = &mut Runner::start().ok()?;
        let panic = self.exact_judge().ok()?.overflow(runner, self.mapped_bundle().ok()?, case)?;
        Some(format!(
            "with overflow checks, it panics at {}",
            panic.lines().take(2).map(str::trim).join(" ")
        ))
    }

    /// The judge for the next run of this build of the solution.
    pub(super) fn judge_for(&self, subject: Subject) -> Result<TestJudge> {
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

    /// The judge for a deliberately wrong solution. Its time limit is never shortened.
    pub(super) fn judge_for_wrong_solution(&self) -> Result<Judge> {
        let mut judge = self.exact_judge()?.clone();
        judge.limits.time += EXTRA_TIME;
        judge.limits.idle = IDLE_TIMEOUT;
        Ok(judge)
    }
}

/// Whether stderr ends with a panic such as "attempt to add with overflow".
fn has_overflowed(report: &Report) -> bool {
    String::from_utf8_lossy(&excerpt::last_window(&report.stderr)).contains(" with overflow")
}

/// What a snapshot stores of a run: its stdout and, after a runtime error, its exit status.
pub(super) fn output_of_run(outcome: &Outcome) -> Output {
    let ending = match outcome.verdict {
        Verdict::RuntimeError => format!("[{}]\n", outcome.report.exit),
        _ => String::new(),
    };
    Output { file: outcome.report.stdout.clone(), ending }
}
