//! `test`, `diff` and `accept`, over several problems.

use crate::scratch::{Scratch, problem, run};
use crate::transcript::{Transcript, record};

const USES: &str = "[dependencies]\nlibrary.path = \"../library\"";

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}) }}")
}

/// Adds a problem whose case `a` has the answer 2.
fn add(scratch: &Scratch, name: &str, settings: &str, expression: &str) {
    scratch.package(
        name,
        &format!("[package.metadata.problem]\n{settings}"),
        "main.rs",
        &printing(expression),
    );
    scratch.write(&format!("fixtures/{name}/a.in"), "1\n");
    scratch.write(&format!("fixtures/{name}/a.ans"), "2\n");
}

#[test]
fn each_failure_is_reported_once_and_hides_no_other() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    for name in ["abc1-a", "abc1-b", "abc2-a"] {
        add(&scratch, name, "", "2");
    }
    add(&scratch, "new", "unsolved = true", "broken");
    scratch.contest("accept").exits(0).record_stdout().record_stderr();
    scratch.contest("test abc1").exits(0).record_stdout();

    add(&scratch, "abc1-a", "", "broken");
    add(&scratch, "abc1-b", "", "3");
    let red = scratch.contest("test").exits(101).stdout_has(&["abc2-a  1 "]).stdout;
    assert!(red.ends_with(": abc1-a, abc1-b (a)\n"), "{red}");
    for phrase in ["`3`", "cannot find value"] {
        assert_eq!(red.matches(phrase).count(), 1, "{red}");
    }
    scratch.contest("test abc1-b").exits(101).record_stdout();
    scratch.contest("test abc2 snapshot").exits(0).stdout_has(&["abc2-a  1 "]);
    scratch.contest("test abc2 --no-capture nothing answer").exits(0).stdout_has(&["abc2-a  1 "]);
    scratch.contest("test --no-capture answer").exits(101).stdout_has(&["abc2-a  1 "]);
    scratch.contest("test abc2 --list").exits(0).stdout_has(&["abc2-a bundle::a: test"]);
    scratch.contest("test abc2 nothing").fails();
}

#[test]
fn accepting_keeps_an_unsolved_problem_once_it_is_right() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    let manifest = "crates/p/Cargo.toml";
    add(&scratch, "p", "# Tests skip it.\nunsolved = true\ntitle = \"P\"", "3");
    scratch.write("fixtures/p/b.in", "");
    scratch.contest("accept p").exits(101).record_stdout();
    assert!(!scratch.has("crates/p/tests"));
    scratch.contest("diff p").exits(0).record_stderr();
    scratch.solution(printing("2"));
    scratch.contest("accept p").exits(0).record_stdout();
    assert!(scratch.read(manifest).ends_with("[package.metadata.problem]\ntitle = \"P\"\n"));

    scratch.solution(printing("\" 2\""));
    scratch.contest("accept p c").fails();
    scratch.contest("accept p b").exits(0).record_stdout();
    scratch.contest("diff").exits(101).record_stdout();
}

#[test]
fn accepting_keeps_nothing_that_judge_rejects() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    let nap = "{ std::thread::sleep(std::time::Duration::from_millis(900)); 2 }";
    add(&scratch, "slow", "unsolved = true\ntime-limit-ms = 100", nap);
    scratch.contest("accept slow").exits(101).record_stdout();
    add(&scratch, "slow", "time-limit-ms = 100", nap);
    scratch.contest("accept slow").exits(101).record_stdout();
    assert!(!scratch.has("crates/slow/tests"));
    scratch.contest("test slow bundle").exits(101).stdout_has(&["TLE"]);

    let settings = "[package.metadata.problem]\nunsolved = true\ncheck.interactor = \"unwritten\"";
    scratch.package("bare", settings, "main.rs", "fn main() { todo!() }");
    scratch.write("fixtures/bare/page/a.interaction", "<1\n>2\n");
    scratch.contest("accept bare").exits(101).record_stdout();
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn a_case_that_was_not_given_its_time_has_no_verdict() {
    let scratch = problem("time-limit-ms = 100");
    let nap =
        "let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(if n == 1 { 9999 } else { 900 }))";
    scratch.solution(printing(&format!("{{ {nap}; 2 }}")));
    scratch.write("fixtures/p/b.in", "2");
    scratch.write("fixtures/p/b.ans", "2");
    let said = scratch
        .contest("--fixtures p answer:: --test-threads 1")
        .exits(101)
        .stdout_has(&["answer::b"]);
    assert_eq!(said.stdout.matches("TLE").count(), 1, "{said:?}");
}

