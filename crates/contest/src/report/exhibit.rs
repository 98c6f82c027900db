//! The files of a case, laid out to fit the screen: side by side where there is room, each whole
//! if it is small, and otherwise by its ends or around its first difference, with a path.

use super::{height, screen};
use crate::excerpt::{WINDOW, last_window, lines, printable, size, window};
use crate::files::shown;
use crate::judge::{Evidence, Panel};
use console::{Alignment, measure_text_width, pad_str, style, truncate_str};
use contest_text::Spot;
use itertools::{Itertools, chain};

const SAMPLE_BYTES: u64 = WINDOW / 2;
/// The most rows of a file that is not shown whole.
const EXCERPT: usize = 15;
const GAP: &str = "    ";

impl Evidence {
    /// As much as fits in this many rows, starting on a new line. `translate` is applied to each row.
    pub fn show(&self, rows: usize, translate: &dyn Fn(&str) -> String) -> String {
        let layouts = (1..=rows.max(1)).rev().map(|each| self.layout(each, translate));
        layouts.find_or_last(|text| height(text) <= rows + 1).unwrap_or_default()
    }

    /// The same in the usual number of rows.
    pub fn text(&self) -> String {
        self.show(36, &|row| row.into())
    }

    /// The panels, with at most this many rows of each file.
    fn layout(&self, rows: usize, translate: &dyn Fn(&str) -> String) -> String {
        let (columns, mut paths) = (screen().1, String::new());
        let mut block = |panel: &Panel| {
            let body = panel.whole(rows, columns).unwrap_or_else(|| {
                paths += &format!("\n{}: whole in {}", panel.heading, shown(&panel.path));
                // The answer and the output get half of the width each, to stand side by side.
                let width = if panel.spot.is_some() { (columns - GAP.len()) / 2 } else { columns };
                panel.excerpt(rows.min(EXCERPT), width, translate)
            });
            chain([format!("{}:", panel.heading)], body.iter().map(|row| translate(row)))
                .collect_vec()
        };
        let blocks = self.panels.iter().map(|panel| (panel.heading, block(panel))).collect_vec();
        let join =
            |left: Block, right: Block| match width(&left) + GAP.len() + width(&right) <= columns {
                true => Ok(beside(&left, &right)),
                false => Err((left, right)),
            };
        let pairs =
            blocks.into_iter().coalesce(|(first, left), (second, right)| match (first, second) {
                ("expected", "output") => join(left, right)
                    .map(|both| ("", both))
                    .map_err(|(left, right)| ((first, left), (second, right))),
                _ => Err(((first, left), (second, right))),
            });
        let bands = pairs.map(|(_, block)| block).coalesce(join);
        bands.flatten().map(|row| format!("\n{row}")).join("") + &paths
    }
}

type Block = Vec<String>;

fn width(block: &Block) -> usize {
    block.iter().map(|row| measure_text_width(row)).max().unwrap_or(0)
}

fn beside(left: &Block, right: &Block) -> Block {
    let rows = left.iter().map(|row| &**row).zip_longest(right.iter().map(|row| &**row));
    let width = width(left);
    let row =
        |(first, second)| format!("{}{GAP}{second}", pad_str(first, width, Alignment::Left, None));
    rows.map(|pair| row(pair.or_default()).trim_end().into()).collect()
}

impl Panel {
    fn whole(&self, rows: usize, columns: usize) -> Option<Block> {
        let text = Some(window(&self.path, 0)).filter(|_| size(&self.path) <= SAMPLE_BYTES)?;
        let block = match &self.spot {
            _ if text.trim_ascii().is_empty() => vec!["    (nothing)".into()],
            // The file is not shown whole if a line would wrap, since the mark below it would then
            // be misplaced.
            Some(spot) => {
                Some(self.around(spot, text.len(), usize::MAX)).filter(|it| width(it) <= columns)?
            }
            None => lines(&text).map(|line| format!("    {}", visible(line))).collect(),
        };
        (height(&block.join("\n")) <= rows).then_some(block)
    }

    fn excerpt(&self, rows: usize, width: usize, translate: &dyn Fn(&str) -> String) -> Block {
        let cut = |row: String| truncate_str(&translate(&row), width, "…").into_owned();
        if let Some(spot) = &self.spot {
            return self
                .around(spot, rows.saturating_sub(2) / 2, width.saturating_sub(10))
                .into_iter()
                .map(cut)
                .collect();
        }
        let (start, end, each) =
            (window(&self.path, 0), last_window(&self.path), (rows / 2).max(1));
        // A file of a few long lines shows the start of each line, and the end of the last.
        let (first, last) =
            if lines(&start).nth(2 * each).is_some() { (each, each) } else { (2 * each - 1, 1) };
        let first = lines(&start).take(first).map(visible);
        let last = lines(&end).tail(last).map(|line| end_of(&translate(&visible(line)), width - 5));
        chain!(first, ["…".into()], last).map(|row| cut(format!("    {row}"))).collect()
    }

    /// The numbered lines around a token, with a mark below it. The start of its line is cut so
    /// that it ends within `lead` characters.
    fn around(&self, spot: &Spot, context: usize, lead: usize) -> Block {
        let from = spot.offset.saturating_sub(WINDOW / 2);
        let bytes = window(&self.path, from);
        let (before, after) = bytes.split_at(bytes.len().min((spot.offset - from) as usize));
        let (mut above, mut below) = (before.rsplit(|&byte| byte == b'\n'), lines(after));
        let (left, right) = (above.next().unwrap_or_default(), below.next().unwrap_or_default());
        // The window may start in the middle of a line.
        let above = above.collect_vec();
        let above = above[..above.len().saturating_sub(usize::from(from > 0))].iter().take(context);

        let left = end_of(&visible(left), lead.saturating_sub(spot.token.len().min(lead / 2)));
        let indent = " ".repeat(measure_text_width(&left));
        let marks = "^".repeat(measure_text_width(&visible(&spot.token)).max(1));
        let digits = (spot.line + 100).to_string().len();
        let numbered =
            |distance: i64, text| format!("{:>digits$} | {text}", spot.line as i64 + 1 + distance);
        chain!(
            above.enumerate().rev().map(|(at, text)| numbered(-1 - at as i64, visible(text))),
            [numbered(0, left + &visible(right))],
            [format!("{:digits$} | {indent}{}", "", style(marks).red())],
            below.take(context).zip(1..).map(|(text, distance)| numbered(distance, visible(text))),
        )
        .collect()
    }
}

fn visible(line: &[u8]) -> String {
    printable(line).replace('\t', " ")
}

fn end_of(line: &str, width: usize) -> String {
    match line.chars().count().saturating_sub(width) {
        0 => line.into(),
        cut => chain(['…'], line.chars().skip(cut)).collect(),
    }
}
