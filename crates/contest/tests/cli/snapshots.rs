//! The tests that `test_fixtures!` gives a problem, as `cargo test` and cargo-insta run them.

use crate::scratch::{Ran, Scratch, repository, run};
use std::fs;

const ACCEPT: [(&str, &str); 1] = [("INSTA_UPDATE", "always")];
const SNAPSHOTS: &str = "crates/p/tests/snapshots";

/// A problem whose solution prints what a file holds, so that it is compiled only once.
fn problem(settings: &str) -> Scratch {
    let scratch = Scratch::with_problem(settings);
    scratch.write("fixtures/p/a.in", "21\n");
    scratch.write("fixtures/p/a.ans", "42\n");
    let copy =
        format!("std::fs::File::open({:?}).unwrap(), &mut std::io::stdout()", scratch.join("says"));
    scratch.solution(format!("fn main() {{ _ = std::io::copy(&mut {copy}) }}"));
    say(&scratch, "42\n");
    scratch
}

fn say(scratch: &Scratch, output: impl AsRef<[u8]>) {
    scratch.write("says", output);
}

fn test(scratch: &Scratch, filter: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = scratch.tool(&format!("--fixtures p {filter}"));
    run(command.env("INSTA_UPDATE", "new").envs(variables.iter().copied()))
}

fn has(scratch: &Scratch, snapshot: &str) -> bool {
    scratch.join(SNAPSHOTS).join(snapshot).exists()
}

#[test]
fn an_unsolved_problem_is_skipped() {
    test(&problem("unsolved = true"), "", &[]).exits(0).stdout_has(&["0 passed"]);
}

#[test]
fn accepting_cannot_bless_a_wrong_answer() {
    let scratch = problem("");
    say(&scratch, "63\n");
    test(&scratch, "snapshot::", &ACCEPT).exits(101).stdout_has(&["`42`", "`63`"]);
    assert!(!has(&scratch, "a.snap"));
    scratch.write(&format!("{SNAPSHOTS}/a.snap"), "---\nsource: any\n---\n63\n");
    test(&scratch, "snapshot::", &[]).exits(0);
    test(&scratch, "answer::", &[]).exits(101).stdout_has(&["`42`", "`63`"]);
}

#[test]
fn a_changed_output_waits_for_review() {
    let scratch = problem("");
    scratch.write(&format!("{SNAPSHOTS}/a.snap"), "---\r\nsource: any\r\n---\r\n63\r\n");
    test(&scratch, "snapshot::", &[]).exits(101).stdout_has(&["-63\n+42"]);
    // As `just review` and `cargo insta test` run them, the tests pass and still leave it to review.
    test(&scratch, "snapshot::", &[("INSTA_FORCE_PASS", "1")]).exits(0);
    assert!(has(&scratch, "a.snap.new"));
    test(&scratch, "snapshot::", &ACCEPT).exits(0);
    assert!(
        !has(&scratch, "a.snap.new")
            && scratch.read(&format!("{SNAPSHOTS}/a.snap")).ends_with("\n42\n")
    );
}

#[test]
fn each_case_has_a_snapshot_of_its_own_and_each_snapshot_a_case() {
    let scratch = problem("");
    for (name, input) in [
        ("b/c", "1"),
        ("b__c", "2"),
        #[cfg(unix)]
        ("b\\c", "3"),
        ("d/c", "4"),
        ("c.1", "5"),
        ("c.2", "6"),
    ] {
        scratch.write(&format!("fixtures/p/{name}.in"), input);
    }
    scratch.write("fixtures/p/input7.txt", "7");
    test(&scratch, "snapshot::", &[])
        .exits(101)
        .stdout_has(&["snapshot::b/c"])
        .stderr_has(&["input7.txt"]);
    test(&scratch, "snapshot::", &ACCEPT).exits(0);
    test(&scratch, "snapshot::", &[]).exits(0).stdout_has(&[if cfg!(unix) {
        "8 passed"
    } else {
        "7 passed"
    }]);
    fs::remove_file(scratch.join("fixtures/p/d/c.in")).unwrap();
    test(&scratch, "snapshot::", &[]).exits(101).stdout_has(&["d/c"]);
    // cargo-insta handles unreferenced snapshots only after the tests have passed.
    let list = scratch.join("used").display().to_string();
    test(&scratch, "snapshot::", &[("INSTA_SNAPSHOT_REFERENCES_FILE", &list)]).exits(0);
    assert!(has(&scratch, "d/c.snap") && !scratch.read("used").contains("d/c"));
}

