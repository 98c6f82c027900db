//! `test`, `diff` and `accept`, over several problems.

use crate::scratch::{Scratch, problem, run};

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
    let scratch = Scratch::new();
    for name in ["abc1-a", "abc1-b", "abc2-a"] {
        add(&scratch, name, "", "2");
    }
    add(&scratch, "new", "unsolved = true", "broken");
    scratch.contest("accept").ends(0, &["abc1-a a: AC, stored\n", "skipped, as unsolved: new"]);
    let green = scratch.contest("test abc1").ends(0, &[]).stdout;
    assert_eq!(green, "ok     abc1-a  1 case\nok     abc1-b  1 case\n2 passed.\n");

    add(&scratch, "abc1-a", "", "broken");
    add(&scratch, "abc1-b", "", "3");
    let red = scratch.contest("test").ends(101, &["ok     abc2-a"]).stdout;
    assert!(red.ends_with("\n1 passed, 2 failed: abc1-a, abc1-b (a)\n"), "{red}");
    for phrase in ["found `3`", "cannot find value"] {
        assert_eq!(red.matches(phrase).count(), 1, "{red}");
    }
    scratch.contest("test abc2 snapshot").ends(0, &["1 case"]);
    scratch.contest("test abc2 --no-capture nothing answer").ends(0, &["1 case"]);
    scratch.contest("test --no-capture answer").ends(101, &["ok     abc2-a  1 case"]);
    scratch.contest("test abc2 --list").ends(0, &["abc2-a bundle::a: test"]);
    scratch.contest("test abc2 nothing").ends(2, &["no case or test matches nothing"]);
}

#[test]
fn accepting_keeps_an_unsolved_problem_once_it_is_right() {
    let (scratch, manifest) = (Scratch::new(), "crates/p/Cargo.toml");
    add(&scratch, "p", "# Tests skip it.\nunsolved = true\ntitle = \"P\"", "3");
    scratch.write("fixtures/p/b.in", "");
    scratch.contest("accept p").ends(101, &["found `3`", "p is still unsolved"]);
    assert!(!scratch.join("crates/p/tests").exists());
    scratch.contest("diff p").ends(0, &["skipped, as unsolved: p"]);
    scratch.write("crates/p/src/main.rs", printing("2"));
    scratch.contest("accept p").ends(0, &["1 that an answer", "1 that nothing checked: p (b)\n"]);
    assert!(scratch.read(manifest).ends_with("[package.metadata.problem]\ntitle = \"P\"\n"));

    scratch.write("crates/p/src/main.rs", printing("\" 2\""));
    scratch.contest("accept p c").ends(2, &["p has no case c"]);
    assert!(
        !scratch.contest("accept p b").ends(0, &["p b: unchecked, stored"]).stdout.contains("@@")
    );
    scratch.contest("diff").ends(101, &["p a: AC", "-2\n+ 2", "1 can be accepted"]);
}

