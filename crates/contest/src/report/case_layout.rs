//! The files of a case, laid out to fit: side by side where there is room, and cut as little as can be.

use super::View;
use super::listing::{Block, Listing};
use crate::files::shown;
use crate::judge::{CaseFiles, Content, FailingTest, Failure, Judgement, Panel};
use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;

const GAP: &str = "    ";
/// A case gets at least this many rows.
const MIN_CASE_ROWS: usize = 7;

type Rows = Vec<String>;

pub struct CaseLayout<'a>(Vec<(&'a Panel, Listing)>);

/// How much of each file is shown.
#[derive(Clone, Copy)]
struct LayoutOptions {
    max_lines: usize,
    /// Whether a wide line goes on in the next row.
    wraps: bool,
    /// Whether the answer and the output get half of the width each, to stand side by side.
    halves: bool,
}

impl<'a> CaseLayout<'a> {
    pub fn of(case_files: &'a CaseFiles) -> CaseLayout<'a> {
        CaseLayout(case_files.panels.iter().map(|panel| (panel, Listing::of(panel))).collect())
    }

    /// Only the parts that belong to the failure.
    fn of_parts(case_files: &'a CaseFiles) -> CaseLayout<'a> {
        let parts =
            case_files.panels.iter().filter_map(|panel| Some((panel, panel.part.as_ref()?)));
        let parts = parts.filter(|(_, part)| !part.bytes.is_empty());
        CaseLayout(parts.map(|(panel, part)| (panel, Listing::of_part(panel, part))).collect())
    }

    /// The fullest layout that fits.
    pub fn show(&self, view: View) -> Rows {
        self.fullest_layout(view).rows
    }

    fn fullest_layout(&self, view: View) -> Block {
        let wrapped = LayoutOptions { max_lines: view.rows, wraps: true, halves: false };
        let cuts = (1..=view.rows).rev().cartesian_product([false, true]);
        let cuts =
            cuts.map(|(max_lines, halves)| LayoutOptions { max_lines, wraps: false, halves });
        let layouts = [wrapped].into_iter().chain(cuts).map(|options| self.layout(view, options));
        let fitting = layouts.find_or_last(|it| view.height(&it.rows.join("\n")) <= view.rows);
        fitting.expect("there is a layout")
    }

    fn layout(&self, view: View, options: LayoutOptions) -> Block {
        let mut is_whole = true;
        let (mut blocks, mut paths) = (Vec::<Rows>::new(), Vec::new());
        let join = |left: Rows, right: Rows| match width(&left) + GAP.len() + width(&right)
            <= view.columns
        {
            true => Ok(beside(&left, &right)),
            false => Err((left, right)),
        };
        let is_compared = self.0.iter().any(|(panel, _)| panel.content == Content::Expected);
        for (panel, listing) in &self.0 {
            let is_of_pair =
                is_compared && matches!(panel.content, Content::Expected | Content::Output);
            let half = view.columns.saturating_sub(GAP.len()) / 2;
            let columns = if options.halves && is_of_pair { half } else { view.columns };
            let mut block = listing.block(options.max_lines, columns, options.wraps);
            is_whole &= block.is_whole;
            if !block.is_whole && !view.must_fit {
                paths.push(format!(
                    "{}: full text in {}",
                    panel.content.name(),
                    shown(&panel.path)
                ));
            }
            block.rows.insert(0, heading(panel.content));
            // The output stands beside its answer sooner than that stands beside the input.
            match blocks.pop_if(|_| is_of_pair && panel.content == Content::Output) {
                Some(answer) => match join(answer, block.rows) {
                    Ok(both) => blocks.push(both),
                    Err((answer, output)) => blocks.extend([answer, output]),
                },
                None => blocks.push(block.rows),
            }
        }
        Block { rows: blocks.into_iter().coalesce(join).flatten().chain(paths).collect(), is_whole }
    }
}

/// The files of the cases that only the user can judge, and then those of the failing case. They
/// share the rows, and each gets what those before it have left.
pub fn of_cases(judgement: &Judgement, view: View) -> Vec<String> {
    let unchecked = judgement.results.iter().filter(|it| it.needs_manual_check).collect_vec();
    let share = if judgement.failure.is_some() { view.rows / 2 } else { view.rows };
    let most = if view.must_fit { (share / MIN_CASE_ROWS).max(1) } else { unchecked.len() };
    let unchecked = &unchecked[unchecked.len().saturating_sub(most)..];
    let title = |name: &str| match judgement.results.len() {
        1 => String::new(),
        _ if unchecked.is_empty() => String::new(),
        _ => format!("== {name}"),
    };
    let mut texts = Vec::new();
    let used = |texts: &[String]| texts.iter().map(|text| view.height(text)).sum::<usize>();
    for (at, result) in unchecked.iter().enumerate() {
        let rows =
            (share.saturating_sub(used(&texts)) / (unchecked.len() - at)).max(MIN_CASE_ROWS) - 1;
        let shown =
            result.files.iter().flat_map(|it| CaseLayout::of(it).show(View { rows, ..view }));
        texts.push([title(&result.name)].into_iter().chain(shown).join("\n"));
    }
    if let Some(failure) = &judgement.failure {
        let rows = view.rows.saturating_sub(used(&texts)).max(view.rows / 2).saturating_sub(1);
        texts.push(
            [title(&failure.case)]
                .into_iter()
                .chain(of_failure(failure, View { rows, ..view }))
                .join("\n"),
        );
    }
    texts
}

/// A failing case whole if that fits, and otherwise the stretch of it that has failed, if that is known.
pub fn of_failure(failure: &Failure, view: View) -> Rows {
    let Some(FailingTest { input, wrong_line }) = &failure.failing_test else {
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

fn heading(content: Content) -> String {
    match content {
        Content::Dialogue => "dialogue (< judge, > solution):".into(),
        _ => format!("{}:", content.name()),
    }
}

fn width(rows: &Rows) -> usize {
    rows.iter().map(|row| measure_text_width(row)).max().unwrap_or(0)
}

fn beside(left: &Rows, right: &Rows) -> Rows {
    let rows = left.iter().map(|row| &**row).zip_longest(right.iter().map(|row| &**row));
    let width = width(left);
    let row =
        |(first, second)| format!("{}{GAP}{second}", pad_str(first, width, Alignment::Left, None));
    rows.map(|pair| row(pair.or_default()).trim_end().into()).collect()
}
