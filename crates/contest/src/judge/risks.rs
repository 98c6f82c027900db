//! Looks for ways in which a solution may fail on the online judge although no local case rejects
//! it.

use super::panic::panic_in;
use super::{Case, Judge, Judgement, Verdict};
use crate::build::{Checks, OVER_THE_HEAP_LIMIT, Solution};
use crate::excerpt::{self, indented};
use crate::process::{Runner, in_parallel};
use crate::workspace::Fixture;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A likely cause of a penalty. The user must confirm it before the solution is submitted.
#[derive(Clone, Deserialize, Serialize)]
pub struct Risk {
    pub kind: RiskKind,
    /// A warning that names the line or the first case that shows the risk.
    pub message: String,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum RiskKind {
    /// The solution panics when it is built with overflow checks.
    Overflow,
    /// The solution may exit while its output is still in a buffer.
    Exit,
    /// The solution writes to stderr, which costs time.
    Stderr,
}

/// What the build with overflow checks has shown.
#[derive(Default)]
pub struct CheckedRuns {
    /// A warning that the solution allocates more than the memory limit, even if it does not touch
    /// it all.
    pub heap: Option<String>,
    pub overflow: Option<Risk>,
}

impl Risk {
    /// The risks that the source code and the judged runs show.
    pub fn without_running(
        solution: &Solution,
        cases: &[Fixture],
        judgement: &Judgement,
    ) -> Vec<Risk> {
        let exit = solution.bundle.as_ref().and_then(|bundle| bundle.unflushed_exit.clone());
        // A panic's message is not debug output, and a correct solution may panic when the replies of
        // a sample dialogue run out.
        let mut runs = cases.iter().zip(&judgement.results).filter(|(case, result)| {
            case.illustration.is_none() && result.verdict != Verdict::RuntimeError
        });
        let stderr = runs.find_map(|(case, result)| {
            let line = indented(&solution.translate(result.first_line_on_stderr.as_ref()?));
            let name = &case.name;
            Some(format!(
                "it writes to stderr on {name}, which takes time on the judge too:\n{line}"
            ))
        });
        let found = [(RiskKind::Exit, exit), (RiskKind::Stderr, stderr)];
        found
            .into_iter()
            .filter_map(|(kind, message)| Some(Risk { kind, message: message? }))
            .collect()
    }
}

impl Judge {
    /// Rebuilds the solution with overflow checks, and runs each case again.
    pub fn run_with_checks(&self, solution: &Solution, cases: &[Fixture]) -> CheckedRuns {
        // Skip sample dialogues, since a correct solution may panic when their replies run out.
        let judged = cases.iter().filter(|case| case.illustration.is_none()).collect_vec();
        let mut risks = CheckedRuns::default();
        let run =
            |runner: &mut Runner, index| self.risks_on(runner, solution, judged[index as usize]);
        _ = in_parallel(judged.len() as u64, run, |_, found| {
            let found = found.unwrap_or_default();
            risks.heap = risks.heap.take().or(found.heap);
            risks.overflow = found.overflow;
            // `Some` stops the remaining runs, at the first overflow.
            Ok(risks.overflow.as_ref().map(drop))
        });
        risks
    }

    /// The heap and overflow risks that one case shows. `None` if it cannot be run with checks.
    fn risks_on(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        fixture: &Fixture,
    ) -> Option<CheckedRuns> {
        let name = &fixture.name;
        let case = Case::of(fixture).ok()?;
        let report = self.checked_run(runner, solution, Checks::Overflow, case)?;
        let mut risks = CheckedRuns::default();
        let ends = [excerpt::window(&report.stderr, 0), excerpt::last_window(&report.stderr)];
        if String::from_utf8_lossy(&ends.concat()).contains(OVER_THE_HEAP_LIMIT) {
            risks.heap = Some(format!(
                "on {name} its heap is over the memory limit, and the judge may count memory that is never touched"
            ));
        }
        if panic_in(&report, solution).is_some()
            && let Some(panic) = self.overflow(runner, solution, case)
        {
            let message = format!("with overflow checks, {name} panics at {panic}");
            risks.overflow = Some(Risk { kind: RiskKind::Overflow, message });
        }
        Some(risks)
    }
}
