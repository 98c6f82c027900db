use crate::scratch::{Ran, Scratch, eventually, problem, run};
use crate::transcript::Transcript;
use std::process::Stdio;

use std::{fs, path::Path};

const TIGHT: &str = "time-limit-ms = 300\nmemory-limit-mb = 64\n";

pub fn judge(scratch: &Scratch, commands: &str) -> Ran {
    scratch.script("solution", commands);
    Ran {
        arguments: format!("judge, on {commands:?}"),
        ..scratch.contest("judge p --solution solution")
    }
}

fn is_running(pid: &str) -> bool {
    Path::new("/proc").join(pid.trim()).exists()
}

#[test]
fn each_misbehaviour_gets_its_verdict() {
    let _transcript = Transcript::start();
    let scratch = problem(TIGHT);
    judge(&scratch, "echo 2").exits(0).stdout_has(&["1 AC"]);
    judge(&scratch, "echo 3").exits(1).record_verdicts();
    judge(&scratch, "echo 2; seq 100 >&2; exit 3").exits(1).record_stdout();
    judge(&scratch, "kill -SEGV $$").exits(1).stdout_has(&["1 RE", "SIGSEGV"]);
    judge(&scratch, "while :; do :; done").exits(1).stdout_has(&["1 TLE"]);
    judge(&scratch, "sleep 100").exits(1).record_verdicts();

    let scratch = problem("time-limit-ms = 10000\nmemory-limit-mb = 64");
    judge(&scratch, "yes").exits(1).stdout_has(&["1 OLE"]);
    judge(&scratch, "yes >&2").exits(1).record_verdicts();
    judge(&scratch, "tail /dev/zero; echo 2").exits(1).stdout_has(&["1 MLE"]);
}

#[test]
fn no_child_outlives_its_run() {
    let scratch = problem("");
    let pid = scratch.join("pid").display().to_string();
    judge(&scratch, &format!("setsid sleep 100 & echo $! > '{pid}'; echo 2"))
        .exits(0)
        .stdout_has(&["1 AC"]);
    assert!(!is_running(&scratch.read("pid")));
}

#[test]
fn no_child_outlives_the_tool() {
    for signal in ["INT", "KILL"] {
        let scratch = problem("time-limit-ms = 100000");
        let pid = scratch.join("pid");
        scratch
            .script("solution", &format!("setsid sleep 100 & echo $! > '{}'; wait", pid.display()));
        // A shell's background jobs ignore Ctrl-C, and these tests may be one.
        let mut tool = scratch.command("env", "--default-signal=INT");
        tool.arg(env!("CARGO_BIN_EXE_contest")).args(["judge", "p", "--solution", "solution"]);
        let mut tool = tool.stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| fs::read_to_string(&pid).is_ok_and(|pid| pid.ends_with('\n'))));
        run(scratch.command("sh", "-c").arg(format!("kill -{signal} {}", tool.id()))).exits(0);
        tool.wait().unwrap();
        assert!(eventually(|| !is_running(&scratch.read("pid"))));
    }
}

