//! The details of the first case that rejects a solution, including what a debug build does on it.

use super::case_files::translate_stderr;
use super::panic::{CHECKED_TIME_FACTOR, PANIC_MARKER, panic_in};
use super::{Case, CaseFiles, Content, FailingTest, Judge, Outcome, Verdict, looser_checks};
use crate::build::{Checks, Solution};
use crate::excerpt;
use crate::process::Runner;
use crate::workspace::{Check, Problem};
use contest_bundler::BUNDLE_FILE;
use serde::{Deserialize, Serialize};
use std::{fs, path::Path};

#[derive(Clone, Deserialize, Serialize)]
pub struct Failure {
    /// The case's name.
    pub case: String,
    pub verdict: Verdict,
    pub reason: String,
    pub case_files: CaseFiles,
    /// The strictest value of the setting `check` under which this output would match the answer.
    pub passes_under: Option<Check>,
    /// The input lines of the test that fails, if the case has many tests and the search found it.
    pub failing_test: Option<FailingTest>,
    /// The location and message of a panic that only the debug build has, such as an overflow.
    pub debug_panic: Option<String>,
    /// Whether the judged build already panicked at a location in the bundle.
    has_own_panic: bool,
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
            passes_under: looser_checks::checks_that_pass(problem, outcome)
                .into_iter()
                .flatten()
                .next(),
            failing_test: None,
            debug_panic: None,
            has_own_panic,
        }
    }

    /// Runs a debug build on the same case, and adds where it panics and any extra output.
    pub fn add_debug_run(&mut self, judge: &Judge, solution: &Solution, case: Case) {
        let has_debug_code = solution
            .bundle
            .as_ref()
            .is_some_and(|bundle| bundle.source.text().contains("debug_assertions"));
        if self.has_own_panic && !has_debug_code {
            return;
        }
        // `checked_run` multiplies the time limit. Cancel that for a run that was already too slow,
        // since more time would only keep the user waiting.
        let mut judge = judge.clone();
        if self.verdict == Verdict::TimeLimit {
            judge.limits.time /= CHECKED_TIME_FACTOR;
        }
        let Ok(mut runner) = Runner::start() else { return };
        let Some(report) = judge.checked_run(&mut runner, solution, Checks::All, case) else {
            return;
        };
        if !self.has_own_panic {
            self.debug_panic = panic_in(&report, solution);
        }
        if has_debug_code {
            cut_off_panic(&report.stderr);
            translate_stderr(&report.stderr, solution);
            self.add_if_new(
                Content::DebugOutput,
                &report.stdout,
                [Content::Output, Content::Dialogue],
            );
            self.add_if_new(Content::DebugStderr, &report.stderr, [Content::Stderr]);
            if let Some(debug_build) = solution.checked(Checks::All) {
                self.mark_debug_parts(&judge, solution, debug_build);
            }
        }
    }

    /// Adds `file` to the case's files, unless it only repeats the start of a file that is already
    /// there. It is compared with the first of `others` that the case has.
    fn add_if_new<const N: usize>(&mut self, content: Content, file: &Path, others: [Content; N]) {
        let known = others.into_iter().find_map(|other| self.case_files.panel(other));
        let known = known.map(|panel| excerpt::window(&panel.path, 0)).unwrap_or_default();
        if !known.trim_ascii().starts_with(excerpt::window(file, 0).trim_ascii()) {
            self.case_files = self.case_files.clone().with(content, file, None);
        }
    }
}

/// Cuts a panic's message off the end of stderr, which leaves only what the program itself wrote.
fn cut_off_panic(stderr: &Path) {
    let end = excerpt::last_window(stderr);
    if let Some(at) = end.windows(9).position(|bytes| bytes == b"\nthread '") {
        let length = excerpt::size(stderr) - (end.len() - at) as u64;
        _ = fs::File::options().write(true).open(stderr).and_then(|file| file.set_len(length));
    }
}
