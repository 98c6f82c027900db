//! The files of a case, laid out to fit: side by side where there is room, and cut as little as can be.

use super::View;
use super::listing::Listing;
use crate::files::shown;
use crate::judge::{Content, Evidence, Panel};
use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;

const GAP: &str = "    ";

type Rows = Vec<String>;

pub struct Exhibit<'a>(Vec<(&'a Panel, Listing)>);

/// How much of each file is shown.
#[derive(Clone, Copy)]
struct Cut {
    most_lines: usize,
    /// Whether a wide line goes on in the next row.
    wraps: bool,
    /// Whether the answer and the output get half of the width each, to stand side by side.
    halves: bool,
}

impl<'a> Exhibit<'a> {
    pub fn of(evidence: &'a Evidence) -> Exhibit<'a> {
        Exhibit(evidence.panels.iter().map(|panel| (panel, Listing::of(panel))).collect())
    }

    /// The fullest layout that fits.
    pub fn show(&self, view: View) -> Rows {
        let wrapped = Cut { most_lines: view.rows, wraps: true, halves: false };
        let cuts = (1..=view.rows).rev().cartesian_product([false, true]);
        let cuts = cuts.map(|(most_lines, halves)| Cut { most_lines, wraps: false, halves });
        let layouts = [wrapped].into_iter().chain(cuts).map(|cut| self.layout(view, cut));
        layouts.find_or_last(|rows| view.height(&rows.join("\n")) <= view.rows).unwrap_or_default()
    }

    fn layout(&self, view: View, cut: Cut) -> Rows {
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
            let columns = if cut.halves && is_of_pair { half } else { view.columns };
            let mut block = listing.block(cut.most_lines, columns, cut.wraps);
            if !block.is_whole && !view.must_fit {
                paths.push(format!("{}: whole in {}", panel.content.name(), shown(&panel.path)));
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
        blocks.into_iter().coalesce(join).flatten().chain(paths).collect()
    }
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
