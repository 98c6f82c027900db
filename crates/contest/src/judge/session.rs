//! One submission on all the cases of its problem.

use super::exhibit::{height, screen};
use super::failure::Failure;
use super::panic::{checked_run, panic_in};
use super::{Case, Judge, Outcome, Submission, Verdict, excerpt, indented, mebibytes, overflow_of};
use crate::bundle::{Checks, OVER_THE_HEAP_LIMIT};
use crate::process::{Runner, in_parallel};
use crate::workspace::{Check, Fixture, Problem, Profile};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Under `check = "none"`, this many outputs are shown.
const MOST_OUTPUTS: usize = 20;

/// It exists only once every case has its verdict.
pub struct Session<'a> {
    submission: &'a Submission,
    cases: &'a [Fixture],
    judge: Judge,
    pub verdicts: Vec<Verdict>,
    pub failure: Option<Failure<'a>>,
    /// The first case that wrote to stderr, and its first line there.
    stderr: Option<(&'a str, String)>,
}

impl<'a> Session<'a> {
    /// Prints a row for each case and their tally, and then all about the first that fails.
    /// `above` is how many rows have been printed already.
    pub fn run(
        problem: &'a Problem,
        submission: &'a Submission,
        cases: &'a [Fixture],
        mut above: usize,
    ) -> Result<Session<'a>> {
        let mut judge = Judge::new(problem, Profile::Checked).context("no case was run")?;
        judge.exact_memory = true;
        let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        let (earliest, is_for_the_eye) =
            (AtomicU64::new(u64::MAX), matches!(problem.settings.check, Check::None));
        let run = |runner: &mut Runner, index| {
            let case = &cases[index as usize];
            let outcome = judge.case(runner, &submission.program, Case::of(case)?)?;
            let is_rejected = outcome.verdict.is_rejection();
            let may_be_first = is_rejected && index < earliest.fetch_min(index, Relaxed);
            let failure = may_be_first.then(|| Failure::new(problem, case, &outcome));
            let is_shown = is_for_the_eye && !is_rejected && (index as usize) < MOST_OUTPUTS;
            let output = is_shown.then(|| outcome.evidence(problem, &case.name));
            let stderr =
                outcome.wrote_to_stderr().then(|| excerpt::window(&outcome.report.stderr, 0));
            anyhow::Ok((outcome, failure, output, stderr))
        };
        let (mut verdicts, mut failure, mut stderr) = (Vec::new(), None, None);
        in_parallel(cases.len() as u64, run, |index, ran| {
            let case = &cases[index as usize];
            let (outcome, failed, output, said) = ran.with_context(|| {
                format!("cannot judge {}, so it and any later cases were not checked", case.name)
            })?;
            let mut row = row(&format!("{:width$}", case.name), &outcome, failure.is_none());
            if let Some(output) = output {
                let rows = (screen().0.saturating_sub(6) / cases.len()).max(10) - 1;
                row += &output.show(rows, &|row| submission.translate(row));
            }
            say!("{row}");
            above += height(&row);
            verdicts.push(outcome.verdict);
            failure = failure.take().or(failed);
            if let Some(text) = said {
                let first = excerpt::lines(text.trim_ascii_start()).map(excerpt::line).next();
                stderr.get_or_insert((&*case.name, first.unwrap_or_default()));
            }
            Ok(None::<()>)
        })?;

        let counts = verdicts.iter().sorted().dedup_with_count();
        say!("  {}", counts.map(|(count, verdict)| format!("{count} {verdict}")).join(", "));
        if let Some(failure) = &failure {
            failure.show(problem, submission, &judge, above + 2);
        }
        Ok(Session { submission, cases, judge, verdicts, failure, stderr })
    }

    /// Of what the cases show beyond their verdicts.
    pub fn warnings(&self) -> Vec<String> {
        let stderr = self.stderr.iter().map(|(case, line)| {
            let line = indented(&self.submission.translate(line));
            format!("it writes to stderr on {case}, which takes time on the judge too:\n{line}")
        });
        let run = |runner: &mut Runner, index| {
            let fixture = &self.cases[index as usize];
            let (name, case) = (&fixture.name, Case::of(fixture).ok()?);
            let report = checked_run(Checks::Overflow, self.submission, &self.judge, runner, case)?;
            let ends = [excerpt::window(&report.stderr, 0), excerpt::last_window(&report.stderr)];
            let heap = String::from_utf8_lossy(&ends.concat()).contains(OVER_THE_HEAP_LIMIT).then(|| {
                format!("on {name} its heap is over the memory limit, and the judge may count memory that is never touched")
            });
            let panic = panic_in(&report, self.submission)
                .and_then(|_| overflow_of(self.submission, &self.judge, runner, case));
            Some([
                heap,
                panic.map(|panic| format!("with overflow checks, {name} panics at {panic}")),
            ])
        };
        let mut firsts = [None, None];
        _ = in_parallel(self.cases.len() as u64, run, |_, found| {
            for (first, found) in firsts.iter_mut().zip(found.unwrap_or_default()) {
                *first = first.take().or(found);
            }
            Ok(firsts[1].is_some().then_some(()))
        });
        stderr.chain(firsts.into_iter().flatten()).collect()
    }

    /// The cases that are unchecked and have no answer.
    pub fn unanswered(&self) -> impl Iterator<Item = &str> {
        let cases = self.cases.iter().zip(&self.verdicts);
        let cases = cases
            .filter(|(case, verdict)| **verdict == Verdict::Unchecked && case.answer.is_none());
        cases.map(|(case, _)| &*case.name)
    }
}

/// Only the first rejection gets the whole of its reason.
fn row(name: &str, outcome: &Outcome, is_first: bool) -> String {
    let (verdict, report) = (outcome.verdict, &outcome.report);
    let time = format!("{:.0} ms", report.cpu.as_secs_f64() * 1e3);
    let is_news = |line: &&str| is_first || !line.starts_with("It differs only");
    let reason = outcome.reason.lines().filter(is_news).take(if is_first { usize::MAX } else { 3 });
    let reason = reason.map(|line| format!("\n    {line}")).join("");
    format!("  {name} {time:>8} {:>9}  {verdict}{reason}", mebibytes(report.memory))
}