#[test]
fn accepting_keeps_nothing_that_judge_rejects() {
    let scratch = Scratch::new();
    let nap = "{ std::thread::sleep(std::time::Duration::from_millis(900)); 2 }";
    add(&scratch, "slow", "unsolved = true\ntime-limit-ms = 100", nap);
    scratch.contest("accept slow").ends(101, &["TLE on a", "still unsolved"]);
    add(&scratch, "slow", "time-limit-ms = 100", nap);
    scratch.contest("accept slow").ends(101, &["slow a: not stored: TLE"]);
    assert!(!scratch.join("crates/slow/tests").exists());
    scratch.contest("test slow bundle").ends(101, &["TLE"]);

    let settings = "[package.metadata.problem]\nunsolved = true\ncheck.interactor = \"unwritten\"";
    scratch.package("bare", settings, "main.rs", "fn main() { todo!() }");
    scratch.write("fixtures/bare/page/a.interaction", "<1\n>2\n");
    scratch.contest("accept bare").ends(101, &["RE on page/a", "still unsolved"]);
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn a_case_that_was_not_given_its_time_has_no_verdict() {
    let scratch = problem("time-limit-ms = 100");
    let nap =
        "let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(if n == 1 { 9999 } else { 900 }))";
    scratch.write("crates/p/src/main.rs", printing(&format!("{{ {nap}; 2 }}")));
    scratch.write("fixtures/p/b.in", "2");
    scratch.write("fixtures/p/b.ans", "2");
    let said = scratch.contest("--fixtures p answer:: --test-threads 1").ends(101, &["no verdict"]);
    assert_eq!(said.stdout.matches("TLE").count(), 1, "{said:?}");
}

#[test]
fn every_command_but_a_debug_one_runs_the_judges_build() {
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
    scratch.contest("accept").ends(0, &["2 that an answer"]);
    assert_eq!(scratch.contest("run p a --debug").stdout, "(false, false, true, true) true\n");
    scratch.write("fixtures/p/a.ans", "(false, false, true, false) true");
    scratch.contest("judge p --debug").ends(0, &["1 AC"]);
}

#[test]
fn an_overflow_that_only_the_tests_meet_is_named_with_its_line() {
    let scratch = problem("");
    let source = "fn main() {\nlet all = std::hint::black_box([200u8, 58]);\nprintln!(\"{}\", all.iter().sum::<u8>()) }";
    scratch.write("crates/p/src/main.rs", source);
    scratch.contest("accept").ends(101, &["main.rs:3:", "attempt to add with overflow"]);
}

#[test]
fn accepting_removes_only_the_snapshot_of_a_fixture_that_is_gone() {
    let scratch = problem("");
    let has = |name: &str| scratch.join(format!("crates/p/tests/snapshots/{name}.snap")).exists();
    let rename =
        |old: &str, new: &str| std::fs::rename(scratch.join(old), scratch.join(new)).unwrap();
    scratch.write("crates/p/src/main.rs", printing("2"));
    scratch.write("crates/p/tests/snapshots/own__test.snap", "---\nsource: own.rs\n---\n1\n");
    scratch.write(
        "crates/p/tests/snapshots/named.snap",
        "---\nsource: own.rs\nexpression: x\n---\n1\n",
    );
    scratch.contest("accept").ends(0, &[]);

    rename("fixtures/p", "fixtures/misnamed");
    scratch.contest("accept").ends(101, &["has no .in files"]);
    rename("fixtures/misnamed", "fixtures/p");
    rename("fixtures/p/a.in", "fixtures/p/b.in");
    rename("fixtures/p/a.ans", "fixtures/p/b.ans");
    scratch.contest("diff").ends(101, &["p a: removed", "\n-2\n", "1 removed: p (a)"]);
    assert!(has("a"));
    scratch.contest("accept").ends(0, &["p a: removed"]);
    assert_eq!(["a", "b", "own__test", "named"].map(has), [false, true, true, true]);
    scratch.contest("test").ends(0, &[]);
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
    let summary =
        "1 passed, 3 failed: by-macro (fails), by-path (outside::fails), does-not-compile\n";
    scratch.contest("test --test-threads=1 answer fails").ends(101, &[summary]);
}

#[test]
fn a_renamed_problem_keeps_its_examples() {
    let scratch = problem("");
    scratch.write("crates/p/src/main.rs", printing("2"));
    scratch.write("crates/p/examples/a-wrong-sum-wrong-always-two.rs", printing("2"));
    scratch.write("crates/p/examples/a-wrong-sum-generator.rs", "fn main() { panic!(\"found\") }");
    scratch.contest("test p wrong").ends(101, &["1 failed: p (wrong::always-two)\n"]);
    scratch.contest("stress p").ends(2, &["the generator failed", "found"]);
}

#[test]
fn accepting_keeps_the_users_comment_and_drops_ours() {
    let scratch = Scratch::new();
    add(&scratch, "p", "# Mine.\n# Tests skip the problem.\nunsolved = true\n", "2");
    scratch.contest("accept p").ends(0, &[]);
    assert!(scratch.read("crates/p/Cargo.toml").ends_with("]\n# Mine.\nunsolved = false\n"));
}

#[test]
fn accepting_makes_a_loose_snapshot_exact() {
    let (scratch, snapshot) = (problem(""), "crates/p/tests/snapshots/a.snap");
    scratch.write("crates/p/src/main.rs", printing("\"2 \""));
    scratch.write(snapshot, "---\nsource: any\n---\n2\n");
    scratch.contest("diff").ends(0, &["No output has changed."]);
    scratch.contest("accept").ends(0, &["now in the current format"]);
    assert!(scratch.read(snapshot).ends_with("---\n2 \n⟦end⟧\n"));
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn no_date_hides_a_change() {
    let scratch = Scratch::new();
    let library = |n| format!("pub const N: u8 = {n};\n#[test] fn two() {{ assert_eq!(N, 2) }}");
    scratch.package("library", "", "lib.rs", &library(2));
    add(&scratch, "p", USES, "library::N");
    add(&scratch, "q", USES, "library::N");
    scratch.contest("accept").ends(0, &[]);
    scratch.contest("test").ends(0, &["library  1 test\n3 passed."]);
    scratch.contest("run p a").ends(0, &["2"]);

    let copy = scratch.copy();
    copy.write_old("crates/p/src/main.rs", &printing("\"2 \""));
    copy.contest("accept").ends(0, &["p a: AC, stored"]);
    scratch.contest("diff").ends(0, &["No output has changed."]);

    scratch.write_old("crates/library/src/lib.rs", &library(3));
    assert_eq!(scratch.contest("run p a").stdout, "3\n");
    scratch.contest("test").ends(101, &["3 failed: p (a), q (a), library"]);
    scratch.contest("test p bundle").ends(101, &["as a bundle, WA"]);
    scratch.write_old("crates/library/src/lib.rs", "broken");
    let said = scratch.contest("diff").ends(101, &["p, q: library does not compile"]).stdout;
    assert_eq!(said.matches("error").count(), 1, "{said}");
}

#[test]
fn a_problem_has_its_own_features_and_its_own_tests() {
    let scratch = Scratch::new();
    let library = "pub const N: u8 = if cfg!(feature = \"more\") { 3 } else { 2 };";
    scratch.package("library", "[features]\nmore = []", "lib.rs", library);
    add(&scratch, "p", USES, "library::N");
    add(&scratch, "q", &format!("{USES}\nlibrary.features = [\"more\"]"), "library::N - 1");
    scratch.contest("accept").ends(0, &["2 accepted"]);
    for (name, sum) in [("p", 2), ("q", 3)] {
        let test = format!("#[test] fn sum() {{ assert_eq!(1 + 1, {sum}) }}");
        scratch.write(&format!("crates/{name}/tests/own.rs"), test);
    }
    scratch.contest("test").ends(101, &["right: 3", "1 failed: q (sum)\n"]);
}

#[test]
fn no_unchecked_output_is_stored_while_a_case_rejects_the_solution() {
    let (scratch, snapshot) = (problem(""), "crates/p/tests/snapshots/b.snap");
    scratch.write("fixtures/p/b.in", "");
    scratch.write("crates/p/src/main.rs", printing("2"));
    scratch.contest("accept").ends(0, &["2 accepted"]);
    assert!(scratch.read(snapshot).contains("nothing confirms"));
    scratch.write("crates/p/src/main.rs", printing("3"));
    scratch.contest("accept").ends(101, &["b: not stored", "while a rejects", "2 failed"]);
    for mode in ["always", "new"] {
        run(scratch.tool("--fixtures p snapshot::b").env("INSTA_UPDATE", mode)).ends(101, &[]);
    }
    assert!(scratch.read(snapshot).ends_with("\n2\n"));
    assert!(!scratch.join(format!("{snapshot}.new")).exists());
    scratch.contest("accept p b").ends(0, &["stored"]);
    assert!(scratch.read(snapshot).ends_with("\n3\n"));
}

#[test]
fn an_output_that_varies_is_kept_only_if_something_confirms_it() {
    let scratch = problem("check = { tolerance = 0.1 }");
    let nearly = |n| format!("{n} + 1e-9 * f64::from(std::process::id() % 1_000_000)");
    scratch.write("crates/p/src/main.rs", printing(&nearly("2.0")));
    scratch.contest("accept").ends(0, &["AC, with an output that varies between runs, stored"]);
    assert!(scratch.read("crates/p/tests/snapshots/a.snap").ends_with("\n⟦varies⟧\n"));
    scratch.contest("diff").ends(0, &["No output has changed."]);
    scratch.write("fixtures/p/a.ans", "3");
    scratch.contest("diff").ends(101, &["WA"]);
    std::fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    scratch.contest("accept").ends(101, &["not stored", "HashSet"]);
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
        let names = std::env::vars().map(|it| it.0);
        for name in names.filter(|it| it.starts_with("INSTA_") || it.starts_with("CARGO_BUILD_")) {
            command.env_remove(name);
        }
        run(&mut command)
    };
    let ran =
        test("test").ends(101, &["first cause", "second cause", "Nothing was tested in many"]);
    assert!(ran.stdout.ends_with("0 passed, 1 failed: library (loud, quiet)\n"), "{ran:?}");
    assert!(!ran.stdout.contains("unused"), "{ran:?}");
    test("test library --no-capture alone none").ends(0, &["said by a test", "1 passed"]);
}
