//! Looks for ways in which a solution may fail on the online judge although no local case rejects
//! it.

use super::panic::panic_in;
use super::{Case, Judge, Judgement};
use crate::build::{Checks, OVER_THE_HEAP_LIMIT, Solution};
use crate::excerpt::{self, indented};
use crate::process::{Runner, in_parallel};
use crate::workspace::Fixture;
use itertools::Itertools;

/// A warning for each risk that was found. Each names the first case that shows the risk.
#[derive(Default)]
pub struct Risks {
    /// The solution writes to stderr, which costs time.
    pub stderr: Option<String>,
    /// The solution allocates more than the memory limit, even if it does not touch it all.
    pub heap: Option<String>,
    /// The solution panics when it is built with overflow checks.
    pub overflow: Option<String>,
}

impl Judge {
    /// Finds the risks by rebuilding the solution with overflow checks, and running each case
    /// again.
    pub fn risks(&self, solution: &Solution, cases: &[Fixture], judgement: &Judgement) -> Risks {
        // Skip sample dialogues, since a correct solution may panic when their replies run out.
        let judged = cases.iter().zip(&judgement.results);
        let judged = judged.filter(|(case, _)| case.illustration.is_none()).collect_vec();
        let stderr = judged.iter().find_map(|(case, result)| {
            let line = indented(&solution.translate(result.first_line_on_stderr.as_ref()?));
            let name = &case.name;
            Some(format!(
                "it writes to stderr on {name}, which takes time on the judge too:\n{line}"
            ))
        });
        let mut risks = Risks { stderr, ..Risks::default() };
        let run =
            |runner: &mut Runner, index| self.risks_on(runner, solution, judged[index as usize].0);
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
    ) -> Option<Risks> {
        let name = &fixture.name;
        let case = Case::of(fixture).ok()?;
        let report = self.checked_run(runner, solution, Checks::Overflow, case)?;
        let mut risks = Risks::default();
        let ends = [excerpt::window(&report.stderr, 0), excerpt::last_window(&report.stderr)];
        if String::from_utf8_lossy(&ends.concat()).contains(OVER_THE_HEAP_LIMIT) {
            risks.heap = Some(format!(
                "on {name} its heap is over the memory limit, and the judge may count memory that is never touched"
            ));
        }
        if panic_in(&report, solution).is_some()
            && let Some(panic) = self.overflow(runner, solution, case)
        {
            risks.overflow = Some(format!("with overflow checks, {name} panics at {panic}"));
        }
        Some(risks)
    }
}
