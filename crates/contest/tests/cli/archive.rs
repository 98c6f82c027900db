//! Contests' data and checkers, as they are published.

use crate::judge::judge;
use crate::scratch::{Scratch, problem, run};
use crate::transcript::Transcript;

const DOUBLE: &str = "read n; echo $((n * 2))";

const GIVES_30: &str = r#"#include <stdio.h>
#include <unistd.h>
int main(int n, char **args) { chdir(args[3]); fputs("30", fopen("score.txt", "w")); return 42; }"#;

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
    let ran = judge(&scratch, DOUBLE).exits(1).stdout_has(&["3 AC, 1 WA"]);
    let rows = ran.stdout.lines().filter(|line| line.contains(" MB  "));
    let names: Vec<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    assert_eq!(names, ["abc/x", "secret/9", "secret/10", "tests/01"]);
    let unused: Vec<_> =
        ran.stderr.lines().filter_map(|line| line.strip_prefix("  fixtures/p/")).collect();
    assert_eq!(
        unused,
        ["input1.txt", "invalid_input/empty.in", "secret/testdata.yaml", "mine.out"]
    );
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
    judge(&scratch, DOUBLE).exits(0).stdout_has(&["input00", "\n  2 AC\n"]);
}

#[test]
fn a_package_is_judged_as_it_says_unless_the_manifest_says_otherwise() {
    let absolute = "float_absolute_tolerance 1e-6";
    let relative = "float_relative_tolerance 1e-6";
    for (flags, answer, output, status) in [
        ("", "Yes", "yES", 0),
        ("case_sensitive", "Yes", "yES", 1),
        ("space_change_sensitive", "1 2\n", "1  2", 1),
        (absolute, "1000000.0", "1000000.9", 1),
        (relative, "1000000.0", "1000000.9", 0),
        (relative, "0", "0.0000001", 1),
        (relative, "10000000", "10000001", 0),
        (absolute, "0", "-0", 0),
        ("float_tolerance", "0", "0", 2),
    ] {
        let scratch = with_files(&[("data/secret/a.in", ""), ("data/secret/a.ans", answer)]);
        scratch.write("fixtures/p/problem.yaml", format!("\u{feff}validator_flags: {flags}\r\n"));
        judge(&scratch, &format!("echo '{output}'")).exits(status);
    }
    let limits = "limits: { time_limit: 1.5, memory: 512 }";
    for (settings, status, phrase) in [
        ("", 0, "1500 ms, 512 MB"),
        ("time-limit-ms = 2000\ncheck = \"tokens\"", 1, "2000 ms, 512 MB"),
    ] {
        let scratch = problem(settings);
        scratch.write("fixtures/p/problem.yaml", limits);
        scratch.write(
            "fixtures/p/data/secret/test_group.yaml",
            "output_validator_args: [float_tolerance, 0.1]",
        );
        judge(&scratch, "echo 2.1").exits(status).stdout_has(&[phrase]);
    }
}

#[test]
fn a_packages_validator_gets_its_flags_and_must_give_the_full_score() {
    let _transcript = Transcript::start();
    let scratch = problem("check = { checker = \"check\" }");
    scratch.write("fixtures/p/problem.yaml", "validation: custom score\nvalidator_flags: a 1");
    for (file, score, status) in
        [("score_multiplier", "1.0", 0), ("score_multiplier", "0.5", 1), ("score", "7", 2)]
    {
        scratch.script(
            "crates/p/check",
            &format!("echo {score} >\"$3{file}.txt\"; [ \"$4 $5\" = 'a 1' ] && exit 42"),
        );
        judge(&scratch, DOUBLE).exits(status).record_verdicts();
    }
    scratch.write("fixtures/p/data/secret/test_group.yaml", "max_score: 10");
    judge(&scratch, DOUBLE).exits(1).record_verdicts();
}

