//! Contests' data and checkers, as they are published.

use crate::judge::judge;
use crate::scratch::{Scratch, problem, run};

const DOUBLE: &str = "read n; echo $((n * 2))";

fn with_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with_problem("");
    for (path, text) in files {
        scratch.write(&format!("fixtures/p/{path}"), text);
    }
    scratch
}

#[test]
fn every_layout_is_found_and_run_in_natural_order() {
    let scratch = with_files(&[
        ("secret/10.in", "1"),
        ("secret/10.ans", "2"),
        ("secret/9.in", "2"),
        ("secret/9.out", "4"),
        ("secret/9.ans", "4\r\n"),
        ("tests/01", "3"),
        ("tests/01.a", "6"),
        ("abc/in/x.txt", "4"),
        ("abc/out/x.txt", "9"),
        ("sample/1.interaction", "<1\n>7"),
        ("secret/testdata.yaml", ""),
        ("invalid/bad.in", ""),
        ("invalid_input/empty.in", ""),
        ("input1.txt", "1"),
        ("mine.out", "1"),
    ]);
    let ran = judge(&scratch, DOUBLE).ends(1, &["3 AC, 1 WA"]);
    let rows = ran.stdout.lines().filter(|line| line.contains(" MB  "));
    let names: Vec<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    assert_eq!(names, ["abc/x", "secret/9", "secret/10", "tests/01"]);
    let unused: Vec<_> =
        ran.stderr.lines().filter_map(|line| line.strip_prefix("  fixtures/p/")).collect();
    assert_eq!(unused, ["input1.txt", "invalid_input/empty.in", "mine.out"]);
}

#[test]
fn packages_are_read_as_their_makers_mean_them() {
    let scratch = with_files(&[
        ("data/sample/1.in", "1"),
        ("data/sample/1.ans", "2"),
        ("data/sample/1.out", "two"),
        ("files/tests/validator-tests/01", "x"),
        ("files/tests/checker-tests/01", "2"),
        ("files/tests/checker-tests/01.a", "5"),
        ("input/input00.txt", "3"),
        ("output/output00.txt", "6"),
    ]);
    judge(&scratch, DOUBLE).ends(0, &["input00", "\n  2 AC\n"]);
}

#[test]
fn what_problem_yaml_asks_for_is_named_until_it_is_set() {
    for (yaml, setting) in [
        ("\u{feff}validator_flags: float_tolerance 1e-6\r\n", "check = { tolerance = 1e-6 }"),
        ("output_validator_args: [float_absolute_tolerance, 0.01]", "check = { tolerance = 0.01 }"),
        ("name: multi-pass\nlimits:\n  time_limit: 1.5", "time-limit-ms = 1500"),
        ("limits: { memory: 512 }", "memory-limit-mb = 512"),
        (
            "validation: custom\nvalidator_flags: a 1",
            "check = { checker = [\"FILE\", \"a\", \"1\"] }",
        ),
    ] {
        let judged = |settings| {
            let scratch = problem(settings);
            scratch.write("fixtures/p/problem.yaml", yaml);
            scratch.script("crates/p/FILE", "[ \"$4 $5\" = 'a 1' ] && exit 42");
            judge(&scratch, DOUBLE)
        };
        judged("").ends(0, &["problem.yaml", setting]);
        assert_eq!(judged(setting).ends(0, &["1 AC"]).stderr, "");
    }
}

#[test]
fn a_partial_score_is_a_rejection_whatever_the_exit_status() {
    let scratch = problem("check = { testlib-checker = \"check\" }");
    for (said, status, score) in [
        ("points 12.5 close", 7, "12.5"),
        ("partially correct (0) no", 0, "0"),
        ("partially correct (3) so so", 3, "3"),
    ] {
        scratch.script("crates/p/check", &format!("echo '{said}' >&2; exit {status}"));
        judge(&scratch, DOUBLE).ends(1, &["1 WA", &format!("a score of {score}\n")]);
    }
}

#[test]
fn data_that_cannot_be_judged_is_refused() {
    let twice = with_files(&[("a.in", "1"), ("a.ans", "2"), ("a.out", "3")]);
    judge(&twice, DOUBLE).ends(2, &["two different answers", "a.ans", "a.out"]);
    let passes = with_files(&[("a.in", "1"), ("problem.yaml", "type: [pass-fail, multi-pass]")]);
    judge(&passes, DOUBLE).ends(2, &["multi-pass"]);
    let scratch = problem("check = { checker = \"check\" }");
    scratch.script("crates/p/check", "echo 1 > \"$3nextpass.in\"; exit 42");
    judge(&scratch, DOUBLE).ends(2, &["multi-pass"]);
    run(&mut scratch.command("mkfifo", "fixtures/p/b.in")).ends(0, &[]);
    judge(&scratch, DOUBLE).ends(2, &["b.in is not a regular file"]);
}

