//! What a build with more checks does on a case.

use super::{Case, Referee, Submission, excerpt, indented};
use crate::bundle::Checks;
use crate::process::{Exit, Report, Runner};
use contest_bundler::BUNDLE_FILE;

pub const PANIC: &str = " panicked at ";
/// Checks slow a program down, and how fast it is has been judged already.
const PATIENCE: u32 = 3;

/// A run of the build with these checks, if there is such a build.
pub fn checked_run(
    checks: Checks,
    submission: &Submission,
    referee: &Referee,
    runner: &mut Runner,
    case: Case,
) -> Option<Report> {
    let (mut checked, mut patient) = (submission.checked(checks)?.clone(), referee.clone());
    checked.backtraces = true;
    patient.limits.time *= PATIENCE;
    Some(patient.judge(runner, &checked, case).ok()?.report)
}

/// Where it panics with overflow checks, in the user's files, and on further lines what it says.
pub fn overflow_of(
    submission: &Submission,
    referee: &Referee,
    runner: &mut Runner,
    case: Case,
) -> Option<String> {
    let mut with =
        |checks| panic_in(&checked_run(checks, submission, referee, runner, case)?, submission);
    with(Checks::Overflow).map(|panic| with(Checks::TracedOverflow).unwrap_or(panic))
}

/// Where this run panicked, and what it said.
pub fn panic_in(report: &Report, submission: &Submission) -> Option<String> {
    let stderr = excerpt::last_window(&report.stderr);
    let stderr = String::from_utf8_lossy(&stderr);
    let (_, panic) = stderr.split_once(PANIC).filter(|_| report.exit != Exit::Code(0))?;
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
