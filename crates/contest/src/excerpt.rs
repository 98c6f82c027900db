//! Short, printable excerpts of what programs wrote.

use itertools::Itertools;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// The number of lines in a [`tail`]. A [`head`] has twice as many.
pub const LINES: usize = 12;
/// The most columns that a [`line()`] takes.
pub const WIDTH: usize = 160;
/// No more bytes than this are read from one place in a file.
pub const WINDOW: u64 = 1 << 14;

/// One line, with control characters and invisible ones spelt out.
pub fn printable(bytes: &[u8]) -> String {
    let visible = |c: char| match c {
        _ if is_invisible(c) => c.escape_unicode().to_string(),
        _ if c.is_control() && c != '\t' => c.escape_debug().to_string(),
        _ => c.to_string(),
    };
    String::from_utf8_lossy(bytes).trim_end_matches('\r').chars().map(visible).collect()
}

/// Whether a character looks like a plain space without being one, or is not drawn at all.
fn is_invisible(c: char) -> bool {
    // The characters with Unicode's property `Default_Ignorable_Code_Point`.
    let is_ignorable = matches!(
        u32::from(c),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
            | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f
            | 0xfeff | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a
            | 0xe0000..=0xe0fff
    );
    is_ignorable || (c.is_whitespace() && !c.is_ascii())
}

/// One printable line, truncated to [`WIDTH`] columns.
pub fn line(bytes: &[u8]) -> String {
    console::truncate_str(&printable(&bytes[..bytes.len().min(4 * WIDTH + 1)]), WIDTH, "…").into()
}

/// Splits output into lines, leaving out trailing whitespace and Rust's hint about backtraces.
pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    // The tool sets `RUST_BACKTRACE` itself, so following the hint would change nothing.
    let is_useful = |line: &&[u8]| !line.starts_with(b"note: run with `RUST_BACKTRACE");
    bytes.trim_ascii_end().split(|&byte| byte == b'\n').filter(is_useful)
}

/// The first lines of some output, followed by an ellipsis if there are more.
pub fn head(bytes: &[u8]) -> String {
    let more = lines(bytes).nth(2 * LINES).map(|_| "…".into());
    lines(bytes).take(2 * LINES).map(line).chain(more).join("\n")
}

/// The last lines of a file, indented under a heading. The text starts with a newline, so that it
/// can be appended to a message. It is empty if the file is empty or missing.
pub fn tail(heading: &str, path: &Path) -> String {
    let bytes = last_window(path);
    let last = lines(bytes.trim_ascii_start()).map(line).tail(LINES).join("\n");
    if last.is_empty() { last } else { format!("\n{heading}:\n{}", indented(&last)) }
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).join("\n")
}

/// A file's size in bytes, or 0 if it is missing.
pub fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Up to [`WINDOW`] bytes of a file, starting at the offset `from`. Empty if the file is missing.
pub fn window(path: &Path, from: u64) -> Vec<u8> {
    let read = || -> io::Result<_> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(from))?;
        file.take(WINDOW).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().unwrap_or_default()
}

/// The last [`WINDOW`] bytes of a file.
pub fn last_window(path: &Path) -> Vec<u8> {
    window(path, size(path).saturating_sub(WINDOW))
}

#[test]
fn invisible_characters_are_spelt_out_and_other_text_is_kept() {
    let invisible = "1\u{a0}2\u{200b}\u{3000}\u{feff}\u{202e}\u{3164}\0";
    assert_eq!(
        printable(invisible.as_bytes()),
        r"1\u{a0}2\u{200b}\u{3000}\u{feff}\u{202e}\u{3164}\0"
    );
    let visible = "a b\t\"é\" e\u{301} 答案 हिन्दी 🦀";
    assert_eq!(printable(visible.as_bytes()), visible);
}
