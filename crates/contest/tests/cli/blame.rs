//! A verdict is about the solution, and about nothing else.

use crate::judge::judge;
use crate::scratch::{Ran, problem, run};
use crate::transcript::Transcript;

#[test]
fn an_interactor_that_is_slow_or_hangs_is_not_the_solutions_fault() {
    let _transcript = Transcript::start();
    let scratch = problem("time-limit-ms = 20\ncheck = { interactor = \"talk\" }");
    scratch.script("crates/p/talk", "echo 1; read n; sleep 100");
    judge(&scratch, "read n; echo 2; read bye").fails();
    scratch.script("crates/p/talk", "read n");
    judge(&scratch, "read n").exits(1).record_verdicts();
}

#[test]
fn a_limit_on_files_is_not_the_solutions_fault() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.script("solution", "exec seq 100000");
    let limited = format!(
        "ulimit -f 100; exec '{}' judge p --solution solution",
        env!("CARGO_BIN_EXE_contest")
    );
    Ran { arguments: "judge".into(), ..run(scratch.command("sh", "-c").arg(limited)) }.fails();
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn a_thread_that_waits_for_a_core_is_not_late() {
    let scratch = problem("time-limit-ms = 1000");
    // Its rivals for the one core are not its own, and end with the shell.
    let work = "fn main() { std::thread::spawn(|| { let start = std::time::Instant::now();
        while start.elapsed().as_millis() < 2000 {} }).join().unwrap(); println!(\"2\") }";
    scratch.solution(work);
    scratch.contest("bundle p").exits(0);
    let crowded = format!(
        "for i in 1 2 3 4; do timeout 60 sh -c 'while :; do :; done' & rivals=\"$rivals $!\"; done; '{}' judge p; status=$?; kill $rivals; exit $status",
        env!("CARGO_BIN_EXE_contest")
    );
    run(scratch.command("taskset", "--cpu-list 0 sh -c").arg(crowded))
        .exits(0)
        .stdout_has(&["1 AC"]);
}

#[test]
fn pages_that_a_child_shares_count_once() {
    let scratch = problem("memory-limit-mb = 64");
    let source = |child| {
        format!(
        "extern \"C\" {{ fn fork() -> i32; }}
        fn main() {{
            let mut big = std::hint::black_box(vec![1u8; 40 << 20]);
            if unsafe {{ fork() }} == 0 {{ big[..{child}].fill(2) }} else {{ print!(\"2\") }}
            std::thread::sleep(std::time::Duration::from_millis(if {child} > 0 {{ 2000 }} else {{ 100 }}));
            std::hint::black_box(big);
        }}"
    )
    };
    scratch.solution(source(0));
    scratch.contest("judge p").exits(0).stdout_has(&["1 AC"]);
    scratch.solution(source(40 << 20));
    scratch.contest("judge p").exits(1).stdout_has(&["1 MLE"]);
}

#[test]
fn an_overflow_in_a_reference_is_its_own_failure() {
    let sum = "println!(\"{}\", std::hint::black_box(i32::MAX) + 1)";
    for (file, source) in [
        ("examples/r.rs", format!("fn main() {{ {sum} }}")),
        ("examples/r.rs", format!("fn main() {{ _ = std::thread::spawn(|| {sum}).join() }}")),
        ("r.c", "int main(int n, char **v) { volatile int x = 2147483647; x += n; }".into()),
    ] {
        let name = file.strip_suffix(".rs").map_or(file, |_| "r");
        let scratch = problem(&format!("generator = \"g\"\nreference = \"{name}\""));
        scratch.script("crates/p/g", "echo $1");
        scratch.write(&format!("crates/p/{file}"), source);
        scratch.contest("stress p").exits(2).stderr_has(&["reference", "overflow"]);
    }
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn a_panic_in_a_thread_is_found_without_an_answer() {
    let scratch = problem("generator = \"g\"");
    scratch.script("crates/p/g", "echo $1");
    for (body, phrase) in
        [("panic!()", "panicked"), ("std::hint::black_box(255u8) + 1", "overflow")]
    {
        scratch.solution(format!("fn main() {{ _ = std::thread::spawn(|| {body}).join() }}"));
        scratch.contest("stress p --runs 3 --size 1").exits(1).stdout_has(&["RE", phrase]);
    }
}

#[test]
fn the_users_variables_reach_neither_the_judges_build_nor_its_run() {
    let scratch = problem("judge = \"atcoder\"\n[dependencies]\neither = \"1\"");
    let is_local = "option_env!(\"LOCAL\").is_some() || std::env::var(\"LOCAL\").is_ok()";
    let source = format!(
        "fn main() {{ print!(\"{{}}\", either::Either::<u8, u8>::Left(2 + u8::from({is_local}))) }}"
    );
    scratch.solution(source);
    run(scratch.tool("judge p").env("LOCAL", "1").env("RUSTFLAGS", "-Cpanic=abort"))
        .exits(0)
        .stdout_has(&["1 AC"]);
}

#[test]
fn other_languages_and_line_ends_work_or_name_the_cause() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.write("fixtures/p/a.in", "7\r1\r");
    judge(&scratch, "read a; read b; echo $((b * 2))").exits(0).stdout_has(&["1 AC"]);
    for file in ["x.c", "x.cpp", "x.java"] {
        scratch.write(file, "#include <stdio.h>\nint main() { printf(\"%d\", N); }");
    }
    let judged = |file| {
        run(scratch
            .tool("judge p --solution")
            .arg(file)
            .env("CC", "gcc -DN=2")
            .env("CXX", "g++ -O1 -DN=2"))
    };
    judged("x.c").stdout_has(&["1 AC"]);
    judged("x.cpp").stdout_has(&["1 AC"]);
    judged("x.java").fails();
}

/// `OLD_RUSTC` is that of Rust 1.75, which a stand-in for rustup then offers.
#[test]
fn the_judges_own_rust_has_the_last_word() {
    let scratch = problem("judge = \"cses\"");
    let old = std::env::var("OLD_RUSTC").unwrap_or_default();
    let path = format!("{}:{}", scratch.join("").display(), std::env::var("PATH").unwrap());
    let contest = |arguments| {
        run(scratch.tool(arguments).env("PATH", &path).env("RUSTUP_TERM_COLOR", "always"))
    };
    scratch.script("rustup", "echo stable");
    contest("new q --judge cses").exits(0).stderr_has(&["rustup toolchain install 1.75"]);
    assert!(!contest("new r --judge cses").stderr.contains("rustup"));
    std::fs::remove_dir_all(scratch.join("crates/q"))
        .and(std::fs::remove_dir_all(scratch.join("crates/r")))
        .unwrap();
    if !old.is_empty() {
        let list = "[ $RUSTUP_TERM_COLOR = always ] && printf '\\033[1m'; echo 1.75.0";
        scratch.script("rustup", &format!("[ $1 = which ] && echo '{old}' && exit; {list}"));
        scratch.solution("fn main() {\n    print!(\"{}\", [const { 2 }; 1][0]);\n}");
        contest("judge p").exits(1).stdout_has(&[
            "1 AC",
            "1.75",
            "crates/p/src/main.rs:2:",
            "p: CE",
        ]);
        assert!(!scratch.has("target/submit/p.rs"));
    }
}