#[test]
fn what_waits_for_review_has_its_verdict_and_goes_with_its_case() {
    let scratch = problem("");
    test(&scratch, "snapshot::", &[]).exits(101);
    assert!(scratch.read(&format!("{SNAPSHOTS}/a.snap.new")).contains("AC, confirmed"));
    scratch.write(&format!("{SNAPSHOTS}/own__test.snap.new"), "---\nsource: any\n---\n1\n");
    for kind in ["in", "ans"] {
        let [old, new] = ["a", "b"].map(|case| scratch.join(format!("fixtures/p/{case}.{kind}")));
        fs::rename(old, new).unwrap();
    }
    test(&scratch, "answer:: orphaned --no-capture", &[]).exits(0).stdout_has(&["2 passed"]);
    assert!(!has(&scratch, "a.snap.new") && has(&scratch, "own__test.snap.new"));
}

#[test]
fn a_snapshot_with_conflict_markers_is_an_error() {
    let scratch = problem("");
    let path = format!("{SNAPSHOTS}/a.snap");
    let conflict = |a, b| format!("<<<<<<< HEAD\n{a}\n=======\n{b}\n>>>>>>> other\n");
    let in_header = format!("---\n{}---\n42\n", conflict("source: a", "source: b"));
    for file in [format!("---\nsource: any\n---\n{}", conflict("42", "41")), in_header] {
        scratch.write(&path, &file);
        test(&scratch, "snapshot::a", &ACCEPT).exits(101).stdout_has(&["a.snap"]);
        assert_eq!(scratch.read(&path), file);
    }
}

#[test]
#[cfg(unix)]
fn a_snapshot_is_replaced_by_a_new_file_and_never_written_over() {
    let scratch = problem("");
    scratch.write("older", "---\nsource: any\n---\n41\n");
    fs::create_dir_all(scratch.join(SNAPSHOTS)).unwrap();
    fs::hard_link(scratch.join("older"), scratch.join(SNAPSHOTS).join("a.snap")).unwrap();
    test(&scratch, "snapshot::a", &ACCEPT).exits(0);
    assert!(scratch.read(&format!("{SNAPSHOTS}/a.snap")).ends_with("\n42\n"));
    assert!(scratch.read("older").ends_with("\n41\n"));
}

#[test]
fn without_an_answer_the_bundle_is_held_to_cargos_build() {
    let scratch = problem("");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    scratch.write(&format!("{SNAPSHOTS}/a.snap"), "---\nsource: any\n---\n41\n");
    // These are the variables of `cargo insta test --accept`.
    test(&scratch, "", &[("INSTA_FORCE_PASS", "1")])
        .exits(0)
        .stdout_has(&["4 passed; 0 failed; 1 ignored"]);
    let pending = scratch.read(&format!("{SNAPSHOTS}/a.snap.new"));
    assert!(pending.starts_with("---\nsource: \"crates/p/src/main.rs\"\ndescription"), "{pending}");
    scratch.solution("fn main() { println!(\"{}\", file!().contains(\"src\")) }");
    test(&scratch, "bundle::", &[]).exits(101).stdout_has(&["-true\n+false"]);
}

#[test]
fn a_large_output_has_a_small_snapshot_and_a_short_diff() {
    let scratch = problem("");
    let path = format!("{SNAPSHOTS}/a.snap");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    let whole: String = (1..=50_000).map(|n| format!("{n}\n")).collect();
    scratch.write(&path, format!("---\nsource: any\n---\n{whole}"));
    say(&scratch, &whole);
    test(&scratch, "snapshot::a", &[]).exits(0);
    let changed = whole.replace("0\n", "1\n");
    say(&scratch, &changed);
    assert!(
        test(&scratch, "snapshot::a", &[]).exits(101).stdout_has(&["-10\n"]).stdout.lines().count()
            < 300
    );

    test(&scratch, "snapshot::a", &ACCEPT).exits(0);
    assert!(scratch.read(&path).len() < 64 << 10);
    test(&scratch, "snapshot::a", &[]).exits(0);
    say(&scratch, changed.replace("\n23456\n", "\nx\n"));
    test(&scratch, "snapshot::a", &[]).exits(101).stdout_has(&["23401", "23500"]);
}

