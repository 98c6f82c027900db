//! Lays out the files of a case to fit a view: side by side where there is room, and cut as little
//! as possible.
//!
//! A `Panel` is one saved file of a case, such as its input. A `Listing` is the text read from a
//! panel, ready to be shown at any size.

use super::View;
use super::listing::{Block, Listing};
use crate::files::shown;
use crate::judge::{CaseFiles, Content, FailingTest, Failure, Judgement, Panel};
use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;

const GAP: &str = "    ";
/// A case gets at least this many rows.
const MIN_CASE_ROWS: usize = 7;
/// Nobody checks a file by eye that needs more rows than this.
const LARGE_FILE_ROWS: usize = 50;
/// Unless its case has failed, such a file gets only this many lines.
const BRIEF_LINES: usize = 5;

type Rows = Vec<String>;

pub struct CaseLayout<'a> {
    files: Vec<(&'a Panel, Listing)>,
    /// Whether nothing has checked the case. Its output and its answer then always stand side by side.
    is_unchecked: bool,
}

/// One way to lay out the files. Several are tried until one fits.
#[derive(Clone, Copy)]
struct LayoutOptions {
    /// The most lines to show of each file.
    max_lines: usize,
    /// Whether a long line continues on the next row, instead of being cut.
    wraps: bool,
    /// Whether the answer and the output get half of the width each, to stand side by side.
    halves: bool,
}

