//! Shows one file of a case in a given number of rows and columns.
//!
//! A `Panel` is the saved file. Its mark, if any, is the token at which the output and the answer
//! first differ. Its part, if any, is the range that belongs to the failing test. A file is read in
//! windows of at most `WINDOW` bytes, so a large file is never read whole.

use crate::excerpt::{WINDOW, lines, printable, size, window};
use crate::judge::{FilePart, Mark, Panel};
use console::{measure_text_width, style, truncate_str};
use itertools::Itertools;
use std::{collections::BTreeSet, ops::Range};

/// At most this many bytes of a line are shown.
const MAX_LINE_LENGTH: usize = 2000;
/// Stands for text that is left out.
const MISSING: &str = "…";
const NOTHING: &str = "(nothing)";

/// The lines read from a file. A small file is read whole. Of a large file, this has the lines
/// around its mark, or its first and last lines if it has no mark.
pub struct Listing {
    lines: Vec<String>,
    /// The number of the first line, if the lines are numbered.
    first_number: Option<u64>,
    marked: Option<MarkedToken>,
    /// The indices of the lines that get a `>` in the margin.
    highlighted: BTreeSet<usize>,
    /// Whether `lines` has the whole file.
    is_complete: bool,
}

/// The position of the token to underline.
struct MarkedToken {
    /// The index of the token's line in `Listing::lines`.
    at: usize,
    /// How many characters of that line come before the token.
    column: usize,
    width: usize,
}

/// Rows of text, and whether they show the whole of their file or files.
pub struct Block {
    pub rows: Vec<String>,
    pub is_whole: bool,
}

impl Listing {
    /// A listing of the whole file, with the failing test's lines highlighted.
    pub fn of(panel: &Panel) -> Listing {
        let mut listing = Listing::of_bytes(panel, 0..size(&panel.path));
        if listing.is_complete
            && panel.mark.is_none()
            && let Some(part) = &panel.part
        {
            listing.highlighted = part.lines.clone().collect();
        }
        listing
    }

    /// A listing of only this part of the file.
    pub fn of_part(panel: &Panel, part: &FilePart) -> Listing {
        let mut listing = Listing::of_bytes(panel, part.shown_bytes.clone());
        let first = part.shown_lines.start;
        if listing.is_complete && part.shown_lines == part.lines {
            listing.first_number = Some(first as u64 + 1);
        } else if listing.is_complete {
            listing.highlighted = part.lines.clone().map(|line| line - first).collect();
        }
        listing.is_complete &= part.shown_bytes == (0..size(&panel.path));
        listing
    }

    fn of_bytes(panel: &Panel, bytes: Range<u64>) -> Listing {
        // A mark at the end of the file has no token.
        let contains = |mark: &Mark| {
            bytes.contains(&mark.offset) || (mark.length == 0 && mark.offset == bytes.end)
        };
        match panel.mark.filter(contains) {
            Some(mark) if !bytes.is_empty() => Listing::around(panel, bytes, mark),
            _ => Listing::ends(panel, bytes),
        }
    }

    /// Highlights each line whose words are not those of the line with the same number in `other`.
    pub fn highlight_differences(&mut self, other: &Listing) {
        let first = self.first_number.unwrap_or(1);
        let differs = |(at, line): (usize, &String)| {
            let index = (first + at as u64).checked_sub(other.first_number.unwrap_or(1));
            match index.and_then(|index| other.lines.get(index as usize)) {
                Some(other) => !line.split_whitespace().eq(other.split_whitespace()),
                None => other.is_complete && !line.is_empty(),
            }
        };
        self.highlighted = self.lines.iter().enumerate().positions(differs).collect();
    }

    /// Whether the whole file needs more than this many rows of this width.
    pub fn is_over(&self, rows: usize, width: usize) -> bool {
        let is_cut = self.lines.iter().any(|line| line.len() >= MAX_LINE_LENGTH);
        let needed = self.lines.iter().map(|line| line.len().div_ceil(width.max(1)).max(1));
        !self.is_complete || is_cut || needed.sum::<usize>() > rows
    }

    /// The number of lines in the file, if it was read whole.
    pub fn line_count(&self) -> Option<usize> {
        let blank_at_end =
            self.lines.iter().rev().take_while(|line| line.is_empty() || *line == NOTHING);
        self.is_complete.then(|| self.lines.len() - blank_at_end.count())
    }

    /// A listing of this byte range, or of its first and last windows if it is larger than one.
    fn ends(panel: &Panel, bytes: Range<u64>) -> Listing {
        let is_complete = bytes.end - bytes.start <= WINDOW;
        let mut shown = lines(&read_window(panel, bytes.clone())).map(visible).collect_vec();
        if !is_complete {
            // The last window may start within a line, so only the end of that line is shown.
            let end = read_window(panel, bytes.end - WINDOW..bytes.end);
            let mut last = lines(&end).map(printable).collect_vec();
            last[0] = end_of(&format!("{MISSING}{}", last[0]), 60);
            shown.push(MISSING.into());
            shown.extend(last.iter().map(|line| visible(line.as_bytes())));
        }
        if shown == [""] {
            shown = vec![NOTHING.into()];
        }
        Listing {
            lines: shown,
            first_number: None,
            marked: None,
            highlighted: BTreeSet::new(),
            is_complete,
        }
    }

