//! Turns what was examined into text.

mod case_layout;
mod full_text;
mod listing;
mod verdict_report;
mod wrap;

pub use full_text::write_full_text;
pub use verdict_report::{VerdictReport, print_file, why_no_verdict};

use crate::judge::{CaseFiles, Failure, Outcome};
use console::{Term, measure_text_width};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// The room that a text has.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub struct View {
    pub rows: usize,
    pub columns: usize,
    /// Whether the text must fit, because the user has another way to see all of it.
    pub must_fit: bool,
}

static TERMINAL_SIZE: OnceLock<View> = OnceLock::new();

/// For a process whose lines reach a terminal through another process.
pub fn set_terminal_size(view: View) {
    _ = TERMINAL_SIZE.set(view);
}

impl View {
    /// That of the terminal, or else of a usual pane.
    pub fn of_terminal() -> View {
        if let Some(&view) = TERMINAL_SIZE.get() {
            return view;
        }
        let (rows, columns) = Term::stdout().size_checked().unwrap_or((45, 80));
        View { rows: rows.into(), columns: columns.into(), must_fit: false }
    }

    /// How many rows a text takes.
    pub fn height(self, text: &str) -> usize {
        text.lines().map(|line| measure_text_width(line).div_ceil(self.columns.max(1)).max(1)).sum()
    }
}

/// A measured number of bytes, in the binary megabytes that judges use.
pub fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / (1 << 20) as f64)
}

/// A case's files in the usual number of rows, starting on a new line.
pub fn files(case_files: &CaseFiles) -> String {
    let view = View { rows: 36, ..View::of_terminal() };
    format!("\n{}", case_layout::CaseLayout::of(case_files).show(view).join("\n"))
}

/// Prints a failure that no row has announced.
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
