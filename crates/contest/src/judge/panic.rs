//! What a build with more checks does on a case.

use super::{Case, Judge, Submission, excerpt, indented};
use crate::bundle::Checks;
use crate::process::{Exit, Report, Runner};
use contest_bundler::BUNDLE_FILE;
use std::path::Path;

pub const PANIC: &str = " panicked at ";
/// Checks slow a program down, and how fast it is has been judged already.
const PATIENCE: u32 = 3;

pub const THREAD_PANIC: &str = "one of its threads panicked";

/// Whether a thread other than the main one panicked, as the usual one with a big stack may. That
/// need not show in the exit status.
pub fn has_thread_panic(stderr: &Path) -> bool {
    let is_panic = |line: &str| {
        line.starts_with("thread '") && !line.starts_with("thread 'main'") && line.contains(PANIC)
    };
    excerpt::size(stderr) > 0
        && String::from_utf8_lossy(&excerpt::last_window(stderr)).lines().any(is_panic)
}

/// A run of the build with these checks, if there is such a build.
pub fn checked_run(
    checks: Checks,
    submission: &Submission,
    judge: &Judge,
    runner: &mut Runner,
    case: Case,
) -> Option<Report> {
    let (mut checked, mut patient) = (submission.checked(checks)?.clone(), judge.clone());
    checked.backtraces = true;
    patient.limits.time *= PATIENCE;
    Some(patient.case(runner, &checked, case).ok()?.report)
}

/// Where it panics with overflow checks, in the user's files, and on further lines what it says.
pub fn overflow_of(
    submission: &Submission,
    judge: &Judge,
    runner: &mut Runner,
    case: Case,
) -> Option<String> {
    let mut run = |checks| checked_run(checks, submission, judge, runner, case);
    let panic = panic_in(&run(Checks::Overflow)?, submission)?;
    run(Checks::TracedOverflow).and_then(|traced| panic_in(&traced, submission)).or(Some(panic))
}

/// Where this run panicked, and what it said.
pub fn panic_in(report: &Report, submission: &Submission) -> Option<String> {
    let stderr = excerpt::last_window(&report.stderr);
    let stderr = String::from_utf8_lossy(&stderr);
    let (_, panic) = stderr
        .split_once(PANIC)
        .filter(|_| report.exit != Exit::Code(0) || has_thread_panic(&report.stderr))?;
    let (what, frames) = panic.split_once("\nstack backtrace:").unwrap_or((panic, ""));
    let (place, message) = what.split_once('\n').unwrap_or((what, ""));
    // For a panic inside the standard library, as in `sum`, the call says more.
    let is_inside = !place.starts_with(BUNDLE_FILE);
    let call =
        frames.lines().find_map(|line| Some(format!("{}:", &line[line.find(BUNDLE_FILE)?..])));
    let place = call.as_deref().filter(|_| is_inside).unwrap_or(place);
    let message = indented(&excerpt::head(message.as_bytes()));
    Some(format!("{}\n{message}", submission.translate(place)))
}
