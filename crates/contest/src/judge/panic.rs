//! Runs a solution that is built with extra checks, and finds panics in its stderr.

use super::{Case, Judge};
use crate::build::{Checks, Solution};
use crate::excerpt::{self, indented};
use crate::process::{Exit, Report, Runner};
use contest_bundler::BUNDLE_FILE;
use std::path::Path;

/// The text that precedes the location in Rust's panic message.
pub const PANIC_MARKER: &str = " panicked at ";
/// A build with checks gets this many times the time limit. Checks slow it down, and the solution's
/// speed has been judged already.
pub const CHECKED_TIME_FACTOR: u32 = 3;

pub const THREAD_PANIC: &str = "one of its threads panicked";

/// Whether a thread other than the main one panicked. Many solutions run in such a thread to get a
/// big stack, and its panic need not show in the exit status.
pub fn has_thread_panic(stderr: &Path) -> bool {
    let is_panic = |line: &str| {
        line.starts_with("thread '")
            && !line.starts_with("thread 'main'")
            && line.contains(PANIC_MARKER)
    };
    excerpt::size(stderr) > 0
        && String::from_utf8_lossy(&excerpt::last_window(stderr)).lines().any(is_panic)
}

/// A run's stderr up to the message of its panic, which leaves only what the program itself wrote.
pub fn without_panic(stderr: &[u8]) -> &[u8] {
    let window_start = stderr.len().saturating_sub(excerpt::WINDOW as usize);
    let panic = stderr[window_start..].windows(9).position(|bytes| bytes == b"\nthread '");
    &stderr[..panic.map_or(stderr.len(), |at| window_start + at)]
}

impl Judge {
    /// Runs a case on the solution as built with these checks. `None` if there is no such build, or
    /// if the case cannot be judged.
    pub(super) fn checked_run(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        checks: Checks,
        case: Case,
    ) -> Option<Report> {
        let mut checked = solution.checked(checks)?.clone();
        checked.backtraces = true;
        let mut judge = self.clone();
        judge.limits.time *= CHECKED_TIME_FACTOR;
        Some(judge.case(runner, &checked, case).ok()?.report)
    }

    /// Where in the user's files the solution panics with overflow checks, if it does. The lines
    /// after the first have the panic's message.
    pub fn overflow(&self, runner: &mut Runner, solution: &Solution, case: Case) -> Option<String> {
        let mut panic =
            |checks| panic_in(&self.checked_run(runner, solution, checks, case)?, solution);
        let plain = panic(Checks::Overflow)?;
        // The build with line numbers is much larger, so it is made only once there is a panic.
        panic(Checks::TracedOverflow).or(Some(plain))
    }
}

/// The location of this run's panic in the user's files, and then its message, indented. `None` if
/// the run did not panic.
pub fn panic_in(report: &Report, solution: &Solution) -> Option<String> {
    let stderr = excerpt::last_window(&report.stderr);
    let stderr = String::from_utf8_lossy(&stderr);
    let (_, panic) = stderr.split_once(PANIC_MARKER)?;
    // A successful exit means that the program caught the panic, unless it was in another thread.
    if report.exit == Exit::Code(0) && !has_thread_panic(&report.stderr) {
        return None;
    }
    let (what, frames) = panic.split_once("\nstack backtrace:").unwrap_or((panic, ""));
    let (place, message) = what.split_once('\n').unwrap_or((what, ""));
    // For a panic inside the standard library, as in `sum`, the user's call is the more useful
    // place.
    let user_call =
        frames.lines().find_map(|line| Some(format!("{}:", &line[line.find(BUNDLE_FILE)?..])));
    let place = match &user_call {
        Some(call) if !place.starts_with(BUNDLE_FILE) => call,
        _ => place,
    };
    let message = indented(&excerpt::head(message.as_bytes()));
    Some(format!("{}\n{message}", solution.translate(place)))
}
