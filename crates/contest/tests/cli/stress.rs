use crate::scratch::Scratch;

/// The input is a line of SIZE to SIZE + 6 letters, and the answer is the same line.
fn problem() -> Scratch {
    let scratch = Scratch::with_problem("generator = \"generate\"\nreference = \"refer\"");
    scratch.script("crates/p/generate", "printf \"%0$(($2 + ($1 + 3) % 7))d\\n\" 0");
    scratch.script("crates/p/refer", "read line; echo $line");
    scratch
}

#[test]
fn a_right_solution_passes_and_saves_nothing() {
    let scratch = problem();
    scratch.contest("stress p --solution crates/p/refer --runs 20").ends(0, &["20 runs passed"]);
    assert!(!scratch.join("fixtures").exists());
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn a_failure_is_shrunk_saved_once_and_can_be_reproduced() {
    let scratch = problem();
    scratch.script("wrong", "read line; [ ${#line} -ge 3 ] || echo $line");
    scratch.write("fixtures/p/stress-1.in", "mine");
    let found = scratch.contest("stress p --solution wrong --seed 5 --runs 1 --size 90");
    let found = found.ends(1, &["WA with seed 5 and size 90", "saved as fixtures/p/stress-2.in"]);
    assert_eq!(scratch.read("fixtures/p/stress-1.in"), "mine");
    assert_eq!(scratch.read("fixtures/p/stress-2.in"), "000\n");
    assert_eq!(scratch.read("fixtures/p/stress-2.ans"), "000\n");

    let command = found.stdout.lines().find_map(|line| line.split_once("contest ")).unwrap().1;
    scratch.contest(command).ends(1, &["already saved as fixtures/p/stress-2.in"]);
}

#[test]
fn a_helper_that_crashes_is_not_the_solutions_fault() {
    for (file, role) in [("generate", "generator"), ("refer", "reference")] {
        let scratch = problem();
        scratch.script("wrong", "exit 1");
        scratch.script(&format!("crates/p/{file}"), "echo oops >&2; exit 7");
        scratch
            .contest("stress p --solution wrong --seed 3")
            .ends(2, &[&format!("the {role} failed"), "seed 3", "oops"]);
        assert!(!scratch.join("fixtures").exists());
    }
    Scratch::with_problem("").contest("stress p").ends(2, &["p has no generator"]);
}

#[test]
fn a_generator_that_tries_nothing_is_not_a_pass() {
    for (commands, phrase) in
        [("echo", "printed nothing"), ("echo 1", "the same input in all 5 runs")]
    {
        let scratch = problem();
        scratch.script("crates/p/generate", commands);
        scratch.contest("stress p --solution crates/p/refer --runs 5").ends(2, &[phrase]);
    }
}

#[test]
fn runs_of_a_solution_that_has_since_changed_are_no_pass() {
    let scratch = problem();
    scratch.script(
        "crates/p/generate",
        "echo $1; echo \"fn main() {} // $1\" >\"${0%/*}/src/main.rs\"",
    );
    scratch.script("crates/p/refer", "");
    scratch.contest("stress p --runs 3").ends(2, &["main.rs changed during the stress test"]);
}

#[test]
fn every_program_gets_the_same_line_endings() {
    let scratch = problem();
    scratch.script("crates/p/generate", "printf '%s\\r\\n' $1");
    scratch.script("crates/p/refer", "wc -c");
    scratch.contest("stress p --solution crates/p/refer --runs 5").ends(0, &["5 different inputs"]);
}

#[test]
fn a_failure_survives_a_failed_shrinking_and_completes_a_saved_input() {
    let scratch = problem();
    scratch.script("crates/p/generate", "[ $2 = 9 ] && echo 1");
    scratch.script("wrong", "echo 2");
    scratch.write("fixtures/p/mine.in", "1\r\n");
    let ran = scratch.contest("stress p --solution wrong --runs 1 --size 9");
    ran.ends(1, &["shrinking stopped early", "already saved as fixtures/p/mine.in"]);
    assert_eq!(scratch.read("fixtures/p/mine.ans"), "1\n");
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn a_generator_alone_finds_overflows_and_reaches_the_size() {
    let scratch = Scratch::with_problem("generator = \"generate\"");
    scratch.script("crates/p/generate", "echo $2");
    let source = "fn main() {\n let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n print!(\"{}\", n * n) }";
    scratch.write("crates/p/src/main.rs", source);
    scratch
        .contest("stress p --runs 5")
        .ends(0, &["answers were compared in 0 of", "the slowest took"]);
    scratch
        .contest("stress p --runs 3 --size 65536")
        .ends(1, &["main.rs:3:", "multiply with overflow", "size 65536"]);
}

#[test]
fn the_input_that_a_reference_crashes_on_is_shown() {
    let scratch = problem();
    scratch.script("crates/p/refer", "exit 7");
    scratch
        .contest("stress p --solution crates/p/refer --seed 4 --runs 1 --size 3")
        .ends(2, &["input:\n    000\n"]);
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
    let scratch = problem();
    scratch.script("crates/p/generate", "echo $1");
    scratch.script("crates/p/refer", "read n; while [ $n = 37 ]; do :; done; echo $n");
    let ran = scratch.contest("stress p --solution /bin/cat --runs 100 --seed 1");
    ran.ends(0, &["compared in 99 of", "did not answer has seed 37", "input:\n    37"]);
}

#[test]
fn a_saved_answer_that_the_reference_contradicts_is_named() {
    let scratch = problem();
    scratch.script("crates/p/generate", "[ $2 = 9 ] && echo 1");
    scratch.write("fixtures/p/stress-1.in", "1\n");
    scratch.write("fixtures/p/stress-1.ans", "5\n");
    let ran = scratch.contest("stress p --solution /bin/echo --runs 1 --size 9");
    ran.ends(1, &["fixtures/p/stress-1.ans differs from the reference's"]);
}

#[test]
fn under_no_check_the_summary_says_why_the_reference_was_not_used() {
    let scratch = problem();
    scratch
        .write("crates/p/Cargo.toml", scratch.read("crates/p/Cargo.toml") + "\ncheck = \"none\"");
    scratch.contest("stress p --solution /bin/cat --runs 3").ends(0, &["`check` is \"none\""]);
}
