//! A verdict is about the solution, and about nothing else.

use crate::judge::judge;
use crate::scratch::{problem, run};

#[test]
#[ignore = "long; `just prove` runs it"]
fn an_interactor_that_is_slow_or_hangs_is_not_the_solutions_fault() {
    let scratch = problem("time-limit-ms = 20\ncheck = { interactor = \"talk\" }");
    scratch.script("crates/p/talk", "echo 1; read n; sleep 100");
    judge(&scratch, "read n; echo 2; read bye").ends(2, &["the interactor is too slow"]);
    scratch.script("crates/p/talk", "read n");
    judge(&scratch, "read n").ends(2, &["hangs before its first line"]);
}

#[test]
fn a_limit_on_files_is_not_the_solutions_fault() {
    let scratch = problem("");
    scratch.script("solution", "exec seq 100000");
    let limited = format!(
        "ulimit -f 100; exec '{}' judge p --solution solution",
        env!("CARGO_BIN_EXE_contest")
    );
    run(scratch.command("sh", "-c").arg(limited)).ends(2, &["limits the size of files"]);
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn a_thread_that_waits_for_a_core_is_not_late() {
    let scratch = problem("time-limit-ms = 1000");
    // Its rivals for the one core are not its own, and end with the shell.
    let work = "fn main() { std::thread::spawn(|| { let start = std::time::Instant::now();
        while start.elapsed().as_millis() < 2000 {} }).join().unwrap(); println!(\"2\") }";
    scratch.write("crates/p/src/main.rs", work);
    scratch.contest("bundle p").ends(0, &[]);
    let crowded = format!(
        "for i in 1 2 3 4; do timeout 60 sh -c 'while :; do :; done' & rivals=\"$rivals $!\"; done; '{}' judge p; status=$?; kill $rivals; exit $status",
        env!("CARGO_BIN_EXE_contest")
    );
    run(scratch.command("taskset", "--cpu-list 0 sh -c").arg(crowded)).ends(0, &["1 AC"]);
}

#[test]
#[ignore = "long; `just prove` runs it"]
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
    scratch.write("crates/p/src/main.rs", source(0));
    scratch.contest("judge p").ends(0, &["1 AC"]);
    scratch.write("crates/p/src/main.rs", source(40 << 20));
    scratch.contest("judge p").ends(1, &["1 MLE"]);
}
