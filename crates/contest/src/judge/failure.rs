//! What is shown of the first case that fails, so that it fits the screen.

use super::exhibit::{height, screen};
use super::panic::{PANIC, checked_run, panic_in};
use super::{Case, Exhibit, Judge, Outcome, Submission, Verdict, excerpt};
use crate::bundle::Checks;
use crate::process::Runner;
use crate::workspace::{Fixture, Problem};
use contest_bundler::BUNDLE_FILE;
use std::fs;

/// The rows that are left for what a debug build prints, if the solution may print anything.
const DEBUG_ROWS: usize = 12;
/// And those for its panic, a hint, the verdict and the prompt.
const LAST_ROWS: usize = 8;

pub struct Failure<'a> {
    pub case: &'a Fixture,
    pub verdict: Verdict,
    /// Whether only a comparison with the answer rejects it.
    pub differs: bool,
    evidence: Exhibit,
    has_own_panic: bool,
    /// The start of its stdout and of its stderr.
    printed: [Vec<u8>; 2],
}

impl<'a> Failure<'a> {
    pub fn new(problem: &Problem, case: &'a Fixture, outcome: &Outcome) -> Failure<'a> {
        let report = &outcome.report;
        let stderr = String::from_utf8_lossy(&excerpt::last_window(&report.stderr)).into_owned();
        Failure {
            case,
            verdict: outcome.verdict,
            differs: outcome.difference.is_some(),
            evidence: outcome.evidence(problem, &case.name),
            has_own_panic: stderr.contains(&format!("{PANIC}{BUNDLE_FILE}")),
            printed: [&report.stdout, &report.stderr].map(|file| excerpt::window(file, 0)),
        }
    }

    /// `above` is how many rows have been printed that should stay in sight.
    pub fn show(&self, problem: &Problem, submission: &Submission, judge: &Judge, above: usize) {
        let translate = |row: &str| submission.translate(row);
        let mut texts = submission.bundle.iter().map(|bundle| bundle.source.text());
        let may_print = texts.any(|text| text.contains("debug_assertions"));
        let room = screen().0.saturating_sub(above + LAST_ROWS).max(screen().0 / 2);
        let reserved = if may_print { DEBUG_ROWS.min(room / 2) } else { 0 };
        let evidence = self.evidence.show(room - reserved, &translate);
        say!("{evidence}");
        if self.has_own_panic && !may_print {
            return;
        }
        let debug_run = || {
            submission.checked(Checks::All)?;
            let (mut runner, case) = (Runner::start().ok()?, Case::of(self.case).ok()?);
            Some((checked_run(Checks::All, submission, judge, &mut runner, case)?, runner))
        };
        let Some((report, _runner)) = debug_run() else { return };
        let panic = panic_in(&report, submission);
        if may_print {
            cut_off_panic(&report.stderr);
            let streams = [("debug output", &report.stdout), ("debug stderr", &report.stderr)];
            let mut news = Exhibit::of(problem, &self.case.name);
            for ((heading, file), before) in streams.into_iter().zip(&self.printed) {
                if !before.trim_ascii().starts_with(excerpt::window(file, 0).trim_ascii()) {
                    news = news.with(heading, file, None);
                }
            }
            let news = news.show(room.saturating_sub(height(&evidence)).max(reserved), &translate);
            news.lines().skip(1).for_each(|row| say!("{row}"));
        }
        if let Some(panic) = panic.filter(|_| !self.has_own_panic) {
            say!("with overflow checks and debug assertions, it panics at {panic}");
        }
    }
}

/// Leaves only what the program itself wrote.
fn cut_off_panic(stderr: &std::path::Path) {
    let end = excerpt::last_window(stderr);
    if let Some(at) = end.windows(9).position(|bytes| bytes == b"\nthread '") {
        let length = excerpt::size(stderr) - (end.len() - at) as u64;
        _ = fs::File::options().write(true).open(stderr).and_then(|file| file.set_len(length));
    }
}
