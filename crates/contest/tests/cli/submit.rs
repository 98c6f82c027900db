//! Submitting a file, and the rule of `target/submit`.

use crate::scratch::{Scratch, problem, run};
use crate::transcript::Transcript;
use std::fs;

const MAIN: &str = "crates/p/src/main.rs";
const FILE: &str = "target/submit/p.rs";
const RIGHT: &str = "fn main() { print!(\"2\") }";

fn judged(settings: &str) -> Scratch {
    let scratch = problem(settings);
    scratch.solution(RIGHT);
    scratch.contest("judge p").exits(0).stdout_has(&["p.rs: "]);
    scratch
}

/// Has `submit` run a script that writes down its arguments and the file.
#[cfg(unix)]
pub fn record_submissions(scratch: &Scratch) {
    let command = r#"metadata.contest.submit = ["./send", "{url}", "e{edition}", "{file}"]"#;
    scratch.append("Cargo.toml", command);
    scratch.script(
        "send",
        r#"printf '%s|' "$1" "$2" "$(cat "$3")" >sent; echo Accepted; ! test -e fail"#,
    );
}

#[test]
#[cfg(unix)]
fn a_command_gets_the_file_unless_it_is_rejected() {
    let _transcript = Transcript::start();
    let url = "https://example.com/a b;$(x){file}";
    let scratch = problem(&format!("url = {url:?}"));
    record_submissions(&scratch);
    scratch.contest("submit p").exits(1).record_stdout().stderr_has(&["--anyway"]);
    assert!(!scratch.has("sent"));
    scratch.contest("submit p --anyway").exits(0).stdout_has(&["Accepted"]);
    assert!(scratch.read("sent").starts_with(&format!("{url}|e2021|fn main() {{}}")));
    scratch.solution(RIGHT);
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    scratch.contest("submit p").fails();
    scratch.write("fixtures/p/a.ans", "2");
    scratch.contest("submit p").exits(0).stdout_has(&["Accepted"]);
    assert!(scratch.read("sent").contains(RIGHT));
    scratch.write("fail", "");
    scratch.contest("submit p").fails();
}

#[test]
#[cfg(unix)]
fn a_solution_that_no_case_has_checked_needs_anyway() {
    for (check, has_case) in [("tokens", false), ("none", false), ("none", true)] {
        let scratch = Scratch::with_problem(&format!("url = \"u\"\ncheck = \"{check}\""));
        record_submissions(&scratch);
        has_case.then(|| scratch.write("fixtures/p/a.in", ""));
        scratch.contest("submit p").exits(2);
        assert!(!scratch.has("sent"));
        scratch.contest("submit p --anyway").exits(0).stdout_has(&["Accepted"]);
    }
}

