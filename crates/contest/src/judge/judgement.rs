//! Judges one solution on all the cases of its problem.

use super::case_files::translate_stderr;
use super::{Case, CaseFiles, Failure, Judge, Outcome, Verdict, looser_checks};
use crate::build::Solution;
use crate::process::{Runner, in_parallel};
use crate::workspace::{Check, Fixture, Problem};
use crate::{excerpt, files};
use anyhow::{Context, Result};
use contest_text::{Comparison, Spacing};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Files are saved for this many of the newest cases that need a manual check, and for this many of
/// the first cases.
const MAX_SAVED_CASES: usize = 20;
/// The files of one of the first cases are saved only if its run prints at most this many bytes.
const MAX_SAVED_OUTPUT: u64 = 1 << 20;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Judgement {
    pub results: Vec<CaseResult>,
    /// The first case that rejects the solution.
    pub failure: Option<Failure>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub reason: String,
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Whether only the user can judge this case. If so, its files are saved.
    pub needs_manual_check: bool,
    pub files: Option<CaseFiles>,
    /// The values of `check` that the output would pass, strictest first. `None` if there is no
    /// answer.
    passes_under: Option<Vec<Check>>,
    pub(super) first_line_on_stderr: Option<String>,
}

impl Judge {
    /// Runs the cases on all cores, and passes each result to `on_result` in the order of the
    /// cases. An error means that a case could not be judged.
    pub fn cases(
        &self,
        problem: &Problem,
        solution: &Solution,
        cases: &[Fixture],
        on_result: &mut dyn FnMut(&CaseResult),
    ) -> Result<Judgement> {
        let first_rejected = AtomicU64::new(u64::MAX);
        let manual_cases = cases_for_manual_check(problem, cases);
        let run = |runner: &mut Runner, index| {
            let case = &cases[index as usize];
            let mut outcome = self.case(runner, &solution.program, Case::of(case)?)?;
            let mut result = CaseResult::new(problem, case, &outcome);
            let mut failure = None;
            // Only the first failure is reported, so skip this work if an earlier case has failed.
            if outcome.verdict.is_rejection() && index < first_rejected.fetch_min(index, Relaxed) {
                failure = Some(Failure::new(problem, solution, &case.name, &outcome));
            }
            result.needs_manual_check =
                outcome.verdict == Verdict::Unchecked && manual_cases.contains(&&case.name);
            if result.needs_manual_check
                && let Some(answer) = &outcome.answer
            {
                // The report shows both files around their first difference.
                let by_lines = Comparison { spacing: Spacing::Lines, ..Comparison::default() };
                outcome.difference =
                    files::first_difference(answer, &outcome.report.stdout, by_lines)?;
            }
            let printed =
                excerpt::size(&outcome.report.stdout) + excerpt::size(&outcome.report.stderr);
            if result.needs_manual_check
                || ((index as usize) < MAX_SAVED_CASES && printed <= MAX_SAVED_OUTPUT)
            {
                translate_stderr(&outcome.report.stderr, solution);
                result.files = Some(outcome.save_files(problem, &case.name));
            }
            anyhow::Ok((result, failure))
        };
        let mut judgement = Judgement::default();
        in_parallel(cases.len() as u64, run, |index, ran| {
            let (result, failure) = ran.with_context(|| {
                let name = &cases[index as usize].name;
                format!("cannot judge {name}, so it and any later cases were not checked")
            })?;
            on_result(&result);
            judgement.results.push(result);
            judgement.failure = judgement.failure.take().or(failure);
            Ok(None::<()>)
        })?;
        Ok(judgement)
    }
}

/// The names of the newest cases that cannot be checked automatically.
fn cases_for_manual_check<'a>(problem: &Problem, cases: &'a [Fixture]) -> Vec<&'a String> {
    let is_uncheckable = |case: &&Fixture| {
        case.illustration.is_some() || !problem.settings.check.can_judge(case.answer.is_some())
    };
    let modified = |case: &&Fixture| case.input.as_deref().and_then(files::modified);
    let oldest_first = cases.iter().filter(is_uncheckable).sorted_by_cached_key(modified);
    oldest_first.tail(MAX_SAVED_CASES).map(|case| &case.name).collect()
}

impl CaseResult {
    fn new(problem: &Problem, case: &Fixture, outcome: &Outcome) -> CaseResult {
        let stderr = excerpt::window(&outcome.report.stderr, 0);
        let first_line = excerpt::lines(stderr.trim_ascii_start()).map(excerpt::line).next();
        CaseResult {
            name: case.name.clone(),
            verdict: outcome.verdict,
            reason: outcome.reason.clone(),
            cpu: outcome.report.cpu,
            memory: outcome.report.memory,
            needs_manual_check: false,
            files: None,
            passes_under: looser_checks::checks_that_pass(problem, outcome),
            first_line_on_stderr: if stderr.is_empty() { None } else { first_line },
        }
    }
}

impl Judgement {
    /// The strictest comparison under which every output that has an answer would pass.
    pub fn strictest_check_that_passes(&self) -> Option<Check> {
        let per_case =
            self.results.iter().filter_map(|result| result.passes_under.as_ref()).collect_vec();
        let passes_everywhere =
            |check: &&Check| per_case.iter().all(|checks| checks.contains(check));
        per_case.first()?.iter().find(passes_everywhere).cloned()
    }
}
