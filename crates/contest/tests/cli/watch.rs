//! `watch` loses no save, and leaves no file that is out of date.

use crate::scratch::{Scratch, eventually, problem};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::{io, thread, time::Duration};

struct Watch {
    tool: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(scratch: &Scratch) -> Watch {
        Watch::of(scratch.tool("watch"))
    }

    fn of(mut tool: Command) -> Watch {
        let (reader, writer) = io::pipe().unwrap();
        let (sender, lines) = mpsc::channel();
        let tool = tool
            .stdin(std::process::Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        let watch = Watch { tool, lines };
        // Its first line says that it is ready.
        watch.says("\n");
        watch
    }

    #[track_caller]
    fn says(&self, phrase: &str) -> String {
        let mut said = String::new();
        while !said.contains(phrase) {
            match self.lines.recv_timeout(Duration::from_secs(60)) {
                Ok(line) => said += &(line + "\n"),
                Err(_) => panic!("no {phrase:?} in:\n{said}"),
            }
        }
        said
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.tool.kill().and(self.tool.wait());
    }
}

fn printing(expression: &str) -> String {
    format!("fn main() {{ print!(\"{{}}\", {expression}) }}")
}

#[test]
fn a_newer_save_ends_an_endless_run() {
    let scratch = problem("time-limit-ms = 3600000");
    let watch = Watch::start(&scratch);
    let running = scratch.join("running");
    scratch
        .solution(format!("fn main() {{ std::fs::write({running:?}, []).unwrap(); loop {{}} }}"));
    assert!(eventually(|| running.exists()));
    scratch.solution(printing("2"));
    watch.says("p.rs: ");
}

#[test]
#[cfg(unix)]
fn no_save_is_lost() {
    let scratch = problem("");
    scratch.package("q", "", "main.rs", "fn main() {}");
    let watch = Watch::start(&scratch);
    let manifest = scratch.read("crates/q/Cargo.toml");
    scratch.write("crates/q/Cargo.toml", "[broken");
    watch.says("error");
    scratch.solution(printing("3"));
    watch.says("error");
    scratch.write("crates/q/Cargo.toml", manifest);
    watch.says("`3`");

    std::fs::remove_dir_all(scratch.join("fixtures")).unwrap();
    scratch.write("fixtures/p/a.in", "");
    scratch.write("fixtures/p/a.ans", "4");
    watch.says("`4`");
    scratch.write("fixtures/p/a.ans", "5");
    watch.says("`5`");

    scratch.write(".hidden/answer.data", "5");
    scratch.solution(printing("include_str!(\"../../../.hidden/answer.data\")"));
    watch.says("p.rs: ");
    scratch.write(".hidden/answer.data", "6");
    watch.says("`6`");
    assert!(!scratch.has("target/submit/p.rs"));
}

#[test]
#[cfg(unix)]
fn a_changed_library_leaves_no_old_file() {
    let settings = "[dependencies]\nlibrary.path = \"../library\"";
    let scratch = problem(settings);
    let source = printing("library::ANSWER");
    scratch.package("library", "", "lib.rs", "pub const ANSWER: u8 = 2;");
    scratch.package("q", &format!("[package.metadata.problem]\n{settings}"), "main.rs", &source);
    scratch.write("fixtures/q/a.in", "");
    scratch.write("fixtures/q/a.ans", "2");
    scratch.contest("bundle q").exits(0).stdout_has(&["q.rs"]);
    let watch = Watch::start(&scratch);
    scratch.solution(source);
    watch.says("p.rs: ");
    assert!(scratch.has("target/submit/q.rs"));
    scratch.write("crates/library/src/lib.rs", "pub const ANSWER: u8 = 3;");
    watch.says("`3`");
    watch.says("q: WA");
    assert_eq!(std::fs::read_dir(scratch.join("target/submit")).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn the_key_submits_what_was_saved_last_and_a_save_alone_nothing() {
    use std::io::Write;
    let scratch = problem("url = \"https://example.com/p\"");
    scratch.package("q", "[package.metadata.problem]\ntime-limit-ms = 3600000", "main.rs", "");
    scratch.write("fixtures/q/a.in", "");
    crate::submit::record_submissions(&scratch);
    let mut watch = Watch::start(&scratch);
    scratch.write("crates/q/src/main.rs", "fn main() { loop {} }");
    watch.says("q: 3600000 ms");

    // Solutions that are written at the same moment would leave the focus where it was.
    thread::sleep(Duration::from_millis(200));
    std::fs::create_dir(scratch.join("crates/stray")).unwrap();
    scratch.solution(printing("2"));
    watch.says("stray");
    std::fs::remove_dir(scratch.join("crates/stray")).unwrap();
    watch.says("https://example.com/p\n");
    assert!(!scratch.has("sent"));
    watch.tool.stdin.as_mut().unwrap().write_all(b"s").unwrap();
    assert!(!watch.says("https://example.com/p\n").contains("q: "));
    watch.tool.stdin.as_mut().unwrap().write_all(b"y").unwrap();
    watch.says("Accepted");
    assert!(scratch.read("sent").contains(&printing("2")));
}

#[test]
#[cfg(unix)]
fn a_saved_module_ends_a_stress_test_and_a_rust_checkers_module_is_an_input() {
    use std::io::Write;
    let scratch = problem("generator = \"generate\"\ncheck.checker = \"check\"");
    scratch.script("crates/p/generate", "touch \"$0.ran\"; sleep 1; echo $1");
    scratch.write(
        "crates/p/examples/check.rs",
        "fn main() { std::process::exit(include!(\"../ruling\")) }",
    );
    scratch.write("crates/p/ruling", "42");
    scratch.write("crates/p/src/part.rs", "");
    let mut watch = Watch::start(&scratch);
    scratch.solution("mod part; fn main() {}");
    watch.says("1 AC");
    watch.tool.stdin.as_mut().unwrap().write_all(b"t").unwrap();
    assert!(eventually(|| scratch.has("crates/p/generate.ran")));
    scratch.write("crates/p/src/part.rs", "// changed");
    watch.says("1 AC");
    scratch.write("crates/p/ruling", "43");
    watch.says("1 WA");
}

#[test]
#[cfg(target_os = "linux")]
fn it_goes_on_after_cargo_clean_has_deleted_the_tool() {
    let scratch = problem("");
    let mut install = scratch.command("install", "-D");
    crate::scratch::run(install.args([env!("CARGO_BIN_EXE_contest"), "target/contest.exe"]))
        .exits(0);
    let watch = Watch::of(scratch.command(scratch.join("target/contest.exe"), "watch"));
    for answer in ["3", "4"] {
        std::fs::remove_dir_all(scratch.join("target")).unwrap();
        scratch.solution(printing(answer));
        watch.says(&format!("`{answer}`"));
        watch.says("p: WA");
    }
}
