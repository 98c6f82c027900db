//! What a build with more checks does on a case.

use super::{Case, Judge};
use crate::build::{Checks, Solution};
use crate::excerpt::{self, indented};
use crate::process::{Exit, Report, Runner};
use contest_bundler::BUNDLE_FILE;
use std::path::Path;

pub const PANIC_MARKER: &str = " panicked at ";
/// A build with checks gets this many times the time limit. Checks slow it down, and its speed has
/// been judged already.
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

impl Judge {
    /// A run of the solution as it is built with these checks, if there is such a build.
    pub(super) fn checked_run(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        checks: Checks,
        case: Case,
    ) -> Option<Report> {
        let (mut checked, mut patient) = (solution.checked(checks)?.clone(), self.clone());
        checked.backtraces = true;
        patient.limits.time *= CHECKED_TIME_FACTOR;
        Some(patient.case(runner, &checked, case).ok()?.report)
    }

    /// Where in the user's files the solution panics with overflow checks, if it does. The lines
    /// after the first have the panic's message.
    pub fn overflow(&self, runner: &mut Runner, solution: &Solution, case: Case) -> Option<String> {
        let mut panic =
            |checks| panic_in(&self.checked_run(runner, solution, checks, case)?, solution);
        let plain = panic(Checks::Overflow)?;
        panic(Checks::TracedOverflow).or(Some(plain))
    }
}

/// Where this run panicked, and what it said.
pub fn panic_in(report: &Report, solution: &Solution) -> Option<String> {
    let stderr = excerpt::last_window(&report.stderr);
    let stderr = String::from_utf8_lossy(&stderr);
    let (_, panic) = stderr
        .split_once(PANIC_MARKER)
        .filter(|_| report.exit != Exit::Code(0) || has_thread_panic(&report.stderr))?;
    let (what, frames) = panic.split_once("\nstack backtrace:").unwrap_or((panic, ""));
    let (place, message) = what.split_once('\n').unwrap_or((what, ""));
    // For a panic inside the standard library, as in `sum`, the user's call is the more useful
    // place.
    let is_inside = !place.starts_with(BUNDLE_FILE);
    let call =
        frames.lines().find_map(|line| Some(format!("{}:", &line[line.find(BUNDLE_FILE)?..])));
    let place = call.as_deref().filter(|_| is_inside).unwrap_or(place);
    let message = indented(&excerpt::head(message.as_bytes()));
    Some(format!("{}\n{message}", solution.translate(place)))
}
