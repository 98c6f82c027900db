//! Turns what was built and judged into text.

mod exhibit;
mod sheet;

pub use sheet::Sheet;

use crate::build::Bundle;
use crate::files::shown;
use crate::judge::Outcome;
use crate::workspace::Problem;
use console::{Term, measure_text_width};
use serde::{Deserialize, Serialize};
use std::{path::Path, sync::OnceLock};

/// The screen of `watch`, for a process that prints through it and so has no terminal of its own.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct WatchScreen {
    pub rows: usize,
    pub columns: usize,
}

pub static WATCH_SCREEN: OnceLock<WatchScreen> = OnceLock::new();

/// The rows and columns of the terminal, or else of a usual pane.
pub fn screen() -> (usize, usize) {
    let of_watch = WATCH_SCREEN.get().map(|screen| (screen.rows, screen.columns));
    let own = || Term::stdout().size_checked().map(|(rows, columns)| (rows.into(), columns.into()));
    let (rows, columns) = of_watch.or_else(own).unwrap_or((45, 80));
    (rows, columns.max(40))
}

/// How many rows of the screen a text takes.
fn height(text: &str) -> usize {
    let columns = screen().1;
    text.lines().map(|line| measure_text_width(line).div_ceil(columns).max(1)).sum()
}

/// A measured number of bytes, in the binary megabytes that judges use.
pub fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / (1 << 20) as f64)
}

/// One rejected case with its verdict, its reason and its files.
pub fn rejection(problem: &Problem, case: &str, outcome: &Outcome) -> String {
    format!("{}: {}{}", outcome.verdict, outcome.reason, outcome.evidence(problem, case).text())
}

/// Prints what the bundler has to say about a bundle.
pub fn remarks(bundle: &Bundle) {
    bundle.warnings.iter().for_each(|line| warning!("{line}"));
    bundle.notes.iter().for_each(|line| note!("{line}"));
}

/// Prints warnings, or else why they could not be looked for.
pub fn warnings(found: anyhow::Result<Vec<String>>) {
    match found {
        Ok(lines) => lines.iter().for_each(|line| warning!("{line}")),
        Err(error) => note!("{error:#}"),
    }
}

/// Says where a bundle has been written, and which judge it is for.
pub fn file(problem: &Problem, bundle: &Bundle, path: &Path) {
    let (site, size) = (&bundle.site, bundle.source.size() as f64 / 1024.0);
    let room = match site.source_limit() {
        Some(limit) => {
            format!("of the {} KiB that {site} takes", (limit as f64 / 102.4).round() / 10.0)
        }
        None => format!("for {site}, whose limit is unknown"),
    };
    say!("{}: {size:.1} KiB {room}, edition {}", shown(path), bundle.edition.as_str());
    bundle.features.iter().for_each(|feature| say!("  {feature}"));
    if let Some(doubt) = problem.doubt_about_judge().filter(|_| site.name == problem.site.name) {
        note!("{doubt}");
    }
    if let Some(url) = problem.settings.url.as_ref().filter(|url| !url.is_empty()) {
        say!("  {}", url.escape_debug());
    }
}
