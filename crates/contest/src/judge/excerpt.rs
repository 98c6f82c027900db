//! Short, printable pieces of what programs wrote.

use crate::tokens::Spot;
use console::{measure_text_width, style};
use itertools::Itertools;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const LINES: usize = 12;
const WIDTH: usize = 160;
/// No more bytes than this are read from a file.
const WINDOW: u64 = 1 << 14;

/// The start of one line, with control characters spelt out.
pub fn line(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * WIDTH + 1)]);
    let visible = |c: char| match c {
        '\u{feff}' => c.escape_unicode().to_string(),
        _ if c.is_control() && c != '\t' => c.escape_debug().to_string(),
        _ => c.to_string(),
    };
    let more = if text.chars().count() > WIDTH {
        "…"
    } else {
        ""
    };
    text.trim_end_matches('\r')
        .chars()
        .take(WIDTH)
        .map(visible)
        .join("")
        + more
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.trim_ascii_end().split(|&byte| byte == b'\n')
}

/// The first lines.
pub fn head(bytes: &[u8]) -> String {
    let more = lines(bytes).nth(2 * LINES).map(|_| "…".into());
    lines(bytes)
        .take(2 * LINES)
        .map(line)
        .chain(more)
        .join("\n")
}

/// The last lines of a file under a heading, on a new line; nothing if the file is empty or missing.
pub fn tail(heading: &str, path: &Path) -> String {
    let size = path.metadata().map_or(0, |file| file.len());
    let (bytes, _) = window(path, size.saturating_sub(WINDOW));
    // The judge sets that variable itself, so this advice would lead nowhere.
    let is_news = |line: &&[u8]| !line.starts_with(b"note: run with `RUST_BACKTRACE");
    let last = lines(bytes.trim_ascii_start())
        .filter(is_news)
        .map(line)
        .tail(LINES)
        .join("\n");
    if last.is_empty() {
        last
    } else {
        format!("\n{heading}:\n{}", indented(&last))
    }
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).join("\n")
}

/// The first lines of a file under a heading, on a new line.
pub fn start(heading: &str, path: &Path) -> String {
    let (bytes, more) = window(path, 0);
    let more = (more || lines(&bytes).nth(LINES).is_some()).then(|| "…".into());
    let text = lines(&bytes).take(LINES).map(line).chain(more).join("\n");
    format!(
        "\n{heading}:\n{}",
        indented(if text.is_empty() { "(nothing)" } else { &text })
    )
}

/// The lines around a token under a heading, numbered, with the token marked.
pub fn around(heading: &str, path: &Path, spot: &Spot) -> String {
    const CONTEXT: usize = 3;
    let from = spot.offset.saturating_sub(WINDOW / 2);
    let (bytes, _) = window(path, from);
    let (before, after) = bytes.split_at(bytes.len().min((spot.offset - from) as usize));
    let (mut above, mut below) = (before.rsplit(|&byte| byte == b'\n'), lines(after));
    let (left, right) = (
        above.next().unwrap_or_default(),
        below.next().unwrap_or_default(),
    );
    // The window may start in the middle of a line.
    let above = above.collect_vec();
    let above = above[..above.len().saturating_sub(usize::from(from > 0))]
        .iter()
        .take(CONTEXT);

    let cut = left.len().saturating_sub(WIDTH / 3);
    let left = format!(
        "{}{}",
        if cut > 0 { "…" } else { "" },
        line(&left[cut..]).replace('\t', " ")
    );
    let marks = "^".repeat(measure_text_width(&line(&spot.token)).max(1));
    let numbered =
        |distance: i64, text: String| format!("{:>6} | {text}", spot.line as i64 + 1 + distance);
    let text = itertools::chain!(
        above
            .enumerate()
            .rev()
            .map(|(at, text)| numbered(-1 - at as i64, line(text))),
        [numbered(0, format!("{left}{}", line(right)))],
        [format!(
            "{:6} | {}{}",
            "",
            " ".repeat(measure_text_width(&left)),
            style(marks).red()
        )],
        below
            .take(CONTEXT)
            .zip(1..)
            .map(|(text, distance)| numbered(distance, line(text))),
    );
    format!(
        "\n{heading}:\n{}",
        text.map(|row| row.replace('\t', " ")).join("\n")
    )
}

/// Some bytes of a file, and whether there are more. A file that is missing has none.
fn window(path: &Path, from: u64) -> (Vec<u8>, bool) {
    let read = || -> io::Result<_> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(from))?;
        let more = file.metadata()?.len() > from + WINDOW;
        file.take(WINDOW)
            .read_to_end(&mut bytes)
            .map(|_| (bytes, more))
    };
    read().unwrap_or_default()
}
