//! The details of the first case that rejects a solution.

use super::case_files::translate_stderr;
use super::panic::PANIC_MARKER;
use super::{CaseFiles, FailingTest, Outcome, Verdict};
use crate::build::Solution;
use crate::excerpt;
use crate::workspace::Problem;
use contest_bundler::BUNDLE_FILE;
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
pub struct Failure {
    /// The case's name.
    pub case: String,
    pub verdict: Verdict,
    pub reason: String,
    pub case_files: CaseFiles,
    /// The input lines of the test that fails, if the case has many tests and the search found it.
    pub failing_test: Option<FailingTest>,
    /// A message about a panic that the judge's build does not have, such as an overflow.
    pub other_panic: Option<String>,
    /// Whether the judged build already panicked at a location in the bundle.
    pub(super) has_own_panic: bool,
}

impl Failure {
    /// Describes a rejected run, and saves its files.
    pub fn new(problem: &Problem, solution: &Solution, case: &str, outcome: &Outcome) -> Failure {
        let stderr = excerpt::last_window(&outcome.report.stderr);
        let has_own_panic =
            String::from_utf8_lossy(&stderr).contains(&format!("{PANIC_MARKER}{BUNDLE_FILE}"));
        translate_stderr(&outcome.report.stderr, solution);
        Failure {
            case: case.into(),
            verdict: outcome.verdict,
            reason: outcome.reason.clone(),
            case_files: outcome.save_files(problem, case),
            failing_test: None,
            other_panic: None,
            has_own_panic,
        }
    }
}