#[test]
fn every_command_but_a_debug_one_runs_the_judges_build() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    let flags = "(cfg!(ONLINE_JUDGE), cfg!(atcoder), cfg!(debug_assertions), cfg!(mine))";
    scratch.package(
        "library",
        "",
        "lib.rs",
        &format!("pub const FLAGS: (bool, bool, bool, bool) = {flags};"),
    );
    scratch.write(".cargo/config.toml", "build.rustflags = [\"--cfg=mine\"]");
    let both = format!("format!(\"{{:?}} {{}}\", {flags}, library::FLAGS == {flags})");
    for (name, judge, expected) in [
        ("p", "codeforces", "(true, false, false, false) true\n"),
        ("q", "atcoder", "(false, true, false, false) true\n"),
    ] {
        add(&scratch, name, &format!("judge = \"{judge}\"\n{USES}"), &both);
        scratch.write(&format!("fixtures/{name}/a.ans"), expected);
        assert_eq!(scratch.contest(&format!("run {name} a")).stdout, expected);
    }
    scratch.contest("accept").exits(0).record_stdout();
    assert_eq!(scratch.contest("run p a --debug").stdout, "(false, false, true, true) true\n");
    scratch.write("fixtures/p/a.ans", "(false, false, true, false) true");
    scratch.contest("judge p --debug").exits(0).stdout_has(&["1 AC"]);
}

#[test]
fn an_overflow_that_only_the_tests_meet_is_named_with_its_line() {
    let scratch = problem("");
    let source = "fn main() {\nlet all = std::hint::black_box([200u8, 58]);\nprintln!(\"{}\", all.iter().sum::<u8>()) }";
    scratch.solution(source);
    // The user's line comes from a backtrace, and under Wine that does not give it.
    let place = if cfg!(windows) { ".rs:" } else { "main.rs:3:" };
    scratch.contest("accept").exits(101).stdout_has(&[place, "attempt to add with overflow"]);
}

#[test]
fn accepting_removes_only_the_snapshot_of_a_fixture_that_is_gone() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    let has = |name: &str| scratch.join(format!("crates/p/tests/snapshots/{name}.snap")).exists();
    let rename =
        |old: &str, new: &str| std::fs::rename(scratch.join(old), scratch.join(new)).unwrap();
    scratch.solution(printing("2"));
    scratch.write("crates/p/tests/snapshots/own__test.snap", "---\nsource: own.rs\n---\n1\n");
    scratch.write(
        "crates/p/tests/snapshots/named.snap",
        "---\nsource: own.rs\nexpression: x\n---\n1\n",
    );
    scratch.contest("accept").exits(0);

    rename("fixtures/p", "fixtures/misnamed");
    scratch.contest("accept").exits(101).record_stdout();
    rename("fixtures/misnamed", "fixtures/p");
    rename("fixtures/p/a.in", "fixtures/p/b.in");
    rename("fixtures/p/a.ans", "fixtures/p/b.ans");
    scratch.contest("diff").exits(101).record_stdout();
    assert!(has("a"));
    scratch.contest("accept").exits(0).record_stdout();
    assert_eq!(["a", "b", "own__test", "named"].map(has), [false, true, true, true]);
    scratch.contest("test").exits(0);
}