#[test]
fn a_legacy_package_has_its_limits_in_other_files() {
    let _transcript = Transcript::start();
    for (file, text, status) in [
        ("problem.yaml", "name: P", 0),
        (".timelimit", "\u{feff}2.5\r\n", 0),
        (".timelimit", "2,5", 2),
        ("domjudge-problem.ini", "probid='A'\rtimelimit='8'\r\n", 0),
        ("domjudge-problem.ini", ";timelimit=1\n\n TimeLimit = \"3\" ; slow", 0),
        ("domjudge-problem.ini", "name = P", 0),
    ] {
        let scratch = with_files(&[("x/data/secret/a.in", "1"), ("x/data/secret/a.ans", "2")]);
        scratch.write(&format!("fixtures/p/x/{file}"), text);
        judge(&scratch, DOUBLE).exits(status).record_verdicts().record_stderr();
    }
}

#[test]
fn a_package_has_its_cases_in_two_folders() {
    let scratch = with_files(&[("problem.yaml", ""), ("submissions/accepted/a.kt", "")]);
    for case in ["data/sample/1", "data/secret/g/1", "mine", "attachments/1", "data/bad/1"] {
        scratch.write(&format!("fixtures/p/{case}.in"), "1");
        scratch.write(&format!("fixtures/p/{case}.ans"), "2");
    }
    run(&mut scratch.command("ln", "-s nowhere fixtures/p/attachments/tool")).exits(0);
    let ran = judge(&scratch, DOUBLE).exits(0).stdout_has(&["mine", "\n  3 AC\n"]);
    assert!(ran.stderr.contains("data/bad/1.in") && !ran.stderr.contains("a.kt"), "{ran:?}");
    // An earlier release judged such an input, and may have stored a snapshot of it.
    scratch.write("crates/p/tests/snapshots/data/bad/1.snap", "---\nsource: any\n---\n2\n");
    scratch.contest("--fixtures p orphaned").exits(0).stdout_has(&["1 passed"]);
}

#[test]
fn a_rule_that_is_not_applied_is_refused_by_name() {
    let _transcript = Transcript::start();
    for (file, text) in [
        ("data/secret/testdata.yaml", "output_validator_flags: { name: v, flags: x }"),
        ("data/testdata.yaml", "grading: custom"),
        ("data/secret/a.yaml", "args: [--fast]"),
        ("data/secret/a.files/table.txt", ""),
        ("problem.yaml", "type: submit-answer"),
        ("domjudge-problem.ini", "special_compare = float"),
    ] {
        for (settings, status) in [("", 2), ("check = \"tokens\"", 0)] {
            let scratch = Scratch::with_problem(settings);
            for (path, text) in [
                ("problem.yaml", ""),
                ("data/secret/a.in", "1"),
                ("data/secret/a.ans", "2"),
                (file, text),
            ] {
                scratch.write(&format!("fixtures/p/{path}"), text);
            }
            judge(&scratch, DOUBLE).exits(status).record_verdicts().record_stderr();
        }
    }
    let scratch = with_files(&[
        ("problem.yaml", "validation: custom score"),
        ("output_validators/v.c", GIVES_30),
        ("data/secret/testdata.yaml", "grader_flags: avg\nrange: 0 100"),
        ("data/secret/g/a.in", "1"),
    ]);
    judge(&scratch, DOUBLE).fails();
}

#[test]
fn a_validators_own_scripts_and_a_polygon_package_are_refused_by_name() {
    let _transcript = Transcript::start();
    for script in ["output_validator/build", "output_validator/run"] {
        let scratch = with_files(&[
            ("problem.yaml", ""),
            ("output_validator/v.c", GIVES_30),
            (script, ""),
            ("a.in", ""),
        ]);
        judge(&scratch, DOUBLE).fails();
    }
    let limits = "time-limit-ms = 900\nmemory-limit-mb = 64\n";
    for (settings, status) in [(limits.into(), 2), (limits.to_owned() + "check = \"tokens\"", 0)] {
        let scratch = problem(&settings);
        scratch.write("fixtures/p/package/problem.xml", "<problem/>");
        judge(&scratch, DOUBLE).exits(status).record_verdicts().record_stderr();
    }
}

