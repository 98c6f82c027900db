//! One run of the judge as it is printed: a row for each case, and then the first failure, laid out
//! so that all of it fits the screen.

use super::{WATCH_SCREEN, height, mebibytes, screen};
use crate::build::Solution;
use crate::judge::{CaseResult, Event, Failure};
use crate::workspace::{Check, Fixture, Problem};
use itertools::Itertools;

const MOST_LINTS: usize = 5;
/// The rows that are kept free for what a debug build prints, if the solution has such code.
const DEBUG_ROWS: usize = 12;
/// The rows that are kept free for a panic, a hint, the verdict and the prompt.
const LAST_ROWS: usize = 8;

pub struct Sheet<'a> {
    problem: &'a Problem<'a>,
    cases: &'a [Fixture],
    /// The length of the longest name of a case.
    width: usize,
    rows_used: usize,
    has_rejection: bool,
}

impl<'a> Sheet<'a> {
    /// Prints the heading.
    pub fn new(problem: &'a Problem, cases: &'a [Fixture]) -> Sheet<'a> {
        let (name, settings) = (problem.name(), &problem.settings);
        let source = match &settings.package {
            Some(package) if package.lacks_time_limit => {
                " (the time limit is assumed, since the package gives none)"
            }
            None if !problem.has_settings => " (defaults: no [package.metadata.problem])",
            _ => "",
        };
        say!("{name}: {} ms, {} MB{source}", settings.time_limit_ms, settings.memory_limit_mb);
        let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        Sheet { problem, cases, width, rows_used: 1, has_rejection: false }
    }

    /// Prints the warnings of the bundler and of the compiler.
    pub fn built(&mut self, solution: &Solution) {
        let Some(bundle) = &solution.bundle else { return };
        super::remarks(bundle);
        let more = bundle.lints.len().checked_sub(MOST_LINTS + 1);
        let more = more.map(|more| format!("the compiler has {} more", more + 1));
        for lint in bundle.lints.iter().take(MOST_LINTS).chain(&more) {
            warning!("{lint}");
            self.rows_used += height(&format!("warning: {lint}"));
        }
    }

    pub fn event(&mut self, solution: &Solution, event: Event) {
        let translate = &|row: &str| solution.translate(row);
        let text = match event {
            Event::Case(result) => {
                let rows = (screen().0.saturating_sub(6) / self.cases.len()).max(10) - 1;
                let output = result.output.as_ref().map(|output| output.show(rows, translate));
                self.row(result) + &output.unwrap_or_default()
            }
            Event::AllCases(results, failure) => {
                let counts =
                    results.iter().map(|result| result.verdict).sorted().dedup_with_count();
                let tally = counts.map(|(count, verdict)| format!("{count} {verdict}")).join(", ");
                let evidence = failure.map(|failure| {
                    let room = self.free_rows().saturating_sub(2).max(screen().0 / 2);
                    let reserved =
                        if failure.has_debug_code { DEBUG_ROWS.min(room / 2) } else { 0 };
                    format!("\n{}", failure.evidence.show(room - reserved, translate))
                });
                format!("  {tally}{}", evidence.unwrap_or_default())
            }
        };
        self.rows_used += height(&text);
        say!("{text}");
    }

    /// Only the first rejection gets the whole of its reason.
    fn row(&mut self, result: &CaseResult) -> String {
        let (name, verdict) = (&result.case.name, result.verdict);
        let (time, memory) =
            (format!("{:.0} ms", result.cpu.as_secs_f64() * 1e3), mebibytes(result.memory));
        let reason = result.reason.lines().take(if self.has_rejection { 3 } else { usize::MAX });
        let reason = reason.map(|line| format!("\n    {line}")).join("");
        self.has_rejection |= verdict.is_rejection();
        format!("  {name:0$} {time:>8} {memory:>9}  {verdict}{reason}", self.width)
    }

    fn free_rows(&self) -> usize {
        screen().0.saturating_sub(self.rows_used + LAST_ROWS)
    }

    /// Prints what a debug build did on the failing case, and at most one hint. `is_own` is whether
    /// the solution is the problem's own.
    pub fn explain(&self, solution: &Solution, failure: &Failure, is_own: bool) {
        let rows = self.free_rows().max(DEBUG_ROWS.min(screen().0 / 4));
        let printed = failure.debug_output.show(rows, &|row| solution.translate(row));
        printed.lines().skip(1).for_each(|row| say!("{row}"));
        let (name, has_keys) = (self.problem.name(), WATCH_SCREEN.get().is_some());
        let remedy =
            |check| if has_keys { "press c".into() } else { format!("set `check = {check}`") };
        match (&failure.debug_panic, &failure.passes_under) {
            (Some(panic), _) => {
                say!("with overflow checks and debug assertions, it panics at {panic}")
            }
            (None, Some(check @ Check::None)) if is_own => {
                let anyway = if has_keys {
                    "s to submit it".into()
                } else {
                    format!("use `just submit {name} --anyway`")
                };
                say!("Many right answers? Then {}, or {anyway}.", remedy(check))
            }
            (None, None | Some(Check::None)) => {}
            (None, Some(check)) => {
                let what = match check {
                    Check::Tolerance(_) => "late decimals",
                    Check::TokensAnyCase => "letter case",
                    _ => "spacing",
                };
                say!("It differs only in {what}. If the judge allows that, {}.", remedy(check))
            }
        }
    }
}