#[test]
fn no_unit_test_is_skipped_wherever_it_is_written() {
    let scratch = Scratch::new();
    let fails = "#[test] fn fails() { panic!() }";
    scratch.write("outside.rs", fails);
    scratch.package(
        "library",
        "",
        "lib.rs",
        &format!("#[macro_export] macro_rules! check {{ () => {{ {fails} }} }}"),
    );
    for (name, more) in [
        ("by-macro", "library::check!();"),
        ("by-path", "#[path = \"../../../outside.rs\"] mod outside;"),
        ("does-not-compile", "#[cfg(test)] const N: u8 = broken;"),
        ("without", ""),
    ] {
        add(&scratch, name, USES, "2");
        scratch.write(&format!("crates/{name}/src/main.rs"), printing("2") + more);
    }
    let summary = ": by-macro (fails), by-path (outside::fails), does-not-compile\n";
    scratch.contest("test --test-threads=1 answer fails").exits(101).stdout_has(&[summary]);
}

#[test]
fn a_renamed_problem_keeps_its_examples() {
    let scratch = problem("");
    scratch.solution(printing("2"));
    scratch.write("crates/p/examples/a-wrong-sum-wrong-always-two.rs", printing("2"));
    scratch.write("crates/p/examples/a-wrong-sum-generator.rs", "fn main() { panic!(\"found\") }");
    scratch.contest("test p wrong").exits(101).stdout_has(&[": p (wrong::always-two)\n"]);
    scratch.contest("stress p").exits(2).stderr_has(&["found"]);
}

#[test]
fn accepting_keeps_the_users_comment_and_drops_ours() {
    let scratch = Scratch::new();
    add(&scratch, "p", "# Mine.\n# Tests skip the problem.\nunsolved = true\n", "2");
    scratch.contest("accept p").exits(0);
    assert!(scratch.read("crates/p/Cargo.toml").ends_with("]\n# Mine.\nunsolved = false\n"));
}

#[test]
fn accepting_makes_a_loose_snapshot_exact() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    let snapshot = "crates/p/tests/snapshots/a.snap";
    scratch.solution(printing("\"2 \""));
    scratch.write(snapshot, "---\nsource: any\n---\n2\n");
    scratch.contest("diff").exits(0).record_stdout();
    scratch.contest("accept").exits(0).record_stdout();
    assert!(scratch.read(snapshot).ends_with("---\n2 \n⟦end⟧\n"));
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn no_date_hides_a_change() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    let library = |n| format!("pub const N: u8 = {n};\n#[test] fn two() {{ assert_eq!(N, 2) }}");
    scratch.package("library", "", "lib.rs", &library(2));
    add(&scratch, "p", USES, "library::N");
    add(&scratch, "q", USES, "library::N");
    scratch.contest("accept").exits(0);
    scratch.contest("test").exits(0).stdout_has(&["library  1 "]);
    scratch.contest("run p a").exits(0).stdout_has(&["2"]);

    let copy = scratch.copy();
    copy.write_old("crates/p/src/main.rs", &printing("\"2 \""));
    copy.contest("accept").exits(0).record_stdout();
    scratch.contest("diff").exits(0).record_stdout();

    scratch.write_old("crates/library/src/lib.rs", &library(3));
    assert_eq!(scratch.contest("run p a").stdout, "3\n");
    scratch.contest("test").exits(101).stdout_has(&[": p (a), q (a), library"]);
    scratch.contest("test p bundle").exits(101).record_stdout();
    scratch.write_old("crates/library/src/lib.rs", "broken");
    let said = scratch.contest("diff").exits(101).stdout_has(&["p, q: library"]).stdout;
    assert_eq!(said.matches("error").count(), 1, "{said}");
}

