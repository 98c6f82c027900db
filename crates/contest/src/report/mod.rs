//! Turns examinations and the files of judged cases into text that fits the terminal.

mod case_layout;
mod full_text;
mod listing;
#[cfg(test)]
mod screens;
mod verdict_report;
mod wrap;

pub use full_text::write_full_text;
pub use verdict_report::{VerdictReport, print_file, why_no_verdict};

use crate::judge::{CaseFiles, Failure, Outcome};
use console::{Term, measure_text_width};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// The space that is available for some text.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub struct View {
    pub rows: usize,
    pub columns: usize,
    /// Whether the text must fit, because the user has another way to see all of it.
    pub must_fit: bool,
}

static TERMINAL_SIZE: OnceLock<View> = OnceLock::new();

/// Overrides [`View::of_terminal`], for a process whose output reaches a terminal through another
/// process.
pub fn set_terminal_size(view: View) {
    _ = TERMINAL_SIZE.set(view);
}

impl View {
    /// The terminal's size, or a typical size if stdout is not a terminal.
    pub fn of_terminal() -> View {
        if let Some(&view) = TERMINAL_SIZE.get() {
            return view;
        }
        let (rows, columns) = Term::stdout().size_checked().unwrap_or((45, 80));
        View { rows: rows.into(), columns: columns.into(), must_fit: false }
    }

    /// How many rows `text` takes once the terminal has wrapped its long lines.
    pub fn height(self, text: &str) -> usize {
        text.lines().map(|line| measure_text_width(line).div_ceil(self.columns.max(1)).max(1)).sum()
    }
}

/// A measured number of bytes, in the binary megabytes that judges use.
pub fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / (1 << 20) as f64)
}

/// A case's files laid out in 36 rows. The text starts with a newline, so that it can be appended
/// to a message.
pub fn files(case_files: &CaseFiles) -> String {
    files_in_rows(case_files, 36)
}

/// As [`files`], in a few rows, for a case that has not failed.
pub fn files_briefly(case_files: &CaseFiles) -> String {
    files_in_rows(case_files, 7)
}

fn files_in_rows(case_files: &CaseFiles, rows: usize) -> String {
    let view = View { rows, ..View::of_terminal() };
    format!("\n{}", case_layout::CaseLayout::of(case_files).show(view).join("\n"))
}

/// Prints a failure's verdict, reason and files, for a command that prints no row for each case.
pub fn print_failure(failure: &Failure) {
    let whole = View::of_terminal();
    let view = View { rows: whole.rows.saturating_sub(9), ..whole };
    say!(
        "{}: {}\n{}",
        failure.verdict,
        failure.reason,
        case_layout::of_failure(failure, view).join("\n")
    );
}

/// One rejected case with its verdict, its reason and its files.
pub fn rejection(outcome: &Outcome, case_files: &CaseFiles) -> String {
    format!("{}: {}{}", outcome.verdict, outcome.reason, files(case_files))
}