#[test]
fn an_item_of_a_list_is_one_argument() {
    let scratch = problem("check = { checker = \"check\" }");
    scratch.write("fixtures/p/problem.yaml", "");
    scratch.write(
        "fixtures/p/data/test_group.yaml",
        "output_validator_args: [\"two  words\", 1, true]",
    );
    scratch.script("crates/p/check", "[ \"$4|$5|$6\" = 'two  words|1|true' ] && exit 42");
    judge(&scratch, DOUBLE).exits(0).stdout_has(&["1 AC"]);
}

#[test]
fn a_partial_score_is_a_rejection_whatever_the_exit_status() {
    let _transcript = Transcript::start();
    let scratch = problem("check = { testlib-checker = \"check\" }");
    for (said, status) in [
        ("points 12.5 close", 7),
        ("partially correct (0) no", 0),
        ("partially correct (3) so so", 3),
    ] {
        scratch.script("crates/p/check", &format!("echo '{said}' >&2; exit {status}"));
        judge(&scratch, DOUBLE).exits(1).record_verdicts();
    }
}

#[test]
fn data_that_cannot_be_judged_is_refused() {
    let _transcript = Transcript::start();
    let twice = with_files(&[("a.in", "1"), ("a.ans", "2"), ("a.out", "3")]);
    judge(&twice, DOUBLE).fails();
    let passes = with_files(&[("a.in", "1"), ("problem.yaml", "type: [pass-fail, multi-pass]")]);
    judge(&passes, DOUBLE).exits(2).stderr_has(&["multi-pass"]);
    let scratch = problem("check = { checker = \"check\" }");
    scratch.script("crates/p/check", "echo 1 > \"$3nextpass.in\"; exit 42");
    judge(&scratch, DOUBLE).exits(2).stderr_has(&["multi-pass"]);
    run(&mut scratch.command("mkfifo", "fixtures/p/b.in")).exits(0);
    judge(&scratch, DOUBLE).fails();
}

#[test]
fn a_near_miss_names_the_setting_that_would_allow_it() {
    let scratch = with_files(&[("a.in", ""), ("a.ans", "YES 0.3333333")]);
    judge(&scratch, "echo Yes 0.3333333").exits(1).stdout_has(&["tokens-any-case"]);
    judge(&scratch, "echo YES 0.33333333333").exits(1).stdout_has(&["tolerance"]);
    assert!(!judge(&scratch, "echo Yes 0.5").exits(1).stdout.contains("check ="));
    let scratch = problem("check = \"tokens-any-case\"");
    scratch.write("fixtures/p/a.ans", "YES");
    judge(&scratch, "echo yEs").exits(0).stdout_has(&["1 AC"]);
}

const TESTLIB: &str = "cmp -s \"$2\" \"$3\" && exit 0; echo \"not $(cat \"$3\")\" >&2; exit 1";

#[test]
fn a_testlib_checker_rules_and_the_wrong_protocol_is_named() {
    let scratch = problem("check = { testlib-checker = \"check\" }");
    scratch.script("crates/p/check", TESTLIB);
    judge(&scratch, "echo 2").exits(0).stdout_has(&["1 AC"]);
    scratch.write("fixtures/p/b.in", "");
    judge(&scratch, "echo 3").exits(1).stdout_has(&["1 unchecked, 1 WA", "not 2"]);
    for icpc in ["exit 42", "exit 43", "echo 'File \"c.py\" OSError' >&2; exit 1"] {
        scratch.script("crates/p/check", icpc);
        judge(&scratch, "echo 2").exits(2).stderr_has(&["check = { checker = "]);
    }
    let scratch = problem("check = { checker = \"check\" }");
    scratch.script("crates/p/check", TESTLIB);
    judge(&scratch, "echo 2").exits(2).stderr_has(&["check = { testlib-checker = "]);
}