#[test]
fn the_stack_is_as_large_as_the_limit_and_the_memory_is_the_solutions() {
    let scratch = problem("");
    let megabytes = |source: &str| -> f64 {
        scratch.solution(source);
        let stdout = scratch.contest("judge").exits(0).stdout_has(&["1 AC"]).stdout;
        let row = stdout.lines().nth(1).unwrap();
        row.split_whitespace().nth(3).unwrap().parse().unwrap()
    };
    let deep = "fn down(n: u32) { let frame = [1u8; 1024]; if n > 0 { down(n - 1) } std::hint::black_box(&frame); }
                fn main() { down(std::hint::black_box(50_000)); println!(\"2\") }";
    assert!((48.0..120.0).contains(&megabytes(deep)));
    assert_eq!(scratch.contest("run p fixtures/p/a.in").exits(0).stdout, "2\n");
    scratch.write("fixtures/p/a.ans", format!("2{}", " ".repeat(8 << 20)));
    assert!(megabytes("fn main() { println!(\"2\") }") < 5.0);
}

#[test]
fn files_as_people_save_them_get_the_same_verdict() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.write("fixtures/p/b.IN", "\u{feff}1\r\n");
    scratch.write("fixtures/p/b.Ans", "\u{feff}2  \r\n\r\n");
    std::os::unix::fs::symlink("me@host.1", scratch.join("fixtures/p/.#b.IN")).unwrap();
    judge(&scratch, "read n; echo $((n + 1))").exits(0).stdout_has(&["2 AC"]);
    scratch.write("fixtures/p/a.ans", b"\xff\xfe2\0");
    judge(&scratch, "echo 2").fails();
}

#[test]
fn nothing_checked_is_not_a_pass() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    judge(&scratch, "").fails();
    scratch.write("fixtures/p/a.in", "");
    assert!(!judge(&scratch, "").exits(2).stdout_has(&["1 unchecked"]).stdout.contains("AC"));
    scratch.write("fixtures/p/b.ans", "");
    judge(&scratch, "").fails();
}

#[test]
fn a_slip_in_the_settings_is_refused() {
    let _transcript = Transcript::start();
    for settings in [
        "check = { tolerance = 1e6 }",
        "check = { tolerence = 1e-6 }",
        "time-limit = 2000",
        "time-limit-ms = 2",
        "memory-limit-mb = \"256\"",
        "judge = \"codeforce\"",
        "[package.metadata.problme]",
    ] {
        problem(settings).contest("judge").fails();
    }
}

#[test]
fn a_checker_rules_by_its_exit_status() {
    let _transcript = Transcript::start();
    let scratch = problem("check = { checker = \"check\" }");
    let checker = "read n; [ $n -gt $(cat \"$2\") ] && exit 42; echo \"not above $(cat \"$2\")\" > \"$3judgemessage.txt\"; exit 43";
    scratch.script("crates/p/check", checker);
    judge(&scratch, "echo 5").exits(0).stdout_has(&["1 AC"]);
    judge(&scratch, "echo 1").exits(1).stdout_has(&["1 WA", "not above 2"]);
    scratch.script("crates/p/check", "exit 0");
    judge(&scratch, "echo 5").fails();
}

#[test]
fn in_a_dialogue_the_first_to_fail_is_blamed() {
    let _transcript = Transcript::start();
    let scratch = problem(&format!("{TIGHT}check = {{ interactor = \"talk\" }}"));
    scratch.script(
        "crates/p/talk",
        "cat \"$1\"; read n; [ \"$n\" = 2 ] || exit 43; echo bye; exit 42",
    );
    judge(&scratch, "read n; echo 2; read bye").exits(0).stdout_has(&["1 AC"]);
    judge(&scratch, "read n; echo 3; read bye || exit 9").exits(1).record_stdout();
    judge(&scratch, "read n; echo 3; sleep 100").exits(1).stdout_has(&["1 WA"]);
    judge(&scratch, "exit 9").exits(1).stdout_has(&["1 RE"]);
    judge(&scratch, "read n; echo 2; read bye; exit 9").exits(1).stdout_has(&["1 RE"]);
    judge(&scratch, "read n; read more").exits(1).record_verdicts();
    scratch.script("crates/p/talk", "yes");
    judge(&scratch, "sleep 100").exits(1).stdout_has(&["1 TLE"]);
    scratch.script("crates/p/talk", "echo broken >&2; exit 1");
    judge(&scratch, "read n || exit 9").fails();
}

#[test]
fn a_recording_without_an_input_is_replayed() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    scratch.write("fixtures/p/a.interaction", "\u{feff}< 1\r\n\r\n>2 \r\n<bye");
    judge(&scratch, "read n; echo $((n + 1)); read bye").exits(0).stdout_has(&["1 AC"]);
    judge(&scratch, "read n; echo 3").exits(1).record_verdicts();
    judge(&scratch, "read n; echo 2; read bye; echo more").exits(1).stdout_has(&["1 WA"]);
}

