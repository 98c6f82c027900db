//! A unified diff that fits a few screens.

use itertools::Itertools;
use similar::{DiffOp, DiffTag, TextDiff};
use std::time::Duration;

const MAX_LINES: usize = 250;
const WIDTH: usize = 200;
/// The characters that are shown before a change that is far into its line.
const LEAD: usize = 40;

pub fn diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_terminator('\n').collect_vec());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let rows = |change: &DiffOp| {
        let (tag, before, after) = change.as_tag_tuple();
        let (before, after) = (&old[before], &new[after]);
        match tag {
            DiffTag::Equal => side(' ', before, &[]),
            _ => [side('-', before, after), side('+', after, before)].concat(),
        }
    };
    let hunks = diff.unified_diff().iter_hunks().collect_vec();
    let mut lines = hunks.iter().flat_map(|hunk| {
        [hunk.header().to_string()].into_iter().chain(hunk.ops().iter().flat_map(rows))
    });
    let shown = lines.by_ref().take(MAX_LINES).join("\n");
    match lines.count() {
        0 => shown,
        more => format!("{shown}\n… and {more} more lines"),
    }
}

/// The lines of one side. A line that differs from the other side only far along is cut at its start.
fn side(sign: char, lines: &[&str], others: &[&str]) -> Vec<String> {
    let row = |(at, line): (usize, &&str)| {
        let other = others.get(at).or(others.last()).unwrap_or(&"");
        let same = line.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let (skipped, mark) = match same + LEAD > WIDTH {
            true => (same - LEAD, format!("…(from column {}) ", same - LEAD + 1)),
            false => (0, String::new()),
        };
        let mut rest = line.chars().skip(skipped);
        let shown: String = rest.by_ref().take(WIDTH).collect();
        let more = if rest.next().is_some() { "…" } else { "" };
        let shown = if sign == ' ' { shown + more } else { visible(&(shown + more)) };
        format!("{sign}{mark}{shown}")
    };
    lines.iter().enumerate().map(row).collect()
}

/// A line with `␣` for each space at its end, and an escape for any other character that shows nothing.
fn visible(line: &str) -> String {
    let text = line.trim_end_matches(' ');
    let spelt =
        |c: char| if c.is_ascii_graphic() { c.to_string() } else { c.escape_debug().to_string() };
    text.chars().map(spelt).collect::<String>() + &"␣".repeat(line.len() - text.len())
}

#[test]
fn a_change_in_white_space_is_visible() {
    let shown = diff("kept \n11\n1 2\n\"é\"", "kept \n11 \n1\t2\n\"é\"\u{a0}\u{200b}");
    let changed = "-11\n-1 2\n-\"é\"\n+11␣\n+1\\t2\n+\"é\"\\u{a0}\\u{200b}";
    assert_eq!(shown, format!("@@ -1,4 +1,4 @@\n kept \n{changed}"));
}

#[test]
fn a_change_far_into_a_line_is_shown() {
    let line = |middle: &str| format!("top\n{}{middle}{}", "é ".repeat(500), " 0".repeat(500));
    let shown = diff(&line("old"), &line("new"));
    let [header, top, old, new] = shown.lines().collect_vec()[..] else { panic!("{shown}") };
    assert_eq!([header, top], ["@@ -1,2 +1,2 @@", " top"]);
    assert!(old.starts_with("-…(from column 961) é ") && old.contains("é old 0"), "{old}");
    assert!(new.contains("é new 0") && new.ends_with('…'), "{new}");
}
