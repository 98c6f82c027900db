//! The tests that compare an output with its snapshot, and decide whether a new one may be stored.
//!
//! A new output is stored only if it is not rejected and is not flaky. An *unchecked* output, which
//! no answer or checker confirms, is also held back while any other case rejects the solution.
//! [`StoreMode`] says whether a snapshot is replaced at once or left *pending*, for review.

use super::change::ChangedOutput;
use super::diff::diff;
use super::flakiness::{Decision, Run, check_flakiness};
use super::run_case::{Subject, output_of_run};
use super::snapshot::Compared;
use super::store::{Snapshot, StoreMode};
use super::suite::{Suite, Test};
use super::text::{Output, VARIES, normalise_panics};
use crate::files::{self, shown};
use crate::judge::{Case, Outcome, Verdict};
use crate::process::{Exit, Runner};
use crate::workspace::Fixture;
use anyhow::{Context, Result, ensure};

/// An output that is to replace its snapshot.
struct NewOutput<'a> {
    /// The name of its snapshot.
    name: String,
    fixture: &'a Fixture,
    verdict: Verdict,
    /// Empty if the snapshot still passes, and is only to be rewritten in the current format.
    diff: String,
}

impl Suite<'_> {
    /// Runs an input that the solution must refuse, and compares its message with the snapshot.
    /// Returns `None` if there is no change to report.
    pub(super) fn check_refusal(
        &self,
        runner: &mut Runner,
        fixture: &Fixture,
        store_mode: StoreMode,
    ) -> Result<Option<ChangedOutput>> {
        let name = Test::Refusal(fixture).case();
        self.snapshots().drop_pending(&name);
        let input = std::path::absolute(fixture.input.as_ref().context("it has no input")?)?;
        let test_judge = self.judge_for(Subject::Cargo)?;
        let job = test_judge.judge.job(self.solution()?, &input);
        let mut run_once = || {
            let report = runner.run(&job)?;
            test_judge.ensure_not_stopped_early(&report)?;
            let refused = report.breach.is_none() && matches!(report.exit, Exit::Code(1..));
            ensure!(refused, "the solution should refuse this input, but it {}", report.ending());
            let ending = normalise_panics(&String::from_utf8_lossy(&files::read(&report.stderr)?));
            Ok(Output { file: report.stdout, ending })
        };
        let verdict = Verdict::Unchecked;
        let first = run_once()?;
        let diff = match self.snapshots().compare(&name, &first, verdict)? {
            Compared::Different(diff) => diff,
            same if store_mode.rewrites(&same) => String::new(),
            _ => return Ok(None),
        };
        let rerun = || Run::of(verdict, &run_once()?);
        let decision = check_flakiness(Run::of(verdict, &first)?, rerun)?;
        let new_output = NewOutput { name, fixture, verdict, diff };
        self.store_unless_refused(runner, new_output, decision, store_mode)
    }

    /// Compares the outcome of Cargo's build on a fixture with its snapshot. Returns `None` if there
    /// is no change to report.
    pub(super) fn check_snapshot(
        &self,
        runner: &mut Runner,
        fixture: &Fixture,
        outcome: &Outcome,
        store_mode: StoreMode,
    ) -> Result<Option<ChangedOutput>> {
        let name = fixture.name.clone();
        let verdict = outcome.verdict;
        self.snapshots().drop_pending(&name);
        let compared = match outcome.report.breach {
            // A run that broke a limit never matches, and its output is not shown.
            Some(_) => Compared::Different(String::new()),
            None => self.snapshots().compare(&name, &output_of_run(outcome), verdict)?,
        };
        let diff = match compared {
            Compared::Different(diff) if verdict.is_rejection() => {
                let reason = outcome.reason.clone();
                return Ok(Some(ChangedOutput::refused(name, verdict, reason, diff)));
            }
            Compared::Different(diff) => diff,
            same if store_mode.rewrites(&same) && !verdict.is_rejection() => String::new(),
            _ => return Ok(None),
        };
        let to_run = |outcome: &Outcome| Run::of(outcome.verdict, &output_of_run(outcome));
        let first = to_run(outcome)?;
        // Cargo's build gets extra time, so only the bundle gets the verdict of `contest judge`.
        let bundled = self.run_case(runner, Subject::Bundle, fixture, Case::of(fixture)?)?;
        if bundled.verdict.is_rejection() {
            // A snapshot that still passes can stay as it is.
            if diff.is_empty() {
                return Ok(None);
            }
            return Ok(Some(ChangedOutput::refused(name, bundled.verdict, bundled.reason, diff)));
        }
        let decision = check_flakiness(first, || to_run(&self.run_fixture(runner, fixture)?))?;
        let new_output = NewOutput { name, fixture, verdict, diff };
        self.store_unless_refused(runner, new_output, decision, store_mode)
    }

    /// Returns a change for each snapshot whose fixture is gone. Only `contest accept` deletes them.
    pub(super) fn check_orphans(&self, store_mode: StoreMode) -> Result<Vec<ChangedOutput>> {
        let mut changes = Vec::new();
        for orphan in self.snapshots().orphans(&self.snapshot_names())? {
            // If all fixtures are gone, their folder has more likely been misnamed.
            self.ensure_has_fixtures()?;
            if store_mode == StoreMode::Always {
                files::remove(&orphan.path)
                    .with_context(|| format!("cannot remove {}", shown(&orphan.path)))?;
            }
            changes.push(ChangedOutput {
                case: orphan.case,
                verdict: None,
                reason: "since its fixture is gone".into(),
                is_acceptable: true,
                diff: diff(&orphan.text, ""),
                passes: store_mode == StoreMode::Always || store_mode.leaves_orphans_to_insta(),
            });
        }
        Ok(changes)
    }

    /// Stores a changed output, or leaves it for review. It does neither if `decision`, the result
    /// of the flakiness check, refuses it, or if it is unchecked while a case rejects the solution.
    fn store_unless_refused(
        &self,
        runner: &mut Runner,
        NewOutput { name, fixture, verdict, diff }: NewOutput,
        mut decision: Decision,
        store_mode: StoreMode,
    ) -> Result<Option<ChangedOutput>> {
        if verdict == Verdict::Unchecked
            && store_mode != StoreMode::ByName
            && let Some(other) = self.rejecting_case(runner)?
        {
            decision =
                Decision::Refuse(format!("and held back while {other} rejects the solution"));
        }
        let text = match decision {
            Decision::Store(text) => text,
            // A snapshot that still passes can stay as it is.
            Decision::Refuse(_) if diff.is_empty() => return Ok(None),
            Decision::Refuse(reason) => {
                return Ok(Some(ChangedOutput::refused(name, verdict, reason, diff)));
            }
        };
        let reason = if text == VARIES { "with an output that varies between runs" } else { "" };
        let snapshot = Snapshot {
            path: self.snapshots().path(&name),
            source: self.problem.source().into(),
            input: fixture.input.clone(),
            verdict,
            text,
        };
        let passes = snapshot.store(&self.problem.workspace.root, store_mode)?;
        Ok(Some(ChangedOutput {
            case: name,
            verdict: Some(verdict),
            reason: reason.into(),
            is_acceptable: true,
            diff,
            passes,
        }))
    }

    /// The name of a case that rejects either build of the solution, if any does. The first call
    /// runs the cases in order to find one, whichever tests were asked for.
    fn rejecting_case(&self, runner: &mut Runner) -> Result<&Option<String>> {
        self.rejecting_case.get(|| {
            for fixture in &self.fixtures {
                let mut cases = vec![Case::of(fixture)?];
                // `Case::of` prefers the input, so a dialogue beside an input is a second case.
                if fixture.input.is_some() {
                    cases.extend(fixture.dialogue.as_deref().map(Case::Replay));
                }
                for (case, subject) in
                    itertools::iproduct!(cases, [Subject::Cargo, Subject::Bundle])
                {
                    let outcome = self.run_case(runner, subject, fixture, case);
                    // After a timeout on any case, `outcome` may be an error that only says that
                    // this run was stopped early. So the timeout is checked first.
                    if let Some(slow_case) = self.timed_out.get() {
                        return Ok(Some(slow_case.clone()));
                    }
                    if outcome?.verdict.is_rejection() {
                        return Ok(Some(fixture.name.clone()));
                    }
                }
            }
            Ok(None)
        })
    }
}
