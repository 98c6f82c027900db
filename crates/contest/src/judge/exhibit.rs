//! The files of a failing case: each whole if it is as small as a sample, and otherwise its start,
//! its end and a path.

use super::excerpt::{
    LINES, WIDTH, WINDOW, indented, last_window, line, lines, printable, size, window,
};
use crate::files::shown;
use crate::workspace::Problem;
use console::{measure_text_width, style};
use contest_text::Spot;
use itertools::{Itertools, chain};
use std::path::{Path, PathBuf};
use std::{fs, io};

const SAMPLE_LINES: usize = 100;
const SAMPLE_BYTES: u64 = WINDOW / 2;
/// The lines on each side of a difference, and then also at each end of its file.
const CONTEXT: usize = 3;

pub struct Exhibit {
    fixtures: PathBuf,
    /// Where the files go that would not outlast the run.
    folder: PathBuf,
}

impl Exhibit {
    pub fn of(problem: &Problem, case: &str) -> Exhibit {
        let failures = problem.workspace.target.join("contest/failures");
        Exhibit {
            fixtures: problem.fixture_folder(),
            folder: failures.join(problem.name()).join(case),
        }
    }

    /// Deletes what earlier runs kept.
    pub fn clear(&self) {
        _ = fs::remove_dir_all(&self.folder);
    }

    /// A file under a heading, on a new line, with the token marked that differs.
    pub fn file(&self, heading: &str, path: &Path, spot: Option<&Spot>) -> String {
        let start = window(path, 0);
        if size(path) <= SAMPLE_BYTES && lines(&start).nth(SAMPLE_LINES).is_none() {
            let text = match spot {
                Some(spot) => around(path, spot, SAMPLE_LINES, printable).0,
                None if start.trim_ascii().is_empty() => indented("(nothing)"),
                None => indented(&lines(&start).map(printable).join("\n")),
            };
            return format!("\n{heading}:\n{text}");
        }
        let end = last_window(path);
        let first = |count| lines(&start).take(count).map(line);
        let last = |count| lines(&end).tail(count).map(|text| end_of_line(text, WIDTH));
        let text = match spot {
            Some(spot) => {
                let (middle, lines_after) = around(path, spot, CONTEXT, line);
                let beside = |count: usize| count.saturating_sub(CONTEXT).min(CONTEXT);
                let row = |text| format!("{:6} | {text}", "");
                let gap = |count| (count > 2 * CONTEXT).then(|| format!("{:>6} |", "…"));
                let (before, after) = (spot.line as usize, lines_after);
                chain!(
                    first(beside(before)).map(row),
                    gap(before),
                    [middle],
                    gap(after),
                    last(beside(after)).map(row)
                )
                .join("\n")
            }
            // Of a few long lines, each is shown by its start and the last by its end too.
            None if lines(&start).nth(2 * LINES).is_none() => {
                indented(&chain!(first(LINES), ["…".into()], last(1)).join("\n"))
            }
            None => indented(&chain!(first(LINES), ["…".into()], last(LINES)).join("\n")),
        };
        match self.lasting(heading, path) {
            Ok(whole) => format!("\n{heading}, whole in {}:\n{text}", shown(&whole)),
            Err(error) => format!("\n{heading}, which cannot be saved whole ({error}):\n{text}"),
        }
    }

    fn lasting(&self, heading: &str, path: &Path) -> io::Result<PathBuf> {
        if path.starts_with(&self.fixtures) {
            return Ok(path.into());
        }
        let name = heading.split(' ').next().unwrap_or_default();
        let copy = self.folder.join(name).with_extension("txt");
        fs::create_dir_all(&self.folder)?;
        fs::copy(path, &copy).map(|_| copy)
    }
}

fn end_of_line(bytes: &[u8], width: usize) -> String {
    match bytes.len().checked_sub(width) {
        Some(cut @ 1..) => format!("…{}", printable(&bytes[cut..])),
        _ => printable(bytes),
    }
}

/// The lines around a token, numbered and with the token marked, and how many lines follow it.
fn around(path: &Path, spot: &Spot, context: usize, show: fn(&[u8]) -> String) -> (String, usize) {
    let from = spot.offset.saturating_sub(WINDOW / 2);
    let bytes = window(path, from);
    let (before, after) = bytes.split_at(bytes.len().min((spot.offset - from) as usize));
    let (mut above, mut below) = (before.rsplit(|&byte| byte == b'\n'), lines(after));
    let (left, right) = (above.next().unwrap_or_default(), below.next().unwrap_or_default());
    // The window may start in the middle of a line.
    let above = above.collect_vec();
    let above = above[..above.len().saturating_sub(usize::from(from > 0))].iter().take(context);

    let left = match context {
        CONTEXT => end_of_line(left, WIDTH / 3),
        _ => printable(left),
    };
    let indent = " ".repeat(measure_text_width(&left.replace('\t', " ")));
    let marks = "^".repeat(measure_text_width(&line(&spot.token)).max(1));
    let numbered = |distance: i64, text| format!("{:>6} | {text}", spot.line as i64 + 1 + distance);
    let rows = chain!(
        above.enumerate().rev().map(|(at, text)| numbered(-1 - at as i64, show(text))),
        [numbered(0, left + &show(right))],
        [format!("{:6} | {indent}{}", "", style(marks).red())],
        below.take(context).zip(1..).map(|(text, distance)| numbered(distance, show(text))),
    );
    let goes_on = size(path) > from + WINDOW;
    let lines_after = lines(after).skip(1).count().max(if goes_on { CONTEXT + 1 } else { 0 });
    (rows.map(|row| row.replace('\t', " ")).join("\n"), lines_after)
}
