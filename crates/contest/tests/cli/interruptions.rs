//! What may interrupt `watch` on a terminal: commands that fail, Ctrl-C, signals, and pastes.

use crate::keys::{Q, printing, round, watch};
use crate::scratch::{eventually, run};
use crate::submit::record_submissions;
use crate::terminal::{ASKING, READY, Terminal};
use crate::transcript::Transcript;
use std::{fs, path::Path};

#[test]
fn only_what_has_happened_is_noted() {
    let _transcript = Transcript::start();
    let scratch = round();
    record_submissions(&scratch);
    let mut terminal = watch(&scratch, &[]);
    scratch.solution(printing("2"));
    terminal.shows("[p AC]");
    for (commands, said) in
        [("exit 1", "error"), ("", "error"), ("echo waiting; exec sleep 99", "waiting")]
    {
        match commands {
            "" => fs::remove_file(scratch.join("send")).unwrap(),
            _ => scratch.script("send", commands),
        }
        terminal.record_question("s");
        terminal.press("y").shows(said);
    }
    terminal.press("\x03").shows("[p AC, ");
    terminal.record_question("s");
}

#[test]
fn ctrl_c_in_an_editor_spares_the_shell_that_started_watch() {
    let scratch = round();
    scratch.script("editor", "echo editing; exec sleep 99");
    let mut shell = scratch.command("sh", "-c");
    shell.arg(format!("'{}' watch; echo ended with $?", env!("CARGO_BIN_EXE_contest")));
    let mut terminal = Terminal::start(shell.env("VISUAL", "./editor"));
    terminal.shows(READY);
    terminal.press("\x1b[C").shows("[p WA]");
    terminal.press("e").shows("editing");
    terminal.press("\x03").shows(READY);
    terminal.press("\x03").shows("ended with 130");
}

#[test]
fn ctrl_c_ends_watch_while_cargo_waits() {
    let scratch = round();
    let cargo = std::env::var("CARGO").unwrap();
    scratch.script(
        "cargo",
        &format!("while [ -e lock ]; do touch waits; sleep 0.1; done; exec '{cargo}' \"$@\""),
    );
    let mut terminal = watch(&scratch, &[("CARGO", &scratch.join("cargo").to_string_lossy())]);
    scratch.write("lock", "");
    scratch.append("Cargo.toml", "\n");
    assert!(eventually(|| scratch.has("waits")));
    terminal.press("\x03");
    assert_eq!(terminal.program.wait().unwrap().code(), Some(130));
}

#[test]
fn sigterm_leaves_the_terminal_as_it_was() {
    let scratch = round();
    let mut terminal = watch(&scratch, &[]);
    assert!(!terminal.is_cooked());
    run(scratch.command("sh", "-c").arg(format!("kill {}", terminal.program.id()))).exits(0);
    terminal.shows("\x1b[?25h\x1b[?2004l");
    assert!(terminal.program.wait().unwrap().code() == Some(143) && terminal.is_cooked());
}

#[test]
fn it_ends_with_its_terminal_even_if_no_signal_says_so() {
    let scratch = round();
    let tool = env!("CARGO_BIN_EXE_contest");
    scratch.script("deaf", &format!("trap '' HUP; echo $$ >pid; exec '{tool}' watch"));
    let mut terminal = Terminal::start(scratch.command("sh", "-c").arg("./deaf; true"));
    terminal.shows(READY);
    drop(terminal);
    let folder = Path::new("/proc").join(scratch.read("pid").trim());
    assert!(eventually(|| !folder.join("exe").exists()));
}

#[test]
fn no_paste_and_no_case_acts_as_keys() {
    let scratch = round();
    record_submissions(&scratch);
    scratch.script("editor", "touch edited");
    let mut terminal = watch(&scratch, &[("EDITOR", "./editor")]);
    scratch.solution(printing("2"));
    terminal.shows("[p AC]");
    // A case that is begun for p goes on while q is saved.
    terminal.press("a").shows("---");
    scratch.write(Q, printing("3"));
    terminal.shows("> q");
    for key in ["Y", "E", "S"] {
        terminal.press(key).shows(key);
    }
    let long = "yes\n".repeat(2000);
    terminal.press(&format!("\r{long}\x04")).shows("case-1.in");
    assert_eq!(scratch.read("fixtures/p/case-1.in"), format!("YES\n{long}"));

    // This paste is not marked as one, as on Windows.
    terminal.press(&format!("{long}\x1b[D")).shows("> p");
    terminal.press("s").shows(ASKING);
    terminal.press("n").shows(READY);
    assert!(!scratch.has("edited") && !scratch.has("sent"));
}

#[test]
fn an_overflow_is_marked_and_asked_about() {
    let _transcript = Transcript::start();
    let scratch = round();
    let mut terminal = watch(&scratch, &[]);
    scratch.solution("fn main() { print!(\"{}\", std::hint::black_box(255u8) + 3) }");
    terminal.shows("[p AC, ");
    terminal.record_question("s");
}
