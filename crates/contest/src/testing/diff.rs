//! A unified diff that fits a few screens.

use itertools::Itertools;
use similar::{DiffOp, DiffTag, TextDiff};
use std::time::Duration;

const MAX_LINES: usize = 250;
/// How many characters of a line are shown.
const WIDTH: usize = 200;
/// How many characters are shown before a change that is far into its line.
const LEADING_CONTEXT: usize = 40;

/// The diff of two texts, cut to [`MAX_LINES`] lines.
pub fn diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_terminator('\n').collect_vec());
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let rows = |change: &DiffOp| {
        let (tag, old_range, new_range) = change.as_tag_tuple();
        let before = &old[old_range];
        let after = &new[new_range];
        match tag {
            DiffTag::Equal => format_side(' ', before, &[]),
            _ => [format_side('-', before, after), format_side('+', after, before)].concat(),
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

/// Formats one side of a change, with `sign` before each line. `others` are the other side's lines.
/// If a line first differs from its counterpart far to the right, its start is cut off.
fn format_side(sign: char, lines: &[&str], others: &[&str]) -> Vec<String> {
    let row = |(index, line): (usize, &&str)| {
        let other = others.get(index).or(others.last()).unwrap_or(&"");
        let common_prefix = line.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let mut skipped = 0;
        let mut mark = String::new();
        if common_prefix + LEADING_CONTEXT > WIDTH {
            skipped = common_prefix - LEADING_CONTEXT;
            mark = format!("…(from column {}) ", skipped + 1);
        }
        let mut rest = line.chars().skip(skipped);
        let mut shown: String = rest.by_ref().take(WIDTH).collect();
        if rest.next().is_some() {
            shown.push('…');
        }
        if sign != ' ' {
            shown = make_visible(&shown);
        }
        format!("{sign}{mark}{shown}")
    };
    lines.iter().enumerate().map(row).collect()
}

/// Writes `␣` for each space at the end of a line, and escapes any other invisible character.
fn make_visible(line: &str) -> String {
    let text = line.trim_end_matches(' ');
    let escape =
        |c: char| if c.is_ascii_graphic() { c.to_string() } else { c.escape_debug().to_string() };
    text.chars().map(escape).collect::<String>() + &"␣".repeat(line.len() - text.len())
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
