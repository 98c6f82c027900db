//! Handing a file to the judge, and the rule of `target/submit`.

use crate::scratch::{Ran, Scratch, problem, run};
use std::fs;

const MAIN: &str = "crates/p/src/main.rs";
const FILE: &str = "target/submit/p.rs";
const RIGHT: &str = "fn main() { print!(\"2\") }";

fn judged(settings: &str) -> Scratch {
    let scratch = problem(settings);
    scratch.write(MAIN, RIGHT);
    scratch.contest("judge p").ends(0, &["p.rs: "]);
    scratch
}

/// Has `submit` run a script that writes down its arguments and the file.
#[cfg(unix)]
pub fn record_submissions(scratch: &Scratch) {
    let command = r#"metadata.contest.submit = ["./send", "{url}", "e{edition}", "{file}"]"#;
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + command);
    scratch.script(
        "send",
        r#"printf '%s|' "$1" "$2" "$(cat "$3")" >sent; echo Accepted; ! test -e fail"#,
    );
}

#[test]
#[cfg(unix)]
fn a_command_gets_the_file_unless_it_is_rejected() {
    let url = "https://example.com/a b;$(x){file}";
    let scratch = problem(&format!("url = {url:?}"));
    record_submissions(&scratch);
    scratch.contest("submit p").ends(1, &["WA on a", "--anyway"]);
    assert!(!scratch.join("sent").exists());
    scratch.contest("submit p --anyway").ends(0, &["Accepted"]);
    assert!(scratch.read("sent").starts_with(&format!("{url}|e2021|fn main() {{}}")));
    scratch.write(MAIN, RIGHT);
    fs::remove_file(scratch.join("fixtures/p/a.ans")).unwrap();
    scratch.contest("submit p").ends(0, &["nothing was checked", "Accepted"]);
    assert!(scratch.read("sent").contains(RIGHT));
    scratch.write("fail", "");
    scratch.contest("submit p").ends(2, &["./send exited with status 1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_form_is_opened_and_what_is_missing_is_named() {
    let scratch = judged("url = \"https://codeforces.com/contest/7/problem/B\"");
    let form = "https://codeforces.com/contest/7/submit/B";
    scratch.script("browser", "echo \"$@\" >opened");
    let submit =
        |browser| run(scratch.tool("submit p").env("BROWSER", browser).env_remove("DISPLAY"));
    submit("missing:./browser --tab")
        .ends(0, &["no clipboard", "Copy target/submit/p.rs", "Rust 1.89 (2021)"]);
    assert!(crate::scratch::eventually(|| scratch.join("opened").exists()));
    assert_eq!(scratch.read("opened"), format!("--tab {form}\n"));
    submit("false").ends(0, &["no browser", form]);
}

#[test]
#[ignore = "it overwrites the clipboard; `just prove` runs it"]
fn the_clipboard_keeps_the_file_after_the_command_has_ended() {
    let scratch = judged("");
    let said = scratch.contest("submit p").ends(0, &[]);
    match arboard::Clipboard::new() {
        Ok(mut clipboard) => assert_eq!(clipboard.get_text().unwrap(), scratch.read(FILE)),
        Err(_) => assert!(said.stderr.contains("no clipboard")),
    }
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn a_file_goes_with_any_doubt_or_rejection() {
    let scratch = judged("[dependencies]\nfastrand = \"2\"");
    let removes = |scratch: &Scratch, ran: Ran, status, phrase| {
        ran.ends(status, &[phrase]);
        assert!(!scratch.join(FILE).exists());
    };
    scratch.package("q", "", "main.rs", "fn main() {}");
    scratch.contest("bundle q").ends(0, &[]);
    assert!(scratch.join(FILE).metadata().unwrap().permissions().readonly());

    let copy = scratch.copy();
    removes(&copy, copy.contest("diff q"), 0, "");
    scratch.write("crates/q/Cargo.toml", "[broken");
    removes(&scratch, scratch.contest("diff p"), 2, "were removed");
    fs::remove_dir_all(scratch.join("crates/q")).unwrap();

    scratch.contest("judge p").ends(0, &[]);
    scratch.write("crates/p/examples/p-generator.rs", "fn main() { print!(\"1\") }");
    scratch.write("crates/p/examples/p-reference.rs", "fn main() { print!(\"3\") }");
    removes(&scratch, scratch.contest("stress p --runs 1 --size 1"), 1, "p.rs is rejected");
    scratch.contest("bundle p").ends(0, &[]);
    scratch.write("fixtures/p/a.ans", "3");
    removes(&scratch, scratch.contest("test p"), 101, "p.rs is rejected");

    scratch.contest("bundle p").ends(0, &[]);
    scratch.package("fastrand", "", "lib.rs", "");
    scratch.write(
        "crates/fastrand/Cargo.toml",
        "[package]\nname = \"fastrand\"\nversion = \"2.99.0\"",
    );
    scratch.write(".cargo/config.toml", "patch.crates-io.fastrand.path = \"crates/fastrand\"");
    run(&mut scratch.command("cargo", "update")).ends(0, &[]);
    removes(&scratch, scratch.contest("run p a"), 0, "p.rs is out of date");

    scratch.write("fixtures/p/a.in", [0xff]);
    removes(&scratch, scratch.contest("judge p"), 2, "not UTF-8");
}

#[test]
fn a_file_that_the_user_wrote_or_edited_is_never_lost() {
    let scratch = judged("");
    let edited = scratch.read(FILE) + "// mine";
    let writable = fs::metadata(scratch.join(MAIN)).unwrap().permissions();
    fs::set_permissions(scratch.join(FILE), writable).unwrap();
    for file in [FILE, "target/submit/copy.rs"] {
        scratch.write(file, &edited);
    }
    scratch.write(MAIN, "fn main() {}");
    scratch.contest("judge p").ends(1, &["kept as target/submit/p.edited-1.rs"]);
    for file in ["target/submit/p.edited-1.rs", "target/submit/copy.rs"] {
        assert_eq!(scratch.read(file), edited);
    }
}
