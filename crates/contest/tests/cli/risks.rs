//! The likely penalties that `s` and `submit` ask about.

use crate::scratch::{Scratch, problem};
use crate::submit::record_submissions;
use crate::terminal::{ASKING, READY, Terminal};
use crate::transcript::Transcript;

/// Solutions that print the right answer here, each with its word in the status line.
const RISKY: [(&str, &str); 3] = [
    ("overflows", "fn main() { print!(\"{}\", std::hint::black_box(255u8) + 3) }"),
    ("stderr", "fn main() { print!(\"{}\", dbg!(2)) }"),
    (
        "exits",
        "fn main() { print!(\"2\"); let _out = std::io::BufWriter::new(std::io::stdout()); std::process::exit(0) }",
    ),
];

fn submittable(settings: &str) -> Scratch {
    let scratch = problem(&format!("url = \"u\"\n{settings}"));
    record_submissions(&scratch);
    scratch
}

#[test]
fn s_and_submit_ask_about_each_risk() {
    let _transcript = Transcript::start();
    let scratch = submittable("");
    let mut terminal = Terminal::start(&mut scratch.tool("watch"));
    terminal.shows(READY);
    for (word, source) in RISKY {
        scratch.solution(source);
        terminal.shows(&format!("[p AC, {word}]"));
        terminal.record_question("s");
        terminal.press("n").shows(READY);
        scratch.contest("submit p").fails();
        assert!(!scratch.has("sent"));
    }
    scratch.contest("submit p --anyway").exits(0).stdout_has(&["Accepted"]);
}

#[test]
fn submit_asks_on_a_terminal() {
    let _transcript = Transcript::start();
    let scratch = submittable("check = \"none\"");
    scratch.solution(RISKY[1].1);
    for (key, status) in [("n", 2), ("y", 0)] {
        let mut terminal = Terminal::start(&mut scratch.tool("submit p"));
        terminal.shows("?");
        terminal.record_rows(5);
        terminal.press(key);
        assert_eq!(terminal.program.wait().unwrap().code(), Some(status));
        assert_eq!(scratch.has("sent"), key == "y");
    }
}

#[test]
fn s_judges_again_after_an_error() {
    let scratch = submittable("check.checker = \"check\"");
    scratch.script("crates/p/check", &format!("test -e {:?} || exit 42", scratch.join("full")));
    scratch.write("full", "");
    let mut terminal = Terminal::start(&mut scratch.tool("watch"));
    terminal.shows(READY);
    scratch.solution("fn main() { print!(\"2\") }");
    terminal.falls_quiet_with("[p error]");
    std::fs::remove_file(scratch.join("full")).unwrap();
    terminal.press("s").shows("[p AC]");
    terminal.shows(ASKING);
}
