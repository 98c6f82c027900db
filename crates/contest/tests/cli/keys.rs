//! The keys of `watch`, on a terminal.

use crate::scratch::{Scratch, eventually, problem};
use crate::submit::record_submissions;
use crate::terminal::Terminal;

pub const P: &str = "crates/p/src/main.rs";
pub const Q: &str = "crates/q/src/main.rs";
pub const QUESTION: &str = "Press y to confirm";

pub fn printing(text: &str) -> String {
    format!("fn main() {{ print!({text:?}) }}")
}

/// Two problems, whose answers are 2 and 3.
pub fn round() -> Scratch {
    let scratch = problem("url = \"https://example.com/p\"");
    scratch.package(
        "q",
        "[package.metadata.problem]\nurl = \"https://example.com/q\"",
        "main.rs",
        "fn main() {}",
    );
    scratch.write("fixtures/q/a.in", "");
    scratch.write("fixtures/q/a.ans", "3");
    scratch
}

pub fn watch(scratch: &Scratch, variables: &[(&str, &str)]) -> Terminal {
    let mut tool = scratch.tool("watch");
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "VISUAL", "EDITOR", "TMUX", "STY"] {
        tool.env_remove(name);
    }
    // As over SSH, so that no test reaches the real clipboard.
    tool.envs([("SSH_TTY", "test"), ("BROWSER", "true")]).envs(variables.iter().copied());
    let mut terminal = Terminal::start(&mut tool);
    terminal.shows("s submit");
    terminal
}

#[test]
fn only_a_y_after_the_question_submits() {
    let scratch = round();
    record_submissions(&scratch);
    let (mut terminal, is_sent) = (watch(&scratch, &[]), || scratch.join("sent").exists());
    terminal.press("s").shows("no problem is in focus");
    scratch.write(P, printing("2"));
    terminal.shows("[p AC]");
    let question = terminal.press("s").shows(QUESTION);
    for fact in
        ["Submit p with ./send?", "verdict: AC", "edition: 2021", "address: https://example.com/p"]
    {
        assert!(question.contains(fact) && !question.contains("before"), "{question}");
    }
    terminal.press("\x1b[200~y\x1b[201~").shows("Cancelled.");
    terminal.press("s").shows(QUESTION);
    terminal.press("yes").shows("Cancelled.");
    terminal.press("s").shows(QUESTION);
    scratch.write(P, printing("2\n"));
    terminal.press("y").shows("Cancelled, because");
    terminal.shows("[p …]");
    terminal.shows("[p AC]");
    assert!(!is_sent());

    terminal.press("s").shows(QUESTION);
    terminal.press("y").shows("[p AC, sent]");
    assert!(scratch.read("sent").contains(&printing("2\n")));
    terminal.press("s").shows("already been sent");
    terminal.press("\x03");
    assert_eq!(terminal.program.wait().unwrap().code(), Some(130));
}

#[test]
fn the_focus_follows_one_edit_or_an_arrow_and_nothing_else() {
    let scratch = round();
    record_submissions(&scratch);
    let mut terminal = watch(&scratch, &[]);
    let submits = |terminal: &mut Terminal, question| {
        terminal.press("s").shows(question);
        terminal.press("n").shows("Cancelled.");
    };
    scratch.write(Q, printing("3"));
    terminal.shows("[q AC]");
    scratch.write("crates/p/Cargo.toml", scratch.read("crates/p/Cargo.toml") + "\ntitle = \"P\"");
    terminal.shows("[p WA]");
    submits(&mut terminal, "Submit q with");

    // As after `git checkout`.
    for (file, text) in [(Q, "3 "), (P, "2")] {
        scratch.write(file, printing(text));
    }
    terminal.shows("[p AC]  [q AC]");
    submits(&mut terminal, "Submit q with");
    terminal.press("\x1b[D").shows("> p");
    submits(&mut terminal, "Submit p with");
}

#[test]
fn an_accepted_solution_is_copied_at_once_and_any_other_after_a_y() {
    let scratch = round();
    scratch.script("browser", "echo \"page $1\"; read key; echo \"left with $key\"");
    let mut terminal = watch(&scratch, &[("BROWSER", "./browser")]);
    scratch.write(P, printing("7"));
    terminal.shows("[p WA]");
    assert!(terminal.press("s").shows(QUESTION).contains("verdict: WA on a"));
    // This is `fn main() {` in Base64.
    terminal.press("y").shows("\x1b]52;c;Zm4gbWFpbigpIH");
    terminal.shows("cannot be confirmed");
    terminal.shows("page https://example.com/p");
    terminal.press("q\n").shows("left with q");
    terminal.shows("[p WA, unconfirmed]");
    scratch.write(P, printing("2"));
    terminal.shows("[p AC, edited]");
    assert!(!terminal.press("s").shows("cannot be confirmed").contains(QUESTION));
}

