//! Fits sentences and compiler errors into a view.

use super::View;
use console::{measure_text_width, strip_ansi_codes};
use itertools::Itertools;

/// Wraps each long line between words, and indents its continuation rows.
pub fn wrap_lines(text: &str, columns: usize) -> String {
    let wrap_line = |line: &str| {
        let rows = line.split(' ').map(String::from).coalesce(|row, word| {
            let fits = measure_text_width(&row) + 1 + measure_text_width(&word) <= columns;
            if fits || row.trim().is_empty() {
                Ok(format!("{row} {word}"))
            } else {
                Err((row, format!("    {word}")))
            }
        });
        rows.collect_vec().join("\n")
    };
    text.split('\n').map(wrap_line).join("\n")
}

/// Cuts compiler output to fit the view. It keeps as much of the first error as fits, and then as
/// many of the others as fit whole.
pub fn first_errors(text: &str, view: View) -> String {
    if view.height(text) <= view.rows {
        return text.into();
    }
    let lines = text.lines().collect_vec();
    let starts =
        lines.iter().positions(|line| strip_ansi_codes(line).starts_with("error")).collect_vec();
    let heights = lines.iter().scan(0, |height, line| {
        *height += view.height(line).max(1);
        Some(*height)
    });
    // The last row says what is left out.
    let fitting = heights.take_while(|&height| height < view.rows).count();
    let end = starts.iter().skip(1).copied().rfind(|&start| start <= fitting).unwrap_or(fitting);
    let rest = match starts.iter().filter(|&&start| start >= end).count() {
        0 => "…".into(),
        more => format!("… and {more} more error(s)"),
    };
    format!("{}\n{rest}", lines[..end].join("\n").trim_end())
}

#[test]
fn a_folded_line_keeps_its_words_and_its_indentation() {
    assert_eq!(wrap_lines("  one two three\n\nfour", 9), "  one two\n    three\n\nfour");
}

#[test]
fn the_first_error_stays_and_the_others_follow_whole() {
    let text = "p does not compile\nerror: a\n1\n2\n\n\x1b[31merror\x1b[0m: b\n3\n\nerror: c\n4";
    let shown = |rows| first_errors(text, View { rows, columns: 80, must_fit: true });
    assert_eq!(shown(4), "p does not compile\nerror: a\n1\n… and 2 more error(s)");
    assert_eq!(shown(8), "p does not compile\nerror: a\n1\n2\n… and 2 more error(s)");
    assert!(shown(9).ends_with(": b\n3\n… and 1 more error(s)"));
    assert_eq!(shown(10), text);
}
