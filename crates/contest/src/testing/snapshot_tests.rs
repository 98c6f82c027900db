//! The tests that compare an output with its snapshot, and decide whether a new one may be kept.

use super::change::ChangedOutput;
use super::diff::diff;
use super::flakiness::{Decision, Run, check_flakiness};
use super::snapshot::Compared;
use super::store::{Snapshot, StoreMode};
use super::suite::{Subject, Suite, Test, output};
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
    diff: String,
}

impl Suite<'_> {
    /// Runs an input that the solution must refuse, and compares its message with the snapshot.
    pub(super) fn refusal(
        &self,
        runner: &mut Runner,
        case: &Fixture,
        store_mode: StoreMode,
    ) -> Result<Option<ChangedOutput>> {
        let name = Test::Refusal(case).case();
        self.snapshots().drop_pending(&name);
        let input = std::path::absolute(case.input.as_ref().context("it has no input")?)?;
        let judge = self.judge(Subject::Cargo)?;
        let job = judge.judge.job(self.solution()?, &input);
        let mut refuse = || {
            let report = runner.run(&job)?;
            judge.ensure_not_stopped_early(&report)?;
            let refused = report.breach.is_none() && matches!(report.exit, Exit::Code(1..));
            ensure!(refused, "the solution should refuse this input, but it {}", report.ending());
            let ending = normalise_panics(&String::from_utf8_lossy(&files::read(&report.stderr)?));
            Ok(Output { file: report.stdout, ending })
        };
        let verdict = Verdict::Unchecked;
        let first = refuse()?;
        let diff = match self.snapshots().compare(&name, &first, verdict)? {
            Compared::Different(diff) => diff,
            same if store_mode.rewrites(&same) => String::new(),
            _ => return Ok(None),
        };
        let decision = check_flakiness(Run::of(verdict, &first)?, || Run::of(verdict, &refuse()?))?;
        self.offer(runner, NewOutput { name, fixture: case, verdict, diff }, decision, store_mode)
    }

    /// Compares the outcome of a case with its snapshot.
    pub(super) fn snapshot(
        &self,
        runner: &mut Runner,
        case: &Fixture,
        outcome: &Outcome,
        store_mode: StoreMode,
    ) -> Result<Option<ChangedOutput>> {
        let name = case.name.clone();
        let verdict = outcome.verdict;
        self.snapshots().drop_pending(&name);
        let compared = match outcome.report.breach {
            Some(_) => Compared::Different(String::new()),
            None => self.snapshots().compare(&name, &output(outcome), verdict)?,
        };
        let diff = match compared {
            Compared::Different(diff) if verdict.is_rejection() => {
                return Ok(Some(ChangedOutput::refused(
                    name,
                    verdict,
                    outcome.reason.clone(),
                    diff,
                )));
            }
            Compared::Different(diff) => diff,
            same if store_mode.rewrites(&same) && !verdict.is_rejection() => String::new(),
            _ => return Ok(None),
        };
        let run = |it: &Outcome| Run::of(it.verdict, &output(it));
        let first = run(outcome)?;
        // Cargo's build has more time than the limit, so only the bundle gives the verdict of `judge`.
        let judged = self.run_case(runner, Subject::Bundle, case, Case::of(case)?)?;
        if judged.verdict.is_rejection() {
            // A snapshot that still passes can stay as it is.
            if diff.is_empty() {
                return Ok(None);
            }
            return Ok(Some(ChangedOutput::refused(name, judged.verdict, judged.reason, diff)));
        }
        let decision = check_flakiness(first, || run(&self.solve(runner, case)?))?;
        self.offer(runner, NewOutput { name, fixture: case, verdict, diff }, decision, store_mode)
    }

    /// A change for each snapshot whose fixture is gone. Only `accept` removes them.
    pub(super) fn orphans(&self, store_mode: StoreMode) -> Result<Vec<ChangedOutput>> {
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

    /// Stores a changed output, or leaves it for review, unless something speaks against that.
    fn offer(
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

    /// Runs every case, whichever tests were asked for, until one rejects the solution.
    fn rejecting_case(&self, runner: &mut Runner) -> Result<&Option<String>> {
        self.rejecting_case.get(|| {
            for fixture in &self.fixtures {
                let replay = fixture.dialogue.as_deref().filter(|_| fixture.input.is_some());
                let cases = [Case::of(fixture)?].into_iter().chain(replay.map(Case::Replay));
                for (case, subject) in
                    itertools::iproduct!(cases, [Subject::Cargo, Subject::Bundle])
                {
                    let outcome = self.run_case(runner, subject, fixture, case);
                    if let Some(slow) = self.timed_out.get() {
                        return Ok(Some(slow.clone()));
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
