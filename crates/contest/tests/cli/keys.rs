//! The keys of `watch`, on a terminal.

use crate::scratch::{Scratch, eventually, problem};
use crate::submit::record_submissions;
use crate::terminal::{ASKING, READY, Terminal};
use crate::transcript::Transcript;

pub const Q: &str = "crates/q/src/main.rs";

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
    terminal.shows(READY);
    terminal
}

#[test]
fn only_a_y_after_the_question_submits() {
    let _transcript = Transcript::start();
    let scratch = round();
    record_submissions(&scratch);
    let mut terminal = watch(&scratch, &[]);
    let is_sent = || scratch.has("sent");
    terminal.press("s").shows("error");
    terminal.record_rows(3);
    scratch.solution(printing("2"));
    terminal.shows("[p AC]");
    terminal.record_question("s");
    terminal.press("\x1b[200~y\x1b[201~").shows(READY);
    terminal.record_rows(3);
    terminal.press("s").shows(ASKING);
    terminal.press("yes").shows(READY);
    terminal.press("s").shows(ASKING);
    scratch.solution(printing("2\n"));
    terminal.press("y").shows(READY);
    terminal.shows("[p …]");
    terminal.shows("[p AC]");
    assert!(!is_sent());

    terminal.press("s").shows(ASKING);
    terminal.press("y").shows("[p AC, ");
    assert!(scratch.read("sent").contains(&printing("2\n")));
    terminal.record_question("s");
    terminal.press("\x03");
    assert_eq!(terminal.program.wait().unwrap().code(), Some(130));
}

#[test]
fn the_focus_follows_one_edit_or_an_arrow_and_nothing_else() {
    let scratch = round();
    record_submissions(&scratch);
    let mut terminal = watch(&scratch, &[]);
    let submits = |terminal: &mut Terminal, problem| {
        assert!(terminal.press("s").shows(ASKING).contains(&format!("example.com/{problem}")));
        terminal.press("n").shows(READY);
    };
    scratch.write(Q, printing("3"));
    terminal.shows("[q AC]");
    scratch.append("crates/p/Cargo.toml", "\ntitle = \"P\"");
    terminal.shows("[p WA]");
    submits(&mut terminal, "q");

    // As after `git checkout`.
    for (file, text) in [(Q, "3 "), ("crates/p/src/main.rs", "2")] {
        scratch.write(file, printing(text));
    }
    terminal.shows("[p AC]  [q AC]");
    submits(&mut terminal, "q");
    terminal.press("\x1b[D").shows("> p");
    submits(&mut terminal, "p");
}

#[test]
fn an_accepted_solution_is_copied_at_once_and_any_other_after_a_y() {
    let _transcript = Transcript::start();
    let scratch = round();
    scratch.script("browser", "echo \"page $1\"; read key; echo \"left with $key\"");
    let mut terminal = watch(&scratch, &[("BROWSER", "./browser")]);
    scratch.solution(printing("7"));
    terminal.shows("[p WA]");
    terminal.record_question("s");
    // This is `fn main() {` in Base64.
    terminal.press("y").shows("\x1b]52;c;Zm4gbWFpbigpIH");
    terminal.shows("page https://example.com/p");
    terminal.press("q\n").shows("left with q");
    terminal.shows("[p WA, ");
    terminal.record_rows(3);
    scratch.solution(printing("2"));
    terminal.shows("[p AC, ");
    terminal.record_rows(2);
    assert!(!terminal.press("s").shows("\x1b]52;").contains(ASKING));
}

#[test]
fn c_offers_the_strictest_check_that_passes() {
    let _transcript = Transcript::start();
    let scratch = round();
    scratch.write("fixtures/p/a.ans", "YES 0.3333");
    let mut terminal = watch(&scratch, &[]);
    for (output, check, verdict) in [
        ("Yes 0.3333", "\"tokens-any-case\"", "[p AC]"),
        ("YES 0.333333", "{ tolerance = 1e-4 }", "[p AC]"),
        ("YES 7", "\"none\"", "[p unchecked]"),
    ] {
        scratch.solution(printing(output));
        terminal.shows("[p WA]");
        terminal.record_question("c");
        terminal.press("y").shows(verdict);
        assert!(scratch.read("crates/p/Cargo.toml").contains(&format!("check = {check}\n")));
    }
    terminal.record_question("c");
    terminal.press("y").shows("[p WA]");
}

