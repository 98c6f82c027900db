//! Short, printable pieces of what programs wrote.

use itertools::Itertools;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const LINES: usize = 12;
const WIDTH: usize = 160;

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
    let read = || -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(
            file.metadata()?.len().saturating_sub(1 << 14),
        ))?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().unwrap_or_default();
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
