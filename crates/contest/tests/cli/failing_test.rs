//! Picking the test that failed out of a case that holds many.

use crate::judge::judge;
use crate::scratch::{Scratch, problem};
use crate::transcript::Transcript;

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
    let _transcript = Transcript::start();
    let scratch = many(|k| format!("YES\n{k} {k}\n"));
    for wrong in ["echo NO", "echo YES; echo $k", "echo YES; echo $k $k $k"] {
        let commands = format!("if [ $k = 9 ]; then {wrong}; else echo YES; echo $k $k; fi");
        judge(&scratch, &each_test(&commands)).exits(1).record_stdout();
    }
}

#[test]
fn a_panic_is_shown_with_the_test_that_was_being_worked_on() {
    let _transcript = Transcript::start();
    let scratch = many(|k| format!("{k}\n"));
    let source = "use std::io::*;\nfn main() {
let mut out = BufWriter::new(stdout());
let mut lines = stdin().lines();
        let mut read = || lines.next().unwrap().unwrap().parse::<u32>().unwrap();
        for _ in 0..read() {
let k = read();
let n = read();
            #[cfg(debug_assertions)] eprintln!(\"only debug {n}\");
            assert!(k != 60);
            writeln!(out, \"{k}\").unwrap();
        }}";
    scratch.solution(source);
    scratch.contest("judge p").exits(1).record_stdout();
}

#[test]
fn nothing_is_claimed_of_a_solution_that_reads_everything_first() {
    let _transcript = Transcript::start();
    let scratch = many(|k| format!("{k}\n"));
    judge(&scratch, "[ $(wc -l) -ge 121 ] && seq 60 | sed 's/^9$/0/'").exits(1).record_stdout();
}

#[test]
fn a_case_that_fits_is_shown_whole_with_its_test_pointed_out() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.write("fixtures/p/a.in", "2\n1\n101\n2\n102\n");
    scratch.write("fixtures/p/a.ans", "1\n0\n");
    judge(&scratch, &each_test("echo $k")).exits(1).record_stdout();
}

#[test]
fn stress_picks_the_test_out_too() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("generator = \"generate\"\nreference = \"refer\"");
    scratch.script("crates/p/generate", "[ $2 = 9 ] && seq 99");
    scratch.script("crates/p/refer", "cat");
    scratch.script("wrong", "sed 's/^70$/0/'");
    let ran = scratch.contest("stress p --solution wrong --runs 1 --size 9");
    ran.exits(1).record_stdout();
}

#[test]
fn a_case_without_an_answer_shows_its_output_and_its_stderr() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.write("fixtures/p/mine.in", "20");
    judge(&scratch, "read n; echo $((n * 2)); echo \"n is $n\" >&2").exits(0).record_stdout();
}

#[test]
fn a_solution_that_reads_empty_lines_at_the_end_is_shown_with_the_right_stderr() {
    let _transcript = Transcript::start();
    // The answer to an empty test is 0, as are those of tests 7 and 8 and the wrong one of test 9.
    let scratch = many(|k| format!("{}\n", if (7..9).contains(&k) { 0 } else { k }));
    scratch.solution(
        r#"fn read() -> u32 {
            let mut line = String::new();
            std::io::stdin().read_line(&mut line).unwrap();
            line.trim().parse().unwrap_or(0)
        }
        fn main() {
            for test in 1..=read() {
                eprintln!("--- test {test}");
                let k = read();
                // Only the first test's line is random, so that the snapshot is not.
                let size = if k == 1 { 9 } else { 1 };
                eprintln!("{:?}", (k..k + size).collect::<std::collections::HashSet<_>>());
                let _n = read();
                #[cfg(not(ONLINE_JUDGE))]
                println!("n = {_n}");
                println!("{}", if (7..10).contains(&k) { 0 } else { k });
            }
        }"#,
    );
    scratch.contest("judge p").exits(1).record_stdout();
}

#[test]
fn the_local_build_adds_to_a_case_without_an_answer_unless_it_reads_its_own_file() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.write("fixtures/p/mine.in", "20");
    let solution = |local: &str| {
        let read =
            "let n: u8 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();";
        format!(
            "fn main() {{ #[cfg(not(ONLINE_JUDGE))] {local}; {read}\nprintln!(\"{{}}\", n + 255) }}"
        )
    };
    for local in ["eprintln!(\"only local\")", "std::fs::read(\"input.txt\").unwrap()", "missing()"]
    {
        scratch.solution(solution(local));
        scratch.contest("judge p").exits(1).record_stdout().record_stderr();
    }
}
