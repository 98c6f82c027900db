//! All that is found out about the first case that fails.

use super::case_files::translate;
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
    pub case: String,
    pub verdict: Verdict,
    pub reason: String,
    pub case_files: CaseFiles,
    /// The strictest other comparison with the answer that this output would pass.
    pub passes_under: Option<Check>,
    pub failing_test: Option<FailingTest>,
    /// Where only a debug build panics on it, as at an overflow.
    pub debug_panic: Option<String>,
    has_own_panic: bool,
}

impl Failure {
    /// The failure as one run shows it.
    pub fn new(problem: &Problem, solution: &Solution, case: &str, outcome: &Outcome) -> Failure {
        let stderr = excerpt::last_window(&outcome.report.stderr);
        let has_own_panic =
            String::from_utf8_lossy(&stderr).contains(&format!("{PANIC_MARKER}{BUNDLE_FILE}"));
        translate(&outcome.report.stderr, solution);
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

    /// Adds what a debug build does on the same case: where it panics, and what more it prints.
    pub fn add_debug_run(&mut self, judge: &Judge, solution: &Solution, case: Case) {
        let has_debug_code = solution
            .bundle
            .as_ref()
            .is_some_and(|it| it.source.text().contains("debug_assertions"));
        if self.has_own_panic && !has_debug_code {
            return;
        }
        // A run that was too slow already gets no extra time, which would only keep the user waiting.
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
            translate(&report.stderr, solution);
            self.add_if_new(
                Content::DebugOutput,
                &report.stdout,
                [Content::Output, Content::Dialogue],
            );
            self.add_if_new(Content::DebugStderr, &report.stderr, [Content::Stderr]);
            solution
                .checked(Checks::All)
                .and_then(|it| self.mark_debug_parts(&judge, solution, it));
        }
    }

    /// Adds a file to the evidence, unless it only repeats the start of one of these.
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
