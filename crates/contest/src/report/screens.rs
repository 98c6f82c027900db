//! Snapshots of the pane of `watch`, for each kind of result and at two sizes. No process runs: each
//! examination is written as the JSON that a worker would send.

use super::{VerdictReport, View};
use crate::examine::{Examination, Objection, Submission};
use itertools::Itertools;
use serde_json::{Value, from_value, json};
use std::fs;
use tempfile::TempDir;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// An examination of the cases `sample-1`, `sample-2` and so on, with these verdicts and reasons.
fn judged(cases: &[(&str, &str)]) -> Examination {
    let names = (1..=cases.len()).map(|number| format!("sample-{number}")).collect_vec();
    let results = cases.iter().zip(&names).zip(1..).map(|(((verdict, reason), name), n)| {
        json!({
            "name": name, "verdict": verdict, "reason": reason, "needs_manual_check": false,
            "cpu": { "secs": 0, "nanos": n * n * 9_000_000 }, "memory": (n * n) << 21,
        })
    });
    let judgement = from_value(json!({ "results": results.collect_vec() })).unwrap();
    let mut examination = Examination { judgement, cases: names, ..Examination::default() };
    examination.problem = "cf1-a-sum".into();
    examination.limits = "1000 ms, 256 MB".into();
    let results = &examination.judgement.results;
    let verdicts = results.iter().map(|it| (&*it.name, it.verdict)).collect_vec();
    examination.objection = Objection::of_cases(&verdicts, None);
    examination
}

/// A file of a case. Its `^` is taken out, and marks the token that follows.
fn file(folder: &TempDir, content: &str, text: &str) -> Value {
    let path = folder.path().join(content);
    fs::write(&path, text.replace('^', "")).unwrap();
    let mark = text.split_once('^').map(|(before, after)| {
        let length = after.find([' ', '\n']);
        json!({ "line": before.matches('\n').count(), "offset": before.len(), "length": length })
    });
    json!({ "content": content, "path": path, "mark": mark })
}

fn case_files(folder: &TempDir, files: &[(&str, &str)]) -> Value {
    let panels = files.iter().map(|(content, text)| file(folder, content, text)).collect_vec();
    json!({ "panels": panels, "fixtures": "", "folder": "" })
}

/// Checks the snapshot of one case that fails with these files. `more` has other fields of the failure.
fn assert_failure(
    name: &str,
    (verdict, reason): (&str, &str),
    files: &[(&str, &str)],
    mut more: Value,
) {
    let folder = TempDir::new().unwrap();
    more["case_files"] = case_files(&folder, files);
    for (key, value) in [("case", "sample-1"), ("verdict", verdict), ("reason", reason)] {
        more[key] = value.into();
    }
    more["has_own_panic"] = false.into();
    let mut examination = judged(&[(verdict, reason)]);
    examination.other_check = from_value(more["other_check"].take()).unwrap();
    examination.judgement.failure = from_value(more).unwrap();
    assert_pane(name, &examination);
}

fn assert_pane(name: &str, examination: &Examination) {
    let panes = [(80, 24), (100, 45)].map(|(columns, rows)| {
        // The status line takes two rows.
        let view = View { columns, rows: rows - 2, must_fit: true };
        let mut report = VerdictReport::new(view, false);
        report.way_to_loosen = Some("press c");
        let page = console::strip_ansi_codes(&report.page(examination)).into_owned();
        assert!(view.height(&page) <= view.rows, "it does not fit:\n{page}");
        format!("{:─<columns$}\n{page}", format!("── {columns} x {rows} "))
    });
    insta::assert_snapshot!(name, panes.join("\n"), "the pane");
}

#[test]
fn accepted() {
    let mut examination = judged(&[("Accepted", ""); 3]);
    let file = "target/submit/cf1-a-sum.rs".into();
    let mut submission = Submission { file, size: 9000, ..Submission::default() };
    submission.edition = cargo_metadata::Edition::E2024;
    submission.recipient.name = "codeforces".into();
    submission.recipient.size_limit = Some(1 << 16);
    examination.submission = Some(submission);
    assert_pane("accepted", &examination);
}

