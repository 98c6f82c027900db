//! Picking the test that failed out of a case that holds many.

use crate::judge::judge;
use crate::scratch::{Scratch, problem};

/// Sixty tests of two lines each. Test k has the number k, and then the number 100 + k.
fn many(answer: impl Fn(u32) -> String) -> Scratch {
    let scratch = problem("");
    let tests: String = (1..=60).map(|k| format!("{k}\r\n{}\r\n", 100 + k)).collect();
    scratch.write("fixtures/p/a.in", format!("60\r\n{tests}\r\n"));
    scratch.write("fixtures/p/a.ans", (1..=60).map(answer).collect::<String>());
    scratch
}

fn each_test(commands: &str) -> String {
    format!("read t; while read k && read n; do echo \"seen $k\" >&2; {commands}; done")
}

#[test]
fn a_wrong_line_is_shown_with_its_input_its_answer_and_its_stderr() {
    let scratch = many(|k| format!("YES\n{k} {k}\n"));
    for (wrong, line) in
        [("echo NO", 17), ("echo YES; echo $k", 18), ("echo YES; echo $k $k $k", 18)]
    {
        let commands = format!("if [ $k = 9 ]; then {wrong}; else echo YES; echo $k $k; fi");
        let claim = format!("Line {line} was printed after reading input lines 18 to 19.");
        let said = judge(&scratch, &each_test(&commands))
            .ends(1, &[&claim, "19 | 109", "17 | YES", "seen 9"]);
        assert!(line == 17 || said.stdout.contains("18 | 9 9"), "{said:?}");
        assert!(!said.stdout.contains("seen 8") && !said.stdout.contains("seen 10"), "{said:?}");
    }
}

#[test]
fn a_panic_is_shown_with_the_test_that_was_being_worked_on() {
    let scratch = many(|k| format!("{k}\n"));
    let source = "use std::io::*;\nfn main() {
        let (mut out, mut lines) = (BufWriter::new(stdout()), stdin().lines());
        let mut read = || lines.next().unwrap().unwrap().parse::<u32>().unwrap();
        for _ in 0..read() {
            let (k, n) = (read(), read());
            #[cfg(debug_assertions)] eprintln!(\"only debug {n}\");
            assert!(k != 60);
            writeln!(out, \"{k}\").unwrap();
        }}";
    scratch.write("crates/p/src/main.rs", source);
    let said = scratch.contest("judge p");
    let said = said.ends(
        1,
        &["It failed after reading input lines 120 to 121.", "main.rs:8:", "only debug 160"],
    );
    assert!(!said.stdout.contains("only debug 159"), "{said:?}");
}

#[test]
fn nothing_is_claimed_of_a_solution_that_reads_everything_first() {
    let scratch = many(|k| format!("{k}\n"));
    let said =
        judge(&scratch, "[ $(wc -l) -ge 121 ] && seq 60 | sed 's/^9$/0/'").ends(1, &["found `0`"]);
    assert!(!said.stdout.contains("after reading"), "{said:?}");
}

#[test]
fn a_case_that_fits_is_shown_whole_with_its_test_pointed_out() {
    let scratch = problem("");
    scratch.write("fixtures/p/a.in", "2\n1\n101\n2\n102\n");
    scratch.write("fixtures/p/a.ans", "1\n0\n");
    judge(&scratch, &each_test("echo $k"))
        .ends(1, &["input lines 4 to 5", "\n    101", "\n  > 102", "> seen 2"]);
}

#[test]
fn stress_picks_the_test_out_too() {
    let scratch = Scratch::with_problem("generator = \"generate\"\nreference = \"refer\"");
    scratch.script("crates/p/generate", "[ $2 = 9 ] && seq 99");
    scratch.script("crates/p/refer", "cat");
    scratch.script("wrong", "sed 's/^70$/0/'");
    let ran = scratch.contest("stress p --solution wrong --runs 1 --size 9");
    ran.ends(1, &["Line 70 was printed after reading input line 70."]);
}

#[test]
fn one_wide_line_costs_no_other_line_its_place() {
    let scratch = problem("");
    let lines = |last| format!("{}\n{}{last}\n", "7 ".repeat(900), "1\n".repeat(11));
    scratch.write("fixtures/p/a.ans", lines(2));
    scratch.write("output", lines(3));
    let solution = format!("cat '{}'", scratch.join("output").display());
    judge(&scratch, &solution).ends(1, &["  1 | 7 7", "  2 | 1", " 13 | 3"]);
}

#[test]
fn a_case_without_an_answer_shows_its_output_and_its_stderr() {
    let scratch = problem("");
    scratch.write("fixtures/p/mine.in", "20");
    judge(&scratch, "read n; echo $((n * 2)); echo \"n is $n\" >&2")
        .ends(0, &["== mine", " 40 ", "n is 20"]);
}