#[test]
fn a_near_miss_names_the_setting_that_would_allow_it() {
    let scratch = with_files(&[("a.in", ""), ("a.ans", "YES 0.3333333")]);
    judge(&scratch, "echo Yes 0.3333333").ends(1, &["tokens-any-case"]);
    judge(&scratch, "echo YES 0.33333333333").ends(1, &["tolerance"]);
    assert!(!judge(&scratch, "echo Yes 0.5").ends(1, &[]).stdout.contains("check ="));
    let scratch = problem("check = \"tokens-any-case\"");
    scratch.write("fixtures/p/a.ans", "YES");
    judge(&scratch, "echo yEs").ends(0, &["1 AC"]);
}

const TESTLIB: &str = "cmp -s \"$2\" \"$3\" && exit 0; echo \"not $(cat \"$3\")\" >&2; exit 1";

#[test]
fn a_testlib_checker_rules_and_the_wrong_protocol_is_named() {
    let scratch = problem("check = { testlib-checker = \"check\" }");
    scratch.script("crates/p/check", TESTLIB);
    judge(&scratch, "echo 2").ends(0, &["1 AC"]);
    judge(&scratch, "echo 3").ends(1, &["1 WA", "not 2"]);
    for icpc in ["exit 42", "exit 43", "echo 'File \"c.py\" OSError' >&2; exit 1"] {
        scratch.script("crates/p/check", icpc);
        judge(&scratch, "echo 2").ends(2, &["check = { checker = "]);
    }
    let scratch = problem("check = { checker = \"check\" }");
    scratch.script("crates/p/check", TESTLIB);
    judge(&scratch, "echo 2").ends(2, &["check = { testlib-checker = "]);
}

#[test]
fn a_testlib_interactor_may_leave_its_ruling_to_a_checker() {
    let talk = "cat \"$1\"; read n; [ $n -gt 0 ] || exit 1; echo $n > \"$2\"";
    let scratch = problem("check = { testlib-interactor = \"talk\" }");
    scratch.script("crates/p/talk", talk);
    judge(&scratch, "read n; echo 0").ends(1, &["1 WA"]);
    judge(&scratch, "read n; echo 3").ends(0, &["1 AC", "nothing checks"]);
    let scratch = problem("check = { testlib-interactor = \"talk\", testlib-checker = \"check\" }");
    scratch.script("crates/p/talk", talk);
    scratch.script("crates/p/check", TESTLIB);
    judge(&scratch, "read n; echo 3").ends(1, &["1 WA", "not 2"]);
    judge(&scratch, DOUBLE).ends(0, &["1 AC"]);
}

#[test]
fn an_interactor_under_the_wrong_protocol_cannot_harm_the_answer() {
    let scratch = problem("check = { interactor = \"talk\" }");
    let answer = scratch.read("fixtures/p/a.ans");
    scratch.script("crates/p/talk", "cat \"$1\"; read n; echo seen > \"$2\"");
    judge(&scratch, DOUBLE).ends(2, &["check = { testlib-interactor = "]);
    assert_eq!(scratch.read("fixtures/p/a.ans"), answer);
}

#[test]
#[ignore = "needs g++ and python3; `just prove` runs it"]
fn sources_in_other_languages_are_programs_too() {
    let scratch = problem("check = { checker = \"check.py\" }");
    scratch.write("crates/p/check.py", "import sys\nsys.exit(42 if input() == '2' else 43)");
    scratch.write(
        "it's.cpp",
        "#include <cstdio>\n#include \"my answer.h\"\nint main() { puts(ANSWER); }",
    );
    scratch.write("my answer.h", "#define ANSWER \"2\"");
    let judge = || scratch.tool("judge p --solution it's.cpp");
    run(&mut judge()).ends(0, &["1 AC"]);
    let compiler = scratch.join("compiler");
    scratch.script("compiler", "echo >> calls; exec g++ \"$@\"");
    for (answer, status, calls) in [("\"2\"", 0, 1), ("\"2\"", 0, 1), ("\"3\"", 1, 2)] {
        scratch.write("my answer.h", format!("#define ANSWER {answer}"));
        run(judge().env("CXX", &compiler)).ends(status, &[]);
        assert_eq!(scratch.read("calls").len(), calls);
    }
    run(judge().env("CXX", "no-such-compiler"))
        .ends(2, &["needs the C++ compiler no-such-compiler"]);
    scratch.write("my answer.h", "");
    run(&mut judge()).ends(1, &["CE", "ANSWER"]);
}
