//! Making cases, and the files that a case is given in.

use crate::scratch::{Ran, Scratch, problem, run};
use crate::transcript::Transcript;
use std::fs::File;

fn add(scratch: &Scratch, name: &str, typed: &str) -> Ran {
    scratch.write("typed", typed);
    run(scratch.tool(&format!("add p {name}")).stdin(File::open(scratch.join("typed")).unwrap()))
}

#[test]
fn a_case_is_made_of_what_is_typed_and_replaces_nothing() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    add(&scratch, "", "\u{feff}1 2\r\n3\r\n--- \r\n6").exits(0).stdout_has(&["case-1.in"]);
    assert_eq!(scratch.read("fixtures/p/case-1.in"), "1 2\n3\n");
    assert_eq!(scratch.read("fixtures/p/case-1.ans"), "6\n");
    add(&scratch, "", "4\r5\r").exits(0).record_stdout();
    for (name, typed) in [("A", "5"), ("../up", "5"), ("b", "\n---\n5"), ("b", "1\n---\n2\n---\n3")]
    {
        add(&scratch, name, typed).fails();
    }
    assert_eq!(scratch.read("fixtures/p/a.in"), "1\n");
    assert_eq!(scratch.join("fixtures/p").read_dir().unwrap().count(), 5);
}

#[test]
fn a_problem_may_read_and_write_named_files() {
    let _transcript = Transcript::start();
    let scratch = problem("input-file = \"cow.in\"\noutput-file = \"cow.out\"");
    scratch.write("fixtures/p/b.in", "0");
    scratch.write("fixtures/p/b.ans", "2");
    let source = r#"fn main() {
        let n: u8 = std::fs::read_to_string("cow.in").unwrap().trim().parse().unwrap();
        if n > 0 { std::fs::write("cow.out", (n + 1).to_string()).unwrap() } else { print!("2") }
    }"#;
    scratch.solution(source);
    scratch.contest("judge p").exits(1).record_verdicts();
    assert_eq!(scratch.contest("run p a").exits(0).stdout, "2");
    assert!(!scratch.has("cow.out"));
    scratch.solution("fn main() { std::io::stdin().lines().next().unwrap(); }");
    scratch.contest("judge p").exits(1).record_verdicts();
    problem("output-file = \"../cow.out\"").contest("judge p").fails();
}

#[test]
fn fixtures_that_no_problem_has_are_named() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    scratch.write("fixtures/old/a.in", "");
    scratch.write("fixtures/other/a.in", "");
    scratch.contest("judge p").fails();
}
