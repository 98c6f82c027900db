//! One solution on all the cases of its problem.

use super::panic::panic_in;
use super::{Case, Evidence, Failure, Judge, Verdict, looser};
use crate::build::{Checks, OVER_THE_HEAP_LIMIT, Solution};
use crate::excerpt::{self, indented};
use crate::process::{Runner, in_parallel};
use crate::workspace::{Check, Fixture, Problem};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Of the outputs that only the user can judge, this many are kept.
const MOST_OUTPUTS: u64 = 20;

/// It exists only once every case has its verdict.
pub struct Judgement<'a> {
    pub results: Vec<CaseResult<'a>>,
    pub failure: Option<Failure>,
    judge: &'a Judge,
    solution: &'a Solution,
}

pub struct CaseResult<'a> {
    pub case: &'a Fixture,
    pub verdict: Verdict,
    pub reason: String,
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The case's files, if it is left to the user to judge them.
    pub output: Option<Evidence>,
    /// The looser checks that a rejected output would pass.
    passes_under: Vec<Check>,
    first_line_on_stderr: Option<String>,
}

/// How far judging has come.
pub enum Event<'a> {
    /// These come in the order of the cases.
    Case(&'a CaseResult<'a>),
    /// Every case has its verdict. A debug build is yet to be tried on the first that failed.
    AllCases(&'a [CaseResult<'a>], Option<&'a Failure>),
}

impl Judge {
    /// Runs the cases on all cores. An error means that one of them could not be judged.
    pub fn cases<'a>(
        &'a self,
        problem: &Problem,
        solution: &'a Solution,
        cases: &'a [Fixture],
        tell: &mut dyn FnMut(Event),
    ) -> Result<Judgement<'a>> {
        let earliest = AtomicU64::new(u64::MAX);
        let run = |runner: &mut Runner, index| {
            let case = &cases[index as usize];
            let outcome = self.case(runner, &solution.program, Case::of(case)?)?;
            let (verdict, report) = (outcome.verdict, &outcome.report);
            let passes_under = looser::checks_that_pass(problem, &outcome);
            let may_be_first = verdict.is_rejection() && index < earliest.fetch_min(index, Relaxed);
            let failure = may_be_first
                .then(|| Failure::new(problem, solution, case, &outcome, passes_under.first()));
            let is_illustrated = case.illustration.is_some();
            let is_for_the_user = verdict == Verdict::Unchecked
                && (is_illustrated || problem.settings.check == Check::None);
            let stderr = outcome.wrote_to_stderr().then(|| excerpt::window(&report.stderr, 0));
            let first_line =
                |text: Vec<u8>| excerpt::lines(text.trim_ascii_start()).map(excerpt::line).next();
            let result = CaseResult {
                output: (is_for_the_user && index < MOST_OUTPUTS)
                    .then(|| outcome.evidence(problem, &case.name)),
                first_line_on_stderr: stderr.and_then(first_line),
                cpu: report.cpu,
                memory: report.memory,
                reason: outcome.reason,
                case,
                verdict,
                passes_under,
            };
            anyhow::Ok((result, failure))
        };
        let (mut results, mut failure) = (Vec::new(), None);
        in_parallel(cases.len() as u64, run, |index, ran| {
            let (result, failed) = ran.with_context(|| {
                let name = &cases[index as usize].name;
                format!("cannot judge {name}, so it and any later cases were not checked")
            })?;
            tell(Event::Case(&result));
            results.push(result);
            failure = failure.take().or(failed);
            Ok(None::<()>)
        })?;
        tell(Event::AllCases(&results, failure.as_ref()));
        let failure = failure.map(|failure| failure.with_debug_run(self, solution));
        Ok(Judgement { results, failure, judge: self, solution })
    }
}

impl Judgement<'_> {
    /// The strictest other `check` under which every rejected output would pass.
    pub fn looser_check(&self) -> Option<Check> {
        let rejected = self.results.iter().filter(|it| it.verdict.is_rejection()).collect_vec();
        let passes_all = |check: &&Check| rejected.iter().all(|it| it.passes_under.contains(check));
        rejected.first()?.passes_under.iter().find(passes_all).cloned()
    }

    /// What may still fail on the judge although no case is rejected. This takes another build and
    /// another run of each case, so it is done only when asked for.
    pub fn warnings(&self) -> Vec<String> {
        let (judge, solution) = (self.judge, self.solution);
        // A solution may well panic when an illustration's replies run out.
        let results = self.results.iter().filter(|it| it.case.illustration.is_none()).collect_vec();
        let stderr = results.iter().find_map(|result| {
            let (case, line) = (&result.case.name, result.first_line_on_stderr.as_ref()?);
            let line = indented(&solution.translate(line));
            Some(format!(
                "it writes to stderr on {case}, which takes time on the judge too:\n{line}"
            ))
        });
        let run = |runner: &mut Runner, index| {
            let fixture = results[index as usize].case;
            let (name, case) = (&fixture.name, Case::of(fixture).ok()?);
            let report = judge.checked_run(runner, solution, Checks::Overflow, case)?;
            let ends = [excerpt::window(&report.stderr, 0), excerpt::last_window(&report.stderr)];
            let heap = String::from_utf8_lossy(&ends.concat()).contains(OVER_THE_HEAP_LIMIT).then(|| {
                format!("on {name} its heap is over the memory limit, and the judge may count memory that is never touched")
            });
            let panic =
                panic_in(&report, solution).and_then(|_| judge.overflow(runner, solution, case));
            Some([
                heap,
                panic.map(|panic| format!("with overflow checks, {name} panics at {panic}")),
            ])
        };
        let mut firsts = [None, None];
        _ = in_parallel(results.len() as u64, run, |_, found| {
            for (first, found) in firsts.iter_mut().zip(found.unwrap_or_default()) {
                *first = first.take().or(found);
            }
            Ok(firsts[1].is_some().then_some(()))
        });
        stderr.into_iter().chain(firsts.into_iter().flatten()).collect()
    }
}
