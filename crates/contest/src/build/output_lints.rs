//! Warns of calls that bypass the buffered `Output` of grid-utils, which the compiler cannot
//! detect.

use crate::files::{self, shown};
use std::path::Path;

/// The text to search for, and the warning to give.
const PITFALLS: [(&str, &str); 3] = [
    (
        "exit(",
        "`process::exit` loses what is buffered in the `Output`; return, or call `flush` first",
    ),
    ("println!", "`println!` prints ahead of what is buffered in the `Output`; use `outln!`"),
    ("print!", "`print!` prints ahead of what is buffered in the `Output`; use `write!`"),
];

/// The warnings for a solution's source file, each starting with `file:line`.
pub fn warnings(solution: &Path) -> Vec<String> {
    let found = find(&files::read_text(solution).unwrap_or_default());
    found.into_iter().map(|(line, what)| format!("{}:{line}: {what}", shown(solution))).collect()
}

/// The number of the first line that has each pitfall, with its warning. A solution that does not
/// use `Output::stdout` has none.
fn find(source: &str) -> Vec<(usize, &'static str)> {
    let lines: Vec<String> = source.lines().map(without_strings_and_comment).collect();
    if !lines.iter().any(|line| line.contains("Output::stdout")) {
        return Vec::new();
    }
    let first_use = |&(call, warning): &(&str, &'static str)| {
        let index = (0..lines.len()).find(|&index| has_unflushed_call(&lines, index, call))?;
        Some((index + 1, warning))
    };
    PITFALLS.iter().filter_map(first_use).collect()
}

/// Roughly the code on a line. Escaped quotes and strings of several lines are not understood.
fn without_strings_and_comment(line: &str) -> String {
    let outside_strings: String = line.split('"').step_by(2).collect();
    outside_strings.split("//").take(1).collect()
}

/// Whether line `index` has `call`, with no flush before it on that line or the previous one.
fn has_unflushed_call(lines: &[String], index: usize, call: &str) -> bool {
    let line = &lines[index];
    let previous = &lines[index.saturating_sub(1)];
    line.match_indices(call).any(|(start, _)| {
        let before = &line[..start];
        // As in `eprintln!`, `find_exit(` or `self.exit(`.
        let is_another_name = before.ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c));
        !is_another_name && ![before, previous].concat().contains(".flush()")
    })
}

#[test]
fn only_what_bypasses_an_output_is_named() {
    let lines = |source: &str| find(source).into_iter().map(|found| found.0).collect::<Vec<_>>();
    let out = "let mut out = Output::stdout();\n";
    let pitfalls = "println!();\nstd::process::exit(0);";
    assert_eq!(lines(&format!("{out}{pitfalls}")), [3, 2]);
    assert!(lines(pitfalls).is_empty());
    let harmless = "eprintln!(\"print!\"); // println!\nfind_exit(1);\nout.flush();\nexit(0);";
    assert!(lines(&format!("{out}{harmless}")).is_empty());
}
