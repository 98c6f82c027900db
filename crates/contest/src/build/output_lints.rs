//! Habits that go wrong beside the `Output` of grid-utils, and that the compiler cannot see.

use crate::files::{self, shown};
use std::path::Path;

const PITFALLS: [(&str, &str); 3] = [
    (
        "exit(",
        "`process::exit` loses what is buffered in the `Output`; return, or call `flush` first",
    ),
    ("println!", "`println!` prints ahead of what is buffered in the `Output`; use `outln!`"),
    ("print!", "`print!` prints ahead of what is buffered in the `Output`; use `write!`"),
];

pub fn warnings(solution: &Path) -> Vec<String> {
    let found = find(&files::read_text(solution).unwrap_or_default());
    found.into_iter().map(|(line, what)| format!("{}:{line}: {what}", shown(solution))).collect()
}

/// The first line with each habit, unless the `Output` has just been flushed.
fn find(source: &str) -> Vec<(usize, &'static str)> {
    let code =
        |line: &str| line.split('"').step_by(2).collect::<String>().split("//").take(1).collect();
    let lines: Vec<String> = source.lines().map(code).collect();
    if !lines.iter().any(|line| line.contains("Output::stdout")) {
        return Vec::new();
    }
    let first = |&(habit, what): &(&str, &'static str)| {
        let has_it = |at: &usize| {
            let mut befores =
                lines[*at].match_indices(habit).map(|(start, _)| &lines[*at][..start]);
            let is_flushed =
                |before: &str| [before, &lines[at.saturating_sub(1)]].concat().contains(".flush()");
            befores.any(|before| {
                !before.ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c))
                    && !is_flushed(before)
            })
        };
        Some(((0..lines.len()).find(has_it)? + 1, what))
    };
    PITFALLS.iter().filter_map(first).collect()
}

#[test]
fn only_what_bypasses_an_output_is_named() {
    let lines = |source: &str| find(source).into_iter().map(|found| found.0).collect::<Vec<_>>();
    let (out, habits) =
        ("let mut out = Output::stdout();\n", "println!();\nstd::process::exit(0);");
    assert_eq!(lines(&format!("{out}{habits}")), [3, 2]);
    assert!(lines(habits).is_empty());
    let harmless = "eprintln!(\"print!\"); // println!\nfind_exit(1);\nout.flush();\nexit(0);";
    assert!(lines(&format!("{out}{harmless}")).is_empty());
}