#[test]
fn a_problem_has_its_own_features_and_its_own_tests() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    let library = "pub const N: u8 = if cfg!(feature = \"more\") { 3 } else { 2 };";
    scratch.package("library", "[features]\nmore = []", "lib.rs", library);
    add(&scratch, "p", USES, "library::N");
    add(&scratch, "q", &format!("{USES}\nlibrary.features = [\"more\"]"), "library::N - 1");
    scratch.contest("accept").exits(0).record_stdout();
    for (name, sum) in [("p", 2), ("q", 3)] {
        let test = format!("#[test] fn sum() {{ assert_eq!(1 + 1, {sum}) }}");
        scratch.write(&format!("crates/{name}/tests/own.rs"), test);
    }
    scratch.contest("test").exits(101).stdout_has(&["right: 3", ": q (sum)\n"]);
}

#[test]
fn no_unchecked_output_is_stored_while_a_case_rejects_the_solution() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    let snapshot = "crates/p/tests/snapshots/b.snap";
    scratch.write("fixtures/p/b.in", "");
    scratch.solution(printing("2"));
    scratch.contest("accept").exits(0).record_stdout();
    record("b.snap", &scratch.read(snapshot));
    scratch.solution(printing("3"));
    scratch.contest("accept").exits(101).record_stdout();
    for mode in ["always", "new"] {
        run(scratch.tool("--fixtures p snapshot::b").env("INSTA_UPDATE", mode)).exits(101);
    }
    assert!(scratch.read(snapshot).ends_with("\n2\n"));
    assert!(!scratch.join(format!("{snapshot}.new")).exists());
    scratch.contest("accept p b").exits(0).record_stdout();
    assert!(scratch.read(snapshot).ends_with("\n3\n"));
}

#[test]
fn an_output_that_varies_is_kept_only_if_something_confirms_it() {
    let _transcript = Transcript::start();
    let scratch = problem("check = { tolerance = 0.1 }");
    let nearly = |n| format!("{n} + 1e-9 * f64::from(std::process::id() % 1_000_000)");
    scratch.solution(printing(&nearly("2.0")));
    scratch.contest("accept").exits(0).record_stdout();
    assert!(scratch.read("crates/p/tests/snapshots/a.snap").ends_with("\n⟦varies⟧\n"));
    scratch.contest("diff").exits(0).record_stdout();
    scratch.write("fixtures/p/a.ans", "3");
    scratch.contest("diff").exits(101).stdout_has(&["WA"]);
    std::fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    scratch.contest("accept").exits(101).record_stdout();
}

#[test]
fn a_library_that_fails_is_named_with_its_test_and_gets_none_of_our_settings() {
    let scratch = Scratch::new();
    let warnings: String = (0..60).map(|n| format!("fn unused{n}() {{}}\n")).collect();
    let tests = r#"
        #[test] fn loud() { for _ in 0..999 { println!("noise") } panic!("the first cause") }
        #[test] fn quiet() { panic!("the second cause") }
        #[test] fn alone() {
            println!("said by a test that passes");
            let is_ours = |name: &str| name.starts_with("INSTA_") || name.starts_with("CARGO_BUILD_");
            assert_eq!(std::env::vars().find(|it| is_ours(&it.0)), None);
        }"#;
    scratch.package("library", "[lib]\ndoctest = false", "lib.rs", &(warnings + tests));
    scratch.package("many", "", "bin/a.rs", "fn main() {}");
    scratch.package("many", "", "bin/b.rs", "fn main() {}");
    add(&scratch, "p", "unsolved = true", "2");
    let test = |arguments| {
        let mut command = scratch.tool(arguments);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_BUILD_")) {
            command.env_remove(name);
        }
        run(&mut command)
    };
    let ran = test("test").exits(101).stdout_has(&["first cause", "second cause", " many."]);
    assert!(ran.stdout.ends_with(": library (loud, quiet)\n"), "{ran:?}");
    assert!(!ran.stdout.contains("unused"), "{ran:?}");
    test("test library --no-capture alone none").exits(0).stdout_has(&["said by a test"]);
}