#[test]
fn c_offers_the_strictest_check_that_passes() {
    let scratch = round();
    scratch.write("fixtures/p/a.ans", "YES 0.3333");
    let mut terminal = watch(&scratch, &[]);
    for (output, hint, check, verdict) in [
        ("Yes 0.3333", "letter case", "\"tokens-any-case\"", "[p AC]"),
        ("YES 0.333333", "the last decimals", "{ tolerance = 1e-4 }", "[p AC]"),
        ("YES 7", "found `7`", "\"none\"", "[p unchecked]"),
    ] {
        scratch.write(P, printing(output));
        terminal.shows(hint);
        terminal.press("c").shows(&format!("Set `check = {check}`"));
        terminal.press("y").shows(verdict);
        assert!(scratch.read("crates/p/Cargo.toml").contains(&format!("check = {check}\n")));
    }
    terminal.press("c").shows("Remove `check = \"none\"`");
    terminal.press("y").shows("[p WA]");
}

#[test]
fn c_tries_the_cases_that_pass_as_well() {
    let scratch = problem("check = \"tokens-any-case\"");
    scratch.write("fixtures/p/a.ans", "YES 0.3333");
    scratch.write("fixtures/p/b.in", "");
    scratch.write("fixtures/p/b.ans", "yes 0.333333");
    let mut terminal = watch(&scratch, &[]);
    scratch.write(P, printing("YES 0.333333"));
    terminal.shows("[p WA]");
    terminal.press("c").shows("Set `check = \"none\"`");
}

#[test]
fn tmux_is_given_the_file_and_gnu_screen_is_sent_nothing() {
    let scratch = round();
    scratch.write(P, printing("2"));
    scratch.script("tmux", "echo \"$@\" >called; cat >>called");
    let path = format!("{}:{}", scratch.display(), std::env::var("PATH").unwrap());
    for (variable, said) in [("TMUX", "cannot be confirmed"), ("STY", "Copy target/submit/p.rs")] {
        let mut terminal = watch(&scratch, &[(variable, "1"), ("PATH", &path)]);
        terminal.press("\x1b[C").shows("[p AC");
        assert!(!terminal.press("s").shows(said).contains("\x1b]52"));
    }
    assert!(scratch.read("called").starts_with("load-buffer -w -\nfn main"));
}

#[test]
fn e_a_and_t_edit_add_a_case_and_stress_test() {
    let scratch = round();
    scratch.write("new.rs", printing("2"));
    scratch.script("editor", "[ -t 0 ] && cp $1 \"$2\"");
    let mut terminal = watch(&scratch, &[("EDITOR", "./editor new.rs")]);
    terminal.press("\x1b[C").shows("[p WA]");
    terminal.press("e").shows("[p AC]");

    terminal.press("a").shows("A new case for p");
    terminal.press("4x\x7f5\r\x1b[200~s y\r\n---\r\n2\x1b[201~\x04").shows("2 AC");
    assert_eq!(scratch.read("fixtures/p/case-1.in"), "45\ns y\n");

    terminal.press("t").shows("p has no generator");
    // The editor gets both new programs, and makes each print 2.
    terminal.press("y").shows("press t again");
    assert!(eventually(|| scratch.read("crates/p/examples/p-reference.rs") == printing("2")));
    terminal.shows("[p AC]");
    terminal.presses_until("t", "a stress test");
    terminal.shows("the same input in all 1000 runs");
}

#[test]
fn the_setting_open_opens_the_first_problem_of_an_import() {
    let listener =
        crate::listen::Listener::with("dependencies = []\nopen = [\"./open\", \"{file}\"]");
    listener.scratch.script("open", "echo \"$1\" >>opened");
    for (title, batch) in [("A. One", "1"), ("B. Two", "1"), ("C. Three", "2")] {
        let mut task = crate::listen::task(title, title);
        task["batch"] = serde_json::json!({ "id": batch, "size": 2 });
        listener.send(&task, "1 sample");
    }
    let opened = || std::fs::read_to_string(listener.scratch.join("opened")).unwrap_or_default();
    assert!(eventually(|| opened().contains("c-three/src/main.rs") && opened().contains("a-one")));
    assert!(!opened().contains("b-two"));
}