impl<'a> CaseLayout<'a> {
    pub fn of(case_files: &'a CaseFiles) -> CaseLayout<'a> {
        let files = case_files.panels.iter().map(|panel| (panel, Listing::of(panel))).collect();
        CaseLayout { files, is_unchecked: false }
    }

    /// A layout of only the part of each file that belongs to the failing test.
    fn of_parts(case_files: &'a CaseFiles) -> CaseLayout<'a> {
        let parts =
            case_files.panels.iter().filter_map(|panel| Some((panel, panel.part.as_ref()?)));
        let parts = parts.filter(|(_, part)| !part.shown_bytes.is_empty());
        let files = parts.map(|(panel, part)| (panel, Listing::of_part(panel, part))).collect();
        CaseLayout { files, is_unchecked: false }
    }

    /// The rows of the fullest layout that fits.
    pub fn show(&self, view: View) -> Rows {
        self.fullest_layout(view).rows
    }

    /// The rows for a case that nothing has checked. The lines in which its output differs from its
    /// answer are marked.
    pub fn show_unchecked(mut self, view: View) -> Rows {
        self.is_unchecked = true;
        if let [_, (expected, answer), (_, output), ..] = &mut self.files[..]
            && expected.content == Content::Expected
            && expected.mark.is_some()
        {
            answer.highlight_differences(output);
            output.highlight_differences(answer);
        }
        self.show(view)
    }

    /// Tries layouts from the fullest to the shortest, and returns the first that fits. If none
    /// does, returns the last.
    fn fullest_layout(&self, view: View) -> Block {
        let wrapped =
            LayoutOptions { max_lines: view.rows, wraps: true, halves: self.is_unchecked };
        let sizes = (1..=view.rows).rev().cartesian_product([self.is_unchecked, true]).dedup();
        let truncated =
            sizes.map(|(max_lines, halves)| LayoutOptions { max_lines, wraps: false, halves });
        let layouts =
            [wrapped].into_iter().chain(truncated).map(|options| self.layout(view, options));
        let fitting =
            layouts.find_or_last(|block| view.height(&block.rows.join("\n")) <= view.rows);
        fitting.expect("there is a layout")
    }

    /// Shows each file under its heading, and puts neighbours side by side where they fit.
    fn layout(&self, view: View, options: LayoutOptions) -> Block {
        let mut is_whole = true;
        let mut blocks = Vec::<Rows>::new();
        let mut paths = Vec::new();
        // Joins two blocks side by side, or gives both back if they do not fit, as `coalesce` expects.
        let join = |left: Rows, right: Rows| {
            let fits = width(&left) + GAP.len() + width(&right) <= view.columns;
            if fits { Ok(beside(&left, &right)) } else { Err((left, right)) }
        };
        let has_answer = self.files.iter().any(|(panel, _)| panel.content == Content::Expected);
        for (panel, listing) in &self.files {
            let is_compared =
                has_answer && matches!(panel.content, Content::Expected | Content::Output);
            let half = view.columns.saturating_sub(GAP.len()) / 2;
            let columns = if options.halves && is_compared { half } else { view.columns };
            let mut block = if self.is_unchecked && listing.is_over(LARGE_FILE_ROWS, view.columns) {
                listing.block(options.max_lines.min(BRIEF_LINES), columns, false)
            } else {
                listing.block(options.max_lines, columns, options.wraps)
            };
            is_whole &= block.is_whole;
            if !block.is_whole && !view.must_fit {
                paths.push(format!(
                    "{}: full text in {}",
                    panel.content.name(),
                    shown(&panel.path)
                ));
            }
            let line_count = listing.line_count().filter(|_| self.is_unchecked && is_compared);
            block.rows.insert(0, heading(panel.content, line_count));
            // Join the output to its answer first, before the answer can be joined to the input.
            if is_compared
                && panel.content == Content::Output
                && let Some(answer) = blocks.pop()
            {
                match join(answer, block.rows) {
                    Ok(both) => blocks.push(both),
                    Err((answer, output)) => blocks.extend([answer, output]),
                }
            } else {
                blocks.push(block.rows);
            }
        }
        Block { rows: blocks.into_iter().coalesce(join).flatten().chain(paths).collect(), is_whole }
    }
}

/// Lays out the cases that need a manual check, and then the failing case, as one text each. They
/// share the view's rows: a case may use the rows that earlier ones left free.
pub fn of_cases(judgement: &Judgement, view: View) -> Vec<String> {
    let unchecked =
        judgement.results.iter().filter(|result| result.needs_manual_check).collect_vec();
    let unchecked_rows = if judgement.failure.is_some() { view.rows / 2 } else { view.rows };
    let max_cases =
        if view.must_fit { (unchecked_rows / MIN_CASE_ROWS).max(1) } else { unchecked.len() };
    let unchecked = &unchecked[unchecked.len().saturating_sub(max_cases)..];
    let needs_titles = judgement.results.len() != 1 && !unchecked.is_empty();
    let title = |name: &str| if needs_titles { format!("== {name}") } else { String::new() };
    let used = |texts: &[String]| texts.iter().map(|text| view.height(text)).sum::<usize>();

    let mut texts = Vec::new();
    for (index, result) in unchecked.iter().enumerate() {
        let share = unchecked_rows.saturating_sub(used(&texts)) / (unchecked.len() - index);
        // The title takes one row.
        let rows = share.max(MIN_CASE_ROWS) - 1;
        let body = result
            .files
            .iter()
            .flat_map(|files| CaseLayout::of(files).show_unchecked(View { rows, ..view }));
        texts.push([title(&result.name)].into_iter().chain(body).join("\n"));
    }
    if let Some(failure) = &judgement.failure {
        let rows = view.rows.saturating_sub(used(&texts)).max(view.rows / 2).saturating_sub(1);
        let body = of_failure(failure, View { rows, ..view });
        texts.push([title(&failure.case)].into_iter().chain(body).join("\n"));
    }
    texts
}

/// Lays out a failing case. If its files do not fit whole and the failing test within them is
/// known, only that test is shown.
pub fn of_failure(failure: &Failure, view: View) -> Rows {
    let Some(FailingTest { input, wrong_line, .. }) = &failure.failing_test else {
        return CaseLayout::of(&failure.case_files).show(view);
    };
    let what =
        wrong_line.map_or("It failed".into(), |line| format!("Line {} was printed", line + 1));
    let claim = match input.len() {
        1 => format!("{what} after reading input line {}.", input.end),
        _ => format!("{what} after reading input lines {} to {}.", input.start + 1, input.end),
    };
    let view = View { rows: view.rows.saturating_sub(view.height(&claim)), ..view };
    let mut block = CaseLayout::of(&failure.case_files).fullest_layout(view);
    if !block.is_whole {
        block = CaseLayout::of_parts(&failure.case_files).fullest_layout(view);
    }
    [claim].into_iter().chain(block.rows).collect()
}

fn heading(content: Content, line_count: Option<usize>) -> String {
    match (content, line_count) {
        (Content::Dialogue, _) => "dialogue (< judge, > solution):".into(),
        (_, Some(count @ 2..)) => format!("{} ({count} lines):", content.name()),
        _ => format!("{}:", content.name()),
    }
}

fn width(rows: &Rows) -> usize {
    rows.iter().map(|row| measure_text_width(row)).max().unwrap_or(0)
}

/// Puts two blocks of rows side by side.
fn beside(left: &Rows, right: &Rows) -> Rows {
    let rows = left.iter().map(|row| &**row).zip_longest(right.iter().map(|row| &**row));
    let width = width(left);
    let row =
        |(first, second)| format!("{}{GAP}{second}", pad_str(first, width, Alignment::Left, None));
    rows.map(|pair| row(pair.or_default()).trim_end().into()).collect()
}
