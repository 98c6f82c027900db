//! All that is found out about the first case that fails.

use super::panic::{PANIC, PATIENCE, panic_in};
use super::{Case, Evidence, Judge, Outcome, Verdict};
use crate::build::{Checks, Solution};
use crate::excerpt;
use crate::process::Runner;
use crate::workspace::{Check, Fixture, Problem};
use contest_bundler::BUNDLE_FILE;
use std::fs;

pub struct Failure {
    pub case: Fixture,
    pub verdict: Verdict,
    pub evidence: Evidence,
    /// The strictest other `check` that this output would pass, if it may be a right one.
    pub passes_under: Option<Check>,
    /// Whether the solution has code under `debug_assertions`, which may print more.
    pub has_debug_code: bool,
    /// What only a debug build prints on this case.
    pub debug_output: Evidence,
    /// Where only a debug build panics on it, as at an overflow.
    pub debug_panic: Option<String>,
    has_own_panic: bool,
    /// The start of its stdout and of its stderr.
    printed: [Vec<u8>; 2],
}

impl Failure {
    /// The failure as one run shows it. `looser` is the first of the checks that the output passes.
    pub(super) fn new(
        problem: &Problem,
        solution: &Solution,
        case: &Fixture,
        outcome: &Outcome,
        looser: Option<&Check>,
    ) -> Failure {
        let report = &outcome.report;
        let stderr = String::from_utf8_lossy(&excerpt::last_window(&report.stderr)).into_owned();
        // No problem lets a solution print nothing, or choose between yes and no.
        let is_plainly_wrong = outcome.difference.as_ref().is_some_and(|[expected, _]| {
            excerpt::size(&report.stdout) == 0
                || matches!(&*expected.token.to_ascii_lowercase(), b"yes" | b"no")
        });
        let mut texts = solution.bundle.iter().map(|bundle| bundle.source.text());
        Failure {
            case: case.clone(),
            verdict: outcome.verdict,
            evidence: outcome.evidence(problem, &case.name),
            passes_under: looser.filter(|it| **it != Check::None || !is_plainly_wrong).cloned(),
            has_debug_code: texts.any(|text| text.contains("debug_assertions")),
            debug_output: Evidence::of(problem, &case.name),
            debug_panic: None,
            has_own_panic: stderr.contains(&format!("{PANIC}{BUNDLE_FILE}")),
            printed: [&report.stdout, &report.stderr].map(|file| excerpt::window(file, 0)),
        }
    }

    /// Adds what a debug build does on the same case.
    pub(super) fn with_debug_run(mut self, judge: &Judge, solution: &Solution) -> Failure {
        // A run that was too slow already gets no extra time, which would only keep the user waiting.
        let mut judge = judge.clone();
        judge.limits.time /= if self.verdict == Verdict::TimeLimit { PATIENCE } else { 1 };
        let run = || {
            solution.checked(Checks::All)?;
            let (mut runner, case) = (Runner::start().ok()?, Case::of(&self.case).ok()?);
            Some((judge.checked_run(&mut runner, solution, Checks::All, case)?, runner))
        };
        let Some((report, _runner)) =
            (self.has_debug_code || !self.has_own_panic).then(run).flatten()
        else {
            return self;
        };
        self.debug_panic = panic_in(&report, solution).filter(|_| !self.has_own_panic);
        cut_off_panic(&report.stderr);
        let streams = [("debug output", &report.stdout), ("debug stderr", &report.stderr)];
        for ((heading, file), before) in streams.into_iter().zip(&self.printed) {
            let is_known = before.trim_ascii().starts_with(excerpt::window(file, 0).trim_ascii());
            if self.has_debug_code && !is_known {
                self.debug_output = self.debug_output.with(heading, file, None);
            }
        }
        self
    }
}

/// Cuts a panic's message off the end of stderr, which leaves only what the program itself wrote.
fn cut_off_panic(stderr: &std::path::Path) {
    let end = excerpt::last_window(stderr);
    if let Some(at) = end.windows(9).position(|bytes| bytes == b"\nthread '") {
        let length = excerpt::size(stderr) - (end.len() - at) as u64;
        _ = fs::File::options().write(true).open(stderr).and_then(|file| file.set_len(length));
    }
}