#[test]
fn c_tries_the_cases_that_pass_as_well() {
    let scratch = problem("check = \"tokens-any-case\"");
    scratch.write("fixtures/p/a.ans", "YES 0.3333");
    scratch.write("fixtures/p/b.in", "");
    scratch.write("fixtures/p/b.ans", "yes 0.333333");
    let mut terminal = watch(&scratch, &[]);
    scratch.solution(printing("YES 0.333333"));
    terminal.shows("[p WA]");
    terminal.press("c").shows("`check = \"none\"`");
}

#[test]
fn tmux_is_given_the_file_and_gnu_screen_is_sent_nothing() {
    let _transcript = Transcript::start();
    let scratch = round();
    scratch.solution(printing("2"));
    scratch.script("tmux", "echo \"$@\" >called; cat >>called");
    let path = format!("{}:{}", scratch.display(), std::env::var("PATH").unwrap());
    for variable in ["TMUX", "STY"] {
        let mut terminal = watch(&scratch, &[(variable, "1"), ("PATH", &path)]);
        terminal.press("\x1b[C").shows("[p AC");
        assert!(!terminal.press("s").shows("https://example.com/p").contains("\x1b]52"));
        terminal.shows(READY);
        terminal.record_rows(6);
    }
    assert!(scratch.read("called").starts_with("load-buffer -w -\nfn main"));
}

#[test]
fn e_a_and_t_edit_add_a_case_and_stress_test() {
    let _transcript = Transcript::start();
    let scratch = round();
    scratch.write("new.rs", printing("2"));
    scratch.script("editor", "[ -t 0 ] && cp $1 \"$2\"");
    let mut terminal = watch(&scratch, &[("EDITOR", "./editor new.rs")]);
    terminal.press("\x1b[C").shows("[p WA]");
    terminal.press("e").shows("[p AC]");

    terminal.press("a").shows("---");
    terminal.press("4x\x7f5\r\x1b[200~s y\r\n---\r\n2\x1b[201~\x04").shows("2 AC");
    assert_eq!(scratch.read("fixtures/p/case-1.in"), "45\ns y\n");

    terminal.record_question("t");
    // The editor gets both new programs, and makes each print 2.
    terminal.press("y").shows("`todo!`");
    assert!(eventually(|| scratch.read("crates/p/examples/p-reference.rs") == printing("2")));
    terminal.shows("[p AC]");
    // This generator always prints the same, which is an error.
    terminal.presses_until("t", "…  s ");
    terminal.shows("SEED");
}

#[test]
fn the_setting_open_opens_the_first_problem_of_an_import() {
    let listener =
        crate::listen::Listener::with("dependencies = []\nopen = [\"./open\", \"{file}\"]");
    listener.scratch.script("open", "echo \"$1\" >>opened");
    for (title, batch) in [("A. One", "1"), ("B. Two", "1"), ("C. Three", "2")] {
        let mut task = crate::listen::task(title, title);
        task["batch"] = serde_json::json!({ "id": batch, "size": 2 });
        listener.post_task(&task);
    }
    let opened = || std::fs::read_to_string(listener.scratch.join("opened")).unwrap_or_default();
    assert!(eventually(|| opened().contains("c-three/src/main.rs") && opened().contains("a-one")));
    assert!(!opened().contains("b-two"));
}

#[test]
fn a_key_that_cannot_be_parsed_freezes_nothing() {
    let scratch = round();
    let mut terminal = watch(&scratch, &[]);
    // Shift-Enter in Ghostty, and the keypad's 5.
    for (key, answer, verdict) in [("\x1b[27;2;13~", "2", "[p AC]"), ("\x1b[E", "7", "[p WA]")] {
        terminal.press(key).screen(200);
        scratch.solution(printing(answer));
        terminal.shows(verdict);
    }
}

#[test]
fn the_keys_work_after_a_slow_launcher_has_restored_the_terminal() {
    let scratch = round();
    // As Node does, it restores the settings that it found, from the background.
    scratch.script("code", "trap '' TTOU; old=$(stty -g); sleep 2; stty \"$old\"; touch restored");
    scratch.append("Cargo.toml", "metadata.contest.open = [\"./code\", \"{file}\"]");
    let mut terminal = watch(&scratch, &[]);
    terminal.press("\x1b[C").falls_quiet_with("[p WA]");
    terminal.press("e");
    assert!(eventually(|| scratch.has("restored")));
    terminal.screen(200);
    terminal.press("\x1b[C").shows("> q");
}
