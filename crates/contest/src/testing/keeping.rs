//! The tests that compare an output with its snapshot, and decide whether a new one may be kept.

use super::change::ChangedOutput;
use super::snapshot::{Compared, Snapshots};
use super::store::{Snapshot, Storing};
use super::suite::{Suite, ensure_given_its_time, output};
use super::text::{Output, VARIES, steady};
use super::vetting::{Run, Vetted, vet};
use crate::files;
use crate::judge::{Case, Outcome, Verdict};
use crate::process::{Exit, Runner};
use crate::workspace::{Fixture, INVALID};
use anyhow::{Context, Result, ensure};

impl Suite<'_> {
    /// Runs an input that the solution must refuse, and compares its message with the snapshot.
    pub(super) fn refusal(
        &self,
        runner: &mut Runner,
        case: &Fixture,
        storing: Storing,
    ) -> Result<Option<ChangedOutput>> {
        let snapshots = self.snapshots(INVALID);
        snapshots.drop_pending(case);
        let input = std::path::absolute(case.input.as_ref().context("it has no input")?)?;
        let judge = self.judge()?;
        let job = judge.job(self.solution()?, &input);
        let mut refuse = || {
            let report = runner.run(&job)?;
            ensure_given_its_time(&judge, &report)?;
            let refused = report.breach.is_none() && matches!(report.exit, Exit::Code(1..));
            ensure!(refused, "the solution should refuse this input, but it {}", report.ending());
            let ending = steady(&String::from_utf8_lossy(&files::read(&report.stderr)?));
            Ok(Output { file: report.stdout, ending })
        };
        let (verdict, first) = (Verdict::Unchecked, refuse()?);
        let diff = match snapshots.compare(case, &first, verdict)? {
            Compared::Different(diff) => diff,
            Compared::SameButLoose if storing.is_accepting() => String::new(),
            _ => return Ok(None),
        };
        let vetted = vet(Run::of(verdict, &first)?, || Run::of(verdict, &refuse()?))?;
        self.offer(runner, (&snapshots, case), (verdict, diff), vetted, storing)
    }

    /// Compares the outcome of a case with its snapshot.
    pub(super) fn snapshot(
        &self,
        runner: &mut Runner,
        case: &Fixture,
        outcome: &Outcome,
        storing: Storing,
    ) -> Result<Option<ChangedOutput>> {
        let (snapshots, verdict) = (self.snapshots(""), outcome.verdict);
        snapshots.drop_pending(case);
        let compared = match outcome.report.breach {
            Some(_) => Compared::Different(String::new()),
            None => snapshots.compare(case, &output(outcome), verdict)?,
        };
        let diff = match compared {
            Compared::Different(diff) if verdict.is_rejection() => {
                return Ok(Some(ChangedOutput::refused(verdict, outcome.reason.clone(), diff)));
            }
            Compared::Different(diff) => diff,
            Compared::SameButLoose if storing.is_accepting() && !verdict.is_rejection() => {
                String::new()
            }
            _ => return Ok(None),
        };
        let run = |it: &Outcome| Run::of(it.verdict, &output(it));
        let vetted = vet(run(outcome)?, || run(&self.solve(runner, case)?))?;
        self.offer(runner, (&snapshots, case), (verdict, diff), vetted, storing)
    }

    /// Stores a changed output, or leaves it for review, unless something speaks against that.
    fn offer(
        &self,
        runner: &mut Runner,
        (snapshots, case): (&Snapshots, &Fixture),
        (verdict, diff): (Verdict, String),
        mut vetted: Vetted,
        storing: Storing,
    ) -> Result<Option<ChangedOutput>> {
        if verdict == Verdict::Unchecked
            && storing != Storing::ByName
            && let Some(other) = self.rejecting_case(runner)?
        {
            vetted = Vetted::Refuse(format!("and held back while {other} rejects the solution"));
        }
        let text = match vetted {
            Vetted::Store(text) => text,
            // A loose snapshot that still passes can stay as it is.
            Vetted::Refuse(_) if diff.is_empty() => return Ok(None),
            Vetted::Refuse(reason) => {
                return Ok(Some(ChangedOutput::refused(verdict, reason, diff)));
            }
        };
        let reason = if text == VARIES { "with an output that varies between runs" } else { "" };
        let (path, input) = (snapshots.path(&case.name), case.input.clone());
        let snapshot =
            Snapshot { path, source: self.problem.source().into(), input, verdict, text };
        let passes = snapshot.store(&self.problem.workspace.root, storing)?;
        Ok(Some(ChangedOutput {
            verdict,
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
                for case in [Case::of(fixture)?].into_iter().chain(replay.map(Case::Replay)) {
                    let outcome = self.run_case(runner, self.solution()?, fixture, case);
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