#[test]
fn of_many_cases_the_rejected_ones_get_the_rows() {
    let mut cases = vec![("Accepted", ""); 4];
    cases.extend([("TimeLimit", "too slow"), ("MemoryLimit", "too large"), ("Unchecked", "")]);
    cases.extend([("OutputLimit", "too long"), ("Accepted", "")]);
    assert_pane("many_cases", &judged(&cases));
}

#[test]
fn wrong_answers() {
    let wrong = ("WrongAnswer", "the reason");
    let rows =
        |word| lines(5000, |n| if n == 3000 { format!("row ^{word}") } else { format!("row {n}") });
    let files = [
        ("Input", "1\n"),
        ("Expected", &rows("3000")),
        ("Output", &rows("wrong")),
        ("Stderr", "hint\n"),
    ];
    assert_failure("far_into_the_output", wrong, &files, json!({}));

    let wide = |last| format!("{}\n{}^{last}\n", "7 ".repeat(900), "1\n".repeat(11));
    let files = [("Input", "1\n"), ("Expected", &wide(2)), ("Output", &wide(3))];
    assert_failure("one_wide_line", wrong, &files, json!({}));

    let files = [("Input", "1\n"), ("Expected", "^YES\n"), ("Output", "^Yes\n")];
    let passing = |check| json!({ "other_check": { "Passing": check } });
    assert_failure("letter_case", wrong, &files, passing(json!("tokens-any-case")));

    let files = [("Input", "22 7\n"), ("Expected", "^3.142857\n"), ("Output", "^3.14\n")];
    assert_failure("two_decimals", wrong, &files, passing(json!({ "tolerance": 1e-3 })));

    let japanese = |last| format!("{}^{last}\n", "こんにちは ".repeat(12));
    let files = [
        ("Input", &*"世界".repeat(30)),
        ("Expected", &japanese("はい")),
        ("Output", &japanese("いいえ")),
    ];
    assert_failure("wide_characters", wrong, &files, json!({}));

    let dialogue = lines(60, |n| if n % 2 == 0 { format!(">? {n}") } else { "<less".into() });
    assert_failure("dialogue", wrong, &[("Input", "100\n"), ("Dialogue", &dialogue)], json!({}));
}

#[test]
fn unchecked_cases() {
    let assert_unchecked = |name: &str, files: &[(&str, &str)]| {
        let folder = TempDir::new().unwrap();
        let mut examination = judged(&[("Unchecked", "")]);
        let result = &mut examination.judgement.results[0];
        result.needs_manual_check = true;
        result.files = from_value(case_files(&folder, files)).unwrap();
        assert_pane(name, &examination);
    };
    let answer = lines(13, |n| format!("{}{n} {}", if n == 4 { "^" } else { "" }, "1 ".repeat(22)));
    let output = answer.replace("^4", "^0").replace("\n7", "\n0").lines().take(11).join("\n");
    assert_unchecked(
        "beside_its_answer",
        &[("Input", "13\n"), ("Expected", &answer), ("Output", &output)],
    );
    let large = lines(20_000, |n| format!("{n} {n}"));
    assert_unchecked("large_without_an_answer", &[("Input", &large), ("Output", &large)]);
    assert_unchecked(
        "wide_without_an_answer",
        &[("Input", &"7 ".repeat(9000)), ("Output", "63000\n")],
    );
}

#[test]
fn runtime_error() {
    let stderr =
        lines(50, |n| format!("n = {n}")) + "thread 'main' panicked at src/main.rs:5:9:\nno\n";
    let files = [("Input", "50\n"), ("Expected", "7\n"), ("Output", ""), ("Stderr", &stderr)];
    assert_failure("runtime_error", ("RuntimeError", "the reason"), &files, json!({}));
}

#[test]
fn compile_errors() {
    let error = |n| {
        format!(
            "error[E0425]: cannot find value `x{n}`\n --> src/main.rs:{n}:5\n  |\n{n} |     x{n};\n  |     ^^\n"
        )
    };
    let objection =
        Some(Objection::CompileError(format!("it does not compile\n{}", lines(9, error))));
    assert_pane("compile_errors", &Examination { objection, ..judged(&[]) });
}