#[test]
#[cfg(unix)]
fn a_save_during_the_last_checks_stops_a_submission() {
    let _transcript = Transcript::start();
    for saved in [MAIN, "Cargo.toml"] {
        let scratch = problem("url = \"u\"");
        record_submissions(&scratch);
        // Its second run is the one with overflow checks, after the file has been written.
        let ran = scratch.join("ran");
        let saved = scratch.join(saved);
        let save =
            format!("fs::write({saved:?}, fs::read_to_string({saved:?}).unwrap() + \"\\n\")");
        let body = format!("if fs::File::create_new({ran:?}).is_err() {{ {save}.unwrap() }}");
        scratch.solution(format!("use std::fs; fn main() {{ {body} print!(\"2\") }}"));
        scratch.contest("submit p").exits(2).stdout_has(&["1 AC"]).record_stderr();
        assert!(!scratch.has("sent") && !scratch.has(FILE));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_form_is_opened_and_what_is_missing_is_named() {
    let _transcript = Transcript::start();
    let scratch = judged("url = \"https://codeforces.com/contest/7/problem/B\"");
    let form = "https://codeforces.com/contest/7/submit/B";
    scratch.script("browser", "echo \"$@\" >opened");
    let submit = |browser| {
        run(scratch
            .tool("submit p")
            .env("BROWSER", browser)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY"))
    };
    submit("missing:./browser --tab").exits(0).record_stdout().record_stderr();
    assert!(crate::scratch::eventually(|| scratch.has("opened")));
    assert_eq!(scratch.read("opened"), format!("--tab {form}\n"));
    submit("false").exits(0).record_stdout();
}

#[test]
#[ignore = "it overwrites the clipboard; `just prove` runs it"]
fn the_clipboard_keeps_the_file_after_the_command_has_ended() {
    let scratch = judged("");
    let said = scratch.contest("submit p").exits(0);
    if std::env::var_os("WAYLAND_DISPLAY").is_some() {
        // This is what a browser would be given.
        let pasted = run(&mut scratch.command("wl-paste", "--no-newline")).exits(0).stdout;
        return assert_eq!(pasted, scratch.read(FILE));
    }
    match arboard::Clipboard::new() {
        Ok(mut clipboard) => assert_eq!(clipboard.get_text().unwrap(), scratch.read(FILE)),
        Err(_) => assert!(said.stderr.contains("clipboard")),
    }
}

#[test]
fn a_file_stays_while_its_fingerprint_is_fresh() {
    let _transcript = Transcript::start();
    let scratch = problem("[dependencies]\nfastrand = \"2\"");
    scratch.solution("fn main() { panic!() }");
    scratch.package("q", "", "main.rs", "fn main() {}");
    let bundle = || scratch.contest("bundle p").exits(0);
    let leaves_file = |scratch: &Scratch, command| {
        scratch.contest(command);
        scratch.has(FILE)
    };
    bundle();
    assert!(scratch.join(FILE).metadata().unwrap().permissions().readonly());
    assert!(leaves_file(&scratch, "run p a") && leaves_file(&scratch, "diff p"));
    assert!(!leaves_file(&scratch.copy(), "add p"));

    scratch.solution(RIGHT);
    assert!(leaves_file(&scratch, "add q") && !leaves_file(&scratch, "add p"));
    bundle();
    fs::remove_dir_all(scratch.join("target/contest")).unwrap();
    assert!(!leaves_file(&scratch, "add p"));

    bundle();
    scratch.package("fastrand", "", "lib.rs", "");
    scratch.write(
        "crates/fastrand/Cargo.toml",
        "[package]\nname = \"fastrand\"\nversion = \"2.99.0\"",
    );
    scratch.write(".cargo/config.toml", "patch.crates-io.fastrand.path = \"crates/fastrand\"");
    run(&mut scratch.command("cargo", "update")).exits(0);
    scratch.contest("add p").fails();

    bundle();
    scratch.write("fixtures/p/a.in", [0xff]);
    assert!(!leaves_file(&scratch, "judge p"));
}

#[test]
fn what_a_build_script_reads_is_an_input() {
    let _transcript = Transcript::start();
    for directive in ["", "cargo:rerun-if-changed=data/n.txt", "cargo::rerun-if-changed=data"] {
        let scratch = problem("");
        let copy =
            r#"std::fs::copy("data/n.txt", std::env::var("OUT_DIR").unwrap() + "/n").unwrap()"#;
        scratch.write(
            "crates/p/build.rs",
            format!("fn main() {{ println!({directive:?}); {copy}; }}"),
        );
        scratch.solution(r#"fn main() { print!(include_str!(concat!(env!("OUT_DIR"), "/n"))) }"#);
        scratch.write("crates/p/data/n.txt", "2");
        scratch.contest("judge p").exits(0).stdout_has(&["1 AC"]);
        assert!(!scratch.contest("add p").stderr.contains("p.rs"));
        scratch.write_old("crates/p/data/n.txt", "3");
        scratch.contest("add p").fails();
        scratch.contest("judge p").exits(1).record_stdout();
    }
}

#[test]
fn a_file_that_the_user_wrote_or_edited_is_never_lost() {
    let _transcript = Transcript::start();
    let scratch = judged("");
    let edited = scratch.read(FILE) + "// mine";
    let writable = fs::metadata(scratch.join(MAIN)).unwrap().permissions();
    fs::set_permissions(scratch.join(FILE), writable).unwrap();
    for file in [FILE, "target/submit/copy.rs"] {
        scratch.write(file, &edited);
    }
    scratch.solution("fn main() {}");
    scratch.contest("judge p").exits(1).record_stderr();
    for file in ["target/submit/p.edited-1.rs", "target/submit/copy.rs"] {
        assert_eq!(scratch.read(file), edited);
    }
}
