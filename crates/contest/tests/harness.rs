//! The tests that `test_fixtures!` gives a problem. This program plays both parts: run again with
//! `PROBLEM` set, it is that problem's `tests/fixtures.rs`.

#[allow(dead_code)] // what only the other tests use
#[path = "cli/scratch.rs"]
mod scratch;

use libtest_mimic::{Arguments, Trial};
use scratch::{Ran, Scratch, run};
use std::{env, fs, process::ExitCode};

const ACCEPT: [(&str, &str); 1] = [("INSTA_UPDATE", "always")];
const SNAPSHOTS: &str = "crates/p/tests/snapshots";

fn main() -> ExitCode {
    if let Ok(folder) = env::var("PROBLEM") {
        return contest::run_fixture_tests("p", &folder, &format!("{folder}/solution"));
    }
    macro_rules! trials {
        ($($test:ident,)*) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
    }
    let trials = trials![
        an_unsolved_problem_is_skipped,
        accepting_cannot_bless_a_wrong_answer,
        a_changed_output_waits_for_review,
        each_case_has_a_snapshot_of_its_own_and_each_snapshot_a_case,
        without_an_answer_the_bundle_is_held_to_the_snapshot,
        a_large_output_has_a_small_snapshot_and_a_short_diff,
        a_wrong_solution_must_fail_some_fixture,
        no_change_of_an_output_escapes_its_snapshot,
        snapshots_of_earlier_releases_keep_passing,
    ];
    let trials =
        trials.into_iter().map(|trial| trial.with_ignored_flag(!cfg!(target_os = "linux")));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// A problem that doubles a number. A script stands for Cargo's build of it.
fn problem(settings: &str) -> Scratch {
    let scratch = Scratch::with_problem(settings);
    scratch.write("fixtures/p/a.in", "21\n");
    scratch.write("fixtures/p/a.ans", "42\n");
    solve(&scratch, "echo $((n * 2))");
    scratch
}

fn solve(scratch: &Scratch, commands: &str) {
    scratch.script("crates/p/solution", &format!("read n; {commands}"));
}

fn test(scratch: &Scratch, filter: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = scratch.command(env::current_exe().unwrap(), filter);
    command.env("PROBLEM", scratch.join("crates/p")).env("INSTA_WORKSPACE_ROOT", &**scratch);
    run(command.env("INSTA_UPDATE", "new").envs(variables.iter().copied()))
}

fn has(scratch: &Scratch, snapshot: &str) -> bool {
    scratch.join(SNAPSHOTS).join(snapshot).exists()
}

fn an_unsolved_problem_is_skipped() {
    test(&problem("unsolved = true"), "", &[]).ends(0, &["skipped", "0 passed"]);
}

fn accepting_cannot_bless_a_wrong_answer() {
    let scratch = problem("");
    solve(&scratch, "echo $((n * 3))");
    test(&scratch, "snapshot::", &ACCEPT).ends(101, &["expected `42`, found `63`"]);
    assert!(!has(&scratch, "a.snap"));
    scratch.write(&format!("{SNAPSHOTS}/a.snap"), "---\nsource: any\n---\n63\n");
    test(&scratch, "snapshot::", &[]).ends(0, &[]);
    test(&scratch, "answer::", &[]).ends(101, &["expected `42`, found `63`"]);
}

fn a_changed_output_waits_for_review() {
    let scratch = problem("");
    scratch.write(&format!("{SNAPSHOTS}/a.snap"), "---\r\nsource: any\r\n---\r\n63\r\n");
    test(&scratch, "snapshot::", &[]).ends(101, &["-63\n+42"]);
    // As `just review` and `cargo insta test` run them, the tests pass and still leave it to review.
    test(&scratch, "snapshot::", &[("INSTA_FORCE_PASS", "1")]).ends(0, &[]);
    assert!(has(&scratch, "a.snap.new"));
    test(&scratch, "snapshot::", &ACCEPT).ends(0, &[]);
    assert!(
        !has(&scratch, "a.snap.new")
            && scratch.read(&format!("{SNAPSHOTS}/a.snap")).ends_with("\n42\n")
    );
}

fn each_case_has_a_snapshot_of_its_own_and_each_snapshot_a_case() {
    let scratch = problem("");
    for (name, input) in
        [("b/c", "1"), ("b__c", "2"), ("b\\c", "3"), ("d/c", "4"), ("c.1", "5"), ("c.2", "6")]
    {
        scratch.write(&format!("fixtures/p/{name}.in"), input);
    }
    scratch.write("fixtures/p/input7.txt", "7");
    test(&scratch, "snapshot::", &[]).ends(101, &["snapshot::b/c", "not used", "input7.txt"]);
    test(&scratch, "snapshot::", &ACCEPT).ends(0, &[]);
    test(&scratch, "snapshot::", &[]).ends(0, &["8 passed"]);
    fs::remove_file(scratch.join("fixtures/p/d/c.in")).unwrap();
    test(&scratch, "snapshot::", &[]).ends(101, &["d/c.snap"]);
}

fn without_an_answer_the_bundle_is_held_to_the_snapshot() {
    let scratch = problem("");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    scratch.write("crates/p/src/main.rs", "fn main() { println!(\"42\") }");
    test(&scratch, "", &ACCEPT).ends(0, &["4 passed; 0 failed; 1 ignored"]);
    scratch.write(&format!("{SNAPSHOTS}/a.snap"), "---\nsource: any\n---\n41\n");
    test(&scratch, "bundle::", &[]).ends(101, &["not the snapshot", "-41\n+42"]);
}

fn a_large_output_has_a_small_snapshot_and_a_short_diff() {
    let (scratch, path) = (problem(""), format!("{SNAPSHOTS}/a.snap"));
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    let whole: String = (1..=50_000).map(|n| format!("{n}\n")).collect();
    scratch.write(&path, format!("---\nsource: any\n---\n{whole}"));
    solve(&scratch, "seq 50000");
    test(&scratch, "snapshot::a", &[]).ends(0, &[]);
    solve(&scratch, "seq 50000 | sed 's/0$/1/'");
    assert!(test(&scratch, "snapshot::a", &[]).ends(101, &["-10\n"]).stdout.lines().count() < 300);

    test(&scratch, "snapshot::a", &ACCEPT).ends(0, &[]);
    assert!(scratch.read(&path).len() < 64 << 10);
    test(&scratch, "snapshot::a", &[]).ends(0, &[]);
    solve(&scratch, "seq 50000 | sed 's/0$/1/; s/^23456$/x/'");
    test(&scratch, "snapshot::a", &[])
        .ends(101, &["-lines 23401 to 23500", "+lines 23401 to 23500"]);
}

fn a_wrong_solution_must_fail_some_fixture() {
    let scratch = problem("");
    scratch.write("crates/p/examples/p-wrong-constant.rs", "fn main() { println!(\"42\") }");
    test(&scratch, "wrong::", &[]).ends(101, &["passes every fixture"]);
    scratch.write("fixtures/p/b.in", "1");
    scratch.write("fixtures/p/b.ans", "2");
    test(&scratch, "wrong::", &[]).ends(0, &["1 passed"]);
}

fn no_change_of_an_output_escapes_its_snapshot() {
    let scratch = problem("");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    let outputs = [
        r"a\n",
        r"\na\n",
        r"---\na\n",
        r"a\n",
        r"a\n\n",
        "a",
        r"a\r\n",
        r"\376\n",
        r"\377\n",
        r"\n",
        "",
    ];
    for output in outputs {
        solve(&scratch, &format!("printf -- '{output}'"));
        test(&scratch, "snapshot::a", &[]).ends(101, &[]);
        test(&scratch, "snapshot::a", &ACCEPT).ends(0, &[]);
        test(&scratch, "snapshot::a", &[]).ends(0, &[]);
    }
}

fn snapshots_of_earlier_releases_keep_passing() {
    let scratch = problem("");
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    for (stored, output, status) in [
        ("a", r"a \r\n\n", 0),
        ("\na", r"\na", 0),
        ("\u{fffd}", r"\377", 0),
        ("a", r"\na", 101),
        ("a", r"---\na", 101),
    ] {
        scratch.write(&format!("{SNAPSHOTS}/a.snap"), format!("---\nsource: any\n---\n{stored}\n"));
        solve(&scratch, &format!("printf -- '{output}'"));
        test(&scratch, "snapshot::a", &[]).ends(status, &[]);
    }
}