#[test]
fn a_wrong_solution_must_fail_some_fixture() {
    let scratch = problem("");
    scratch.write("crates/p/examples/p-wrong-constant.rs", "fn main() { println!(\"42\") }");
    test(&scratch, "wrong::", &[]).exits(101).stdout_has(&["p-wrong-constant"]);
    scratch.write("fixtures/p/b.in", "1");
    scratch.write("fixtures/p/b.ans", "2");
    test(&scratch, "wrong::", &[]).exits(0).stdout_has(&["1 passed"]);
}

#[test]
fn no_change_of_an_output_escapes_its_snapshot() {
    let scratch = problem("");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    let outputs: [&[u8]; 11] = [
        b"a\n",
        b"\na\n",
        b"---\na\n",
        b"a\n",
        b"a\n\n",
        b"a",
        b"a\r\n",
        b"\xfe\n",
        b"\xff\n",
        b"\n",
        b"",
    ];
    for output in outputs {
        say(&scratch, output);
        test(&scratch, "snapshot::a", &[]).exits(101);
        test(&scratch, "snapshot::a", &ACCEPT).exits(0);
        test(&scratch, "snapshot::a", &[]).exits(0);
    }
}

#[test]
fn snapshots_of_earlier_releases_keep_passing() {
    let scratch = problem("");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    for (stored, output, status) in [
        ("a", &b"a \r\n\n"[..], 0),
        ("\na", b"\na", 0),
        ("\u{fffd}", b"\xff", 0),
        ("a", b"\na", 101),
        ("a", b"---\na", 101),
    ] {
        scratch.write(&format!("{SNAPSHOTS}/a.snap"), format!("---\nsource: any\n---\n{stored}\n"));
        say(&scratch, output);
        test(&scratch, "snapshot::a", &[]).exits(status);
    }
}

#[test]
fn insta_hears_of_a_snapshot_that_passes() {
    let scratch = problem("");
    test(&scratch, "snapshot::", &ACCEPT).exits(0);
    let list = scratch.join("used").display().to_string();
    test(&scratch, "snapshot::", &[("INSTA_SNAPSHOT_REFERENCES_FILE", &list)]).exits(0);
    assert!(
        std::path::Path::new(scratch.read("used").trim_end())
            .ends_with(format!("{SNAPSHOTS}/a.snap"))
    );
}

#[test]
fn a_forced_update_rewrites_a_snapshot_that_passes() {
    let scratch = problem("");
    let path = format!("{SNAPSHOTS}/a.snap");
    let old = "---\nsource: old.rs\ndescription: exact\n---\n42\n";
    for (variable, is_rewritten) in [
        (("INSTA_UPDATE", "always"), false),
        (("INSTA_UPDATE", "force"), true),
        (("INSTA_FORCE_UPDATE", "1"), true),
    ] {
        scratch.write(&path, old);
        test(&scratch, "snapshot::a", &[variable]).exits(0);
        assert_eq!(scratch.read(&path).contains("crates/p/src/main.rs"), is_rewritten);
    }
}

#[test]
fn a_refusal_by_panic_passes_again() {
    let scratch = problem("");
    let solution =
        "fn main() { std::io::stdin().lines().next().expect(\"no\").unwrap(); print!(\"42\") }";
    scratch.solution(solution);
    scratch.write("fixtures/p/invalid/b.in", "");
    test(&scratch, "invalid", &ACCEPT).exits(0);
    test(&scratch, "invalid", &[]).exits(0).stdout_has(&["1 passed"]);
}

#[test]
fn accepting_adds_a_test_target_that_calls_an_installed_tool_and_holds_no_path() {
    let harness = repository().join("crates/contest/harness").display().to_string();
    let scratch = problem("");
    let dependency =
        format!("dependencies.contest = {{ package = \"contest-harness\", path = {harness:?} }}");
    scratch.append("Cargo.toml", &dependency);
    // It has no test target yet, as after `cargo new`.
    scratch.contest("accept").exits(0).stdout_has(&["crates/p/tests/fixtures.rs"]);
    assert!(!scratch.contest("accept").exits(0).stdout.contains("Cargo.toml"));
    let mut path = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    path.insert(0, std::path::Path::new(env!("CARGO_BIN_EXE_contest")).with_file_name(""));
    let cargo_test = |scratch: &Scratch| {
        run(scratch
            .command("cargo", "test answer")
            .env("PATH", std::env::join_paths(&path).unwrap()))
    };
    cargo_test(&scratch).exits(0).stdout_has(&["answer::a"]);
    let copy = scratch.copy();
    copy.write("fixtures/p/a.ans", "41");
    cargo_test(&copy).exits(101).stdout_has(&["`41`"]);
}