    /// A numbered listing of one window of this byte range, centred on the mark.
    fn around(panel: &Panel, bytes: Range<u64>, mark: Mark) -> Listing {
        let from = mark.offset.saturating_sub(WINDOW / 2).max(bytes.start);
        let text = read_window(panel, from..bytes.end);
        let (before, after) = text.split_at(text.len().min((mark.offset - from) as usize));
        let mut above = before.split(|&byte| byte == b'\n').collect_vec();
        let left = end_of(&printable(above.pop().unwrap_or_default()), MAX_LINE_LENGTH / 2);
        if from > bytes.start && !above.is_empty() {
            // The window may start in the middle of a line.
            above.remove(0);
        }
        let mut below = lines(after).map(visible);
        let token = visible(&after[..mark.length.min(after.len())]);
        let marked = MarkedToken {
            at: above.len(),
            column: left.chars().count(),
            width: measure_text_width(&token).max(1),
        };
        let mut shown = above.into_iter().map(visible).collect_vec();
        shown.push(left.replace('\t', " ") + &below.next().unwrap_or_default());
        shown.extend(below);
        Listing {
            lines: shown,
            first_number: Some((mark.line + 1).saturating_sub(marked.at as u64)),
            marked: Some(marked),
            highlighted: BTreeSet::new(),
            is_complete: from == bytes.start && bytes.end - from <= WINDOW,
        }
    }

    /// Renders at most `max_lines` lines in `width` columns. A long line continues on further rows
    /// if `wraps` is set, and is otherwise cut.
    pub fn block(&self, max_lines: usize, width: usize, wraps: bool) -> Block {
        let last_number = self.first_number.unwrap_or(0) + self.lines.len() as u64;
        let digits = last_number.to_string().len().max(3);
        // The margin for the line with this index. `None` is for a row that starts no line.
        let margin = |at: Option<usize>| match (self.first_number, at) {
            (Some(first), Some(at)) => {
                let bar = if self.highlighted.contains(&at) { '>' } else { '|' };
                format!("{:>digits$} {bar} ", first + at as u64)
            }
            (Some(_), None) => format!("{:digits$} | ", ""),
            (None, Some(at)) if self.highlighted.contains(&at) => "  > ".into(),
            (None, _) => "    ".into(),
        };
        let room = width.saturating_sub(margin(None).len()).max(8);
        let lines_to_show = self.lines_to_show(max_lines);
        let is_whole =
            self.is_complete && lines_to_show.iter().flatten().count() == self.lines.len();
        let mut block = Block { rows: Vec::new(), is_whole };
        for at in lines_to_show {
            let line = at.map_or(MISSING, |at| &self.lines[at]);
            let fits = measure_text_width(line) <= room;
            if let Some(marked) = self.marked.as_ref().filter(|marked| Some(marked.at) == at) {
                let (text, marks) = marked.rows(line, room);
                block.rows.extend([margin(at) + &text, margin(None) + &marks]);
                block.is_whole &= fits;
            } else if wraps && !fits {
                for (index, piece) in split_by_width(line, room).iter().enumerate() {
                    block.rows.push(margin(if index == 0 { at } else { None }) + piece);
                }
                block.is_whole &= line.len() < MAX_LINE_LENGTH;
            } else {
                block.rows.push(margin(at) + &truncate_str(line, room, MISSING));
                block.is_whole &= fits;
            }
        }
        block
    }

    /// The indices of the lines to show, with `None` for a run of lines that is left out.
    fn lines_to_show(&self, max_lines: usize) -> Vec<Option<usize>> {
        let count = self.lines.len();
        if let Some(marked) = &self.marked {
            // The underline takes a row too.
            let shown = max_lines.saturating_sub(1).clamp(1, count);
            let first = marked.at.saturating_sub(shown / 2).min(count - shown);
            return (first..first + shown).map(Some).collect();
        }
        if count <= max_lines {
            return (0..count).map(Some).collect();
        }
        let first = max_lines / 2;
        let last = max_lines.saturating_sub(1) / 2;
        (0..first).map(Some).chain([None]).chain((count - last..count).map(Some)).collect()
    }
}

impl MarkedToken {
    /// Two rows of at most `room` columns: as much of the line as fits around the token, and the
    /// `^` underline to go below it.
    fn rows(&self, line: &str, room: usize) -> (String, String) {
        let left: String = line.chars().take(self.column).collect();
        let right: String = line.chars().skip(self.column).collect();
        let lead = room - measure_text_width(&right).clamp(1, room / 2);
        let left = end_of(&left, lead);
        let indent = measure_text_width(&left);
        let marks = "^".repeat(self.width.min(room.saturating_sub(indent)));
        let text = truncate_str(&(left + &right), room, MISSING).into_owned();
        (text, format!("{:indent$}{}", "", style(marks).red()))
    }
}

/// Reads the start of this byte range, up to `WINDOW` bytes.
fn read_window(panel: &Panel, bytes: Range<u64>) -> Vec<u8> {
    let mut text = window(&panel.path, bytes.start);
    text.truncate((bytes.end - bytes.start).min(WINDOW) as usize);
    text
}

/// A line as printable text, cut to `MAX_LINE_LENGTH`, with a space for each tab.
fn visible(line: &[u8]) -> String {
    printable(&line[..line.len().min(MAX_LINE_LENGTH)]).replace('\t', " ")
}

/// The end of a line, in at most this many columns.
fn end_of(line: &str, width: usize) -> String {
    if measure_text_width(line) <= width {
        return line.into();
    }
    let reversed: String = line.chars().rev().collect();
    truncate_str(&reversed, width, MISSING).chars().rev().collect()
}

/// Splits a line into pieces of at most this many columns.
fn split_by_width(line: &str, width: usize) -> Vec<String> {
    let characters = line.chars().map(|c| (c.to_string(), measure_text_width(&c.to_string())));
    let pieces = characters.coalesce(|(piece, used), (next, needed)| {
        if used + needed <= width {
            Ok((piece + &next, used + needed))
        } else {
            Err(((piece, used), (next, needed)))
        }
    });
    pieces.map(|(piece, _)| piece).collect()
}