#[test]
fn a_testlib_interactor_may_leave_its_ruling_to_a_checker() {
    let _transcript = Transcript::start();
    let talk = "cat \"$1\"; read n; [ $n -gt 0 ] || exit 1; echo $n > \"$2\"";
    let scratch = problem("check = { testlib-interactor = \"talk\" }");
    scratch.script("crates/p/talk", talk);
    judge(&scratch, "read n; echo 0").exits(1).stdout_has(&["1 WA"]);
    judge(&scratch, "read n; echo 3").exits(2).record_verdicts();
    let scratch = problem("check = { testlib-interactor = \"talk\", testlib-checker = \"check\" }");
    scratch.script("crates/p/talk", talk);
    scratch.script("crates/p/check", TESTLIB);
    judge(&scratch, "read n; echo 3").exits(1).stdout_has(&["1 WA", "not 2"]);
    judge(&scratch, DOUBLE).exits(0).stdout_has(&["1 AC"]);
}

#[test]
fn a_helper_under_the_wrong_protocol_cannot_harm_a_fixture() {
    for role in ["interactor", "checker"] {
        let scratch = problem(&format!("check.{role} = \"talk\""));
        scratch.script("crates/p/talk", "cat \"$1\"; read n; echo seen > \"$2\"; echo > \"$1\"");
        judge(&scratch, DOUBLE).exits(2).stderr_has(&[&format!("check = {{ testlib-{role} = ")]);
        assert_eq!(scratch.read("fixtures/p/a.in") + &scratch.read("fixtures/p/a.ans"), "1\n2\n");
    }
}

#[test]
#[ignore = "needs g++ and python3; `just prove` runs it"]
fn sources_in_other_languages_are_programs_too() {
    let _transcript = Transcript::start();
    let scratch = problem("check = { checker = \"check.py\" }");
    scratch.write("crates/p/check.py", "import sys\nsys.exit(42 if input() == '2' else 43)");
    scratch.write(
        "it's.cpp",
        "#include <cstdio>\n#include \"my answer.h\"\nint main() { puts(ANSWER); }",
    );
    scratch.write("my answer.h", "#define ANSWER \"2\"");
    let judge = || scratch.tool("judge p --solution it's.cpp");
    run(&mut judge()).exits(0).stdout_has(&["1 AC"]);
    let compiler = scratch.join("compiler");
    scratch.script("compiler", "case $* in *-MM*) ;; *) echo >> calls; esac; exec g++ \"$@\"");
    for (answer, status, calls) in [("\"2\"", 0, 1), ("\"2\"", 0, 1), ("\"3\"", 1, 2)] {
        scratch.write("my answer.h", format!("#define ANSWER {answer}"));
        run(judge().env("CXX", &compiler)).exits(status);
        assert_eq!(scratch.read("calls").len(), calls);
    }
    run(judge().env("CXX", "no-such-compiler")).fails();
    scratch.write("my answer.h", "");
    run(&mut judge()).exits(1).stdout_has(&["CE", "ANSWER"]);
}

#[test]
fn a_checker_that_is_saved_while_it_compiles_is_compiled_again() {
    let scratch = problem("check = { checker = \"check.c\" }");
    scratch.write("crates/p/check.c", "#include \"ruling.h\"\nint main() { return RULING; }");
    scratch.write("crates/p/ruling.h", "#define RULING 42");
    let save = "case $* in *-MM*) ;; *) echo '#define RULING 43' >crates/p/ruling.h; esac";
    scratch.script("compiler", &format!("gcc \"$@\"; {save}"));
    scratch.script("solution", "");
    for _ in 0..2 {
        run(scratch.tool("judge p --solution solution").env("CC", "./compiler"))
            .exits(1)
            .stdout_has(&["1 WA"]);
    }
}