#[test]
fn a_change_to_a_library_is_never_missed_and_a_broken_problem_blocks_no_other() {
    let _transcript = Transcript::start();
    let scratch = problem("[dependencies]\nlibrary.path = \"../library\"");
    scratch.solution("fn main() { println!(\"{}\", library::ANSWER) }");
    scratch.package("broken", "[package.metadata.problem]", "main.rs", "fn main() { nothing() }");
    scratch.write("fixtures/broken/a.in", "");
    scratch.package("library", "", "lib.rs", "pub const ANSWER: u8 = 2;");
    scratch.contest("judge").exits(1).stdout_has(&["CE", "cannot find function", "1 AC"]);
    scratch.package("library", "", "lib.rs", "pub const ANSWER: u8 = 3;");
    run(scratch.tool("judge p").current_dir(scratch.join("fixtures/p")))
        .exits(1)
        .stdout_has(&["1 WA"]);
    scratch.contest("run broken").exits(1).stderr_has(&["cannot find function"]);
    scratch.contest("run q").fails();
}

#[test]
fn only_a_debug_run_checks_for_overflow() {
    let scratch = Scratch::with_problem("");
    scratch.solution("fn main() { println!(\"{}\", std::hint::black_box(255u8) + 1) }");
    assert_eq!(scratch.contest("run p").exits(0).stdout, "0\n");
    scratch.contest("run p --debug").exits(1).stderr_has(&["overflow", "stack backtrace"]);
}

#[test]
fn a_reader_that_leaves_early_causes_no_panic() {
    let scratch = problem("");
    scratch.script("solution", "echo 2");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = run(scratch.tool("judge p --solution solution").stdout(writer));
    assert_eq!((ran.status, &*ran.stderr), (None, ""), "it ends by the signal");
}

#[test]
fn a_solution_has_the_users_library_folders_but_not_cargos() {
    let scratch = problem("");
    scratch.script("solution", "echo \"$LD_LIBRARY_PATH\"");
    scratch.write("fixtures/p/a.ans", "/opt/mine");
    let folders = "/w/target/release/deps:/rust/lib/rustlib/host/lib:/opt/mine";
    let mut tool = scratch.tool("judge p --solution solution");
    run(tool.env("LD_LIBRARY_PATH", folders)).exits(0).stdout_has(&["1 AC"]);
}

#[test]
fn a_sample_dialogue_is_played_to_a_solution_that_has_no_interactor() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem(&format!("{TIGHT}check.interactor = \"unwritten\""));
    scratch.write("fixtures/p/page/a.interaction", "<9\n<less\n<more\n>? 5\n>? 2\n>! 3\n");
    let talks = "read n; echo '? 4'; read a; echo '? 1'; read b; echo \"! $a $b\"";
    let said = judge(&scratch, talks).exits(2).stdout_has(&["1 unchecked"]).record_stderr();
    assert!(!said.stdout.contains("flush"), "{said:?}");
    let dialogue = scratch.read("target/contest/failures/1/p/page/a/dialogue.txt");
    assert_eq!(dialogue, "<9\n>? 4\n<less\n>? 1\n<more\n>! less more\n");
    for commands in [
        "while read a; do echo '? 1'; done; exit 9",
        "read n; echo '! 1'; read a; read b; read c; while :; do :; done",
        "read n; read a; read b; echo '! 3'",
        "read n; read a; printf '? 1\\n! 3\\n'; read b",
    ] {
        judge(&scratch, commands).exits(2).record_verdicts();
    }
    judge(&scratch, "exit 3").exits(1).stdout_has(&["1 RE"]);
    judge(&scratch, "input=$(cat)").exits(1).record_verdicts();
    fs::remove_dir_all(scratch.join("fixtures")).unwrap();
    judge(&scratch, talks).fails();
}
