use crate::scratch::Scratch;
use crate::transcript::Transcript;

/// The input is a line of SIZE to SIZE + 6 letters, and the answer is the same line.
fn problem() -> Scratch {
    let scratch = Scratch::with_problem("generator = \"generate\"\nreference = \"refer\"");
    scratch.script("crates/p/generate", "printf \"%0$(($2 + ($1 + 3) % 7))d\\n\" 0");
    scratch.script("crates/p/refer", "read line; echo $line");
    scratch
}

#[test]
fn a_right_solution_passes_and_saves_nothing() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch
        .contest("stress p --solution crates/p/refer --runs 20 --seed 1")
        .exits(0)
        .record_stdout();
    assert!(!scratch.has("fixtures"));
}

#[test]
fn a_failure_is_shrunk_saved_once_and_can_be_reproduced() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.script("wrong", "read line; [ ${#line} -ge 3 ] || echo $line");
    scratch.write("fixtures/p/stress-1.in", "mine");
    let found = scratch.contest("stress p --solution wrong --seed 5 --runs 1 --size 90");
    let found = found.exits(1).record_stdout();
    assert_eq!(scratch.read("fixtures/p/stress-1.in"), "mine");
    assert_eq!(scratch.read("fixtures/p/stress-2.in"), "000\n");
    assert_eq!(scratch.read("fixtures/p/stress-2.ans"), "000\n");

    let command = found.stdout.lines().find_map(|line| line.split_once("contest ")).unwrap().1;
    scratch.contest(command).exits(1).record_stdout();
}

#[test]
fn a_helper_that_crashes_is_not_the_solutions_fault() {
    let _transcript = Transcript::start();
    for file in ["generate", "refer"] {
        let scratch = problem();
        scratch.script("wrong", "exit 1");
        scratch.script(&format!("crates/p/{file}"), "echo oops >&2; exit 7");
        scratch.contest("stress p --solution wrong --seed 3").fails();
        assert!(!scratch.has("fixtures"));
    }
    Scratch::with_problem("").contest("stress p").fails();
}

#[test]
fn a_generator_that_tries_nothing_is_not_a_pass() {
    let _transcript = Transcript::start();
    for commands in ["echo", "echo 1"] {
        let scratch = problem();
        scratch.script("crates/p/generate", commands);
        scratch.contest("stress p --solution crates/p/refer --runs 5").fails();
    }
}

#[test]
fn runs_of_a_solution_that_has_since_changed_are_no_pass() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.script(
        "crates/p/generate",
        "echo $1; echo \"fn main() {} // $1\" >\"${0%/*}/src/main.rs\"",
    );
    scratch.script("crates/p/refer", "");
    scratch.contest("stress p --runs 3").fails();
}

#[test]
fn every_program_gets_the_same_line_endings() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.script("crates/p/generate", "printf '%s\\r\\n' $1");
    scratch.script("crates/p/refer", "wc -c");
    scratch.contest("stress p --solution crates/p/refer --runs 5").exits(0).record_stdout();
}

#[test]
fn a_failure_survives_a_failed_shrinking_and_completes_a_saved_input() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.script("crates/p/generate", "[ $2 = 9 ] && echo 1");
    scratch.script("wrong", "echo 2");
    scratch.write("fixtures/p/mine.in", "1\r\n");
    let ran = scratch.contest("stress p --solution wrong --runs 1 --size 9");
    ran.exits(1).record_stdout().record_stderr();
    assert_eq!(scratch.read("fixtures/p/mine.ans"), "1\n");
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn a_generator_alone_finds_overflows_and_reaches_the_size() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("generator = \"generate\"");
    scratch.script("crates/p/generate", "echo $2");
    let source = "fn main() {\n let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n print!(\"{}\", n * n) }";
    scratch.solution(source);
    scratch.contest("stress p --runs 5").exits(0).record_stdout();
    scratch.contest("stress p --runs 3 --size 65536").exits(1).stdout_has(&[
        "main.rs:3:",
        "multiply with overflow",
        "size 65536",
    ]);
}

#[test]
fn the_input_that_a_reference_crashes_on_is_shown() {
    let scratch = problem();
    scratch.script("crates/p/refer", "exit 7");
    scratch
        .contest("stress p --solution crates/p/refer --seed 4 --runs 1 --size 3")
        .exits(2)
        .stderr_has(&["input:\n    000\n"]);
}

#[test]
fn the_solution_runs_at_every_size_whatever_the_reference_can_do() {
    let scratch = problem();
    scratch.script("crates/p/generate", "echo $2 $1");
    scratch
        .script("crates/p/refer", "read size seed; while [ $size -gt 8 ]; do :; done; echo $size");
    scratch.script("solution", "read size seed; [ $size = 20 ] && exit 3; echo $size");
    let mut tool = scratch.tool("stress p --solution solution --runs 200");
    let mut tool = tool.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let first =
        std::io::BufRead::lines(std::io::BufReader::new(tool.stdout.take().unwrap())).next();
    tool.kill().and(tool.wait()).unwrap();
    let first = first.unwrap().unwrap();
    assert!(first.contains("RE with") && first.contains("size 20"), "{first}");
}

#[test]
fn an_input_that_the_reference_hangs_on_is_shown_and_costs_no_other() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.script("crates/p/generate", "echo $1");
    scratch.script("crates/p/refer", "read n; while [ $n = 37 ]; do :; done; echo $n");
    let ran = scratch.contest("stress p --solution /bin/cat --runs 100 --seed 1");
    ran.exits(0).record_stdout();
}

#[test]
fn a_saved_answer_that_the_reference_contradicts_is_named() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.script("crates/p/generate", "[ $2 = 9 ] && echo 1");
    scratch.write("fixtures/p/stress-1.in", "1\n");
    scratch.write("fixtures/p/stress-1.ans", "5\n");
    let ran = scratch.contest("stress p --solution /bin/echo --runs 1 --size 9");
    ran.exits(1).record_stderr();
}

#[test]
fn under_no_check_the_summary_says_why_the_reference_was_not_used() {
    let _transcript = Transcript::start();
    let scratch = problem();
    scratch.append("crates/p/Cargo.toml", "\ncheck = \"none\"");
    scratch.contest("stress p --solution /bin/cat --runs 3").exits(0).record_stdout();
}
