//! A live round: save, see why it fails, paste.

use crate::judge::judge;
use crate::scratch::{Scratch, problem, run};
use crate::transcript::Transcript;

#[test]
fn an_overflow_is_pointed_out_and_only_an_accepted_file_is_left_to_paste() {
    let _transcript = Transcript::start();
    let scratch = problem("url = \"https://example.com/p\"");
    let source = |n| {
        format!(
            "fn main() {{\n    let idle = 0;\n    println!(\"{{}}\", std::hint::black_box({n}u8) + 1);\n}}\n"
        )
    };
    scratch.solution(source(1));
    scratch
        .contest("judge p")
        .exits(0)
        .stdout_has(&["target/submit/p.rs", "https://example.com/p"])
        .stderr_has(&["main.rs:2:9: unused variable"]);
    scratch.solution(source(255));
    let panic = ["crates/p/src/main.rs:3:20", "attempt to add with overflow"];
    scratch.contest("judge p").exits(1).record_stdout().stdout_has(&panic);
    scratch.contest("judge p --debug").exits(1).stdout_has(&["1 RE"]).stdout_has(&panic);
    scratch.solution("fn main() {\n    let all = std::hint::black_box([255u8; 2]);\n    print!(\"{}\", all.iter().sum::<u8>())\n}");
    scratch.contest("judge p").exits(1).stdout_has(&["crates/p/src/main.rs:3:"]);
    assert!(!scratch.has("target/submit/p.rs"));
}

#[test]
fn a_debug_build_earns_no_file() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.solution("fn main() { print!(\"{}\", 1 + cfg!(debug_assertions) as u8) }");
    scratch.contest("judge p --debug").exits(0).stdout_has(&["1 AC"]).record_stderr();
    assert!(!scratch.has("target/submit/p.rs"));
}

#[test]
fn a_bundle_that_is_too_large_is_run_and_then_rejected() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    scratch.solution(format!("fn main() {{ print!(\"2\") }} // {}", "x".repeat(70_000)));
    scratch.contest("judge p").exits(1).record_stdout();
    assert!(!scratch.has("target/submit/p.rs"));
}

#[test]
fn a_problem_and_a_case_go_by_short_names() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    for name in ["maze", "matrix", "ma"] {
        scratch.package(
            name,
            "",
            "main.rs",
            "fn main() { _ = std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()) }",
        );
        scratch.write(&format!("fixtures/{name}/sample-2.in"), name);
    }
    scratch.script("solution", "");
    let named = |name: &str| scratch.tool(&format!("judge {name} --solution /bin/true"));
    run(&mut named("maz")).exits(2).stdout_has(&["maze: "]);
    run(&mut named("ma")).exits(2).stdout_has(&["ma: "]);
    run(named(".").current_dir(scratch.join("crates/matrix/src")))
        .exits(2)
        .stdout_has(&["matrix: "]);
    run(&mut named("m")).fails();
    assert_eq!(scratch.contest("run mat sample-2").exits(0).stdout, "matrix");
}

#[test]
fn a_sample_is_shown_whole_and_a_larger_case_by_its_ends() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    let lines = |count| (1..=count).map(|n| format!("{n}\n")).collect::<String>();
    scratch.write("fixtures/p/a.in", lines(30));
    judge(&scratch, "cat >&2").exits(1).record_stdout();
    scratch.write("fixtures/p/a.in", lines(9000));
    let kept = "target/contest/failures/1/p/a/stderr.txt";
    judge(&scratch, "cat >&2").exits(1).record_stdout();
    assert_eq!(scratch.read(kept), lines(9000));
}

#[test]
fn the_file_is_written_if_every_case_ran_and_none_is_rejected() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    let file = "target/submit/p.rs: ";
    scratch.solution("fn main() { print!(\"2\") }");
    scratch.write("fixtures/p/b.in", "");
    scratch.contest("judge p").exits(0).stdout_has(&[file]).record_stderr();
    let scratch = problem("check = { interactor = \"unwritten\" }");
    assert!(!scratch.contest("judge p").fails().stdout.contains(file));
    std::fs::remove_dir_all(scratch.join("fixtures")).unwrap();
    assert!(!scratch.contest("judge p").fails().stdout.contains(file));
}

#[test]
fn what_may_still_fail_on_the_judge_is_a_warning() {
    let _transcript = Transcript::start();
    let scratch = problem("judge = \"cses\"\n[dependencies]\nlibrary.path = \"../library\"");
    scratch.package("library", "", "lib.rs", "pub fn root(n: u32) -> u32 {\n    n.isqrt()\n}");
    let judged = |body: &str| {
        let source = format!(
            "fn main() {{\n    let n = std::hint::black_box(2u32);\n    print!(\"{{}}\", {body});\n}}"
        );
        scratch.solution(source);
        scratch.contest("judge p").exits(0).stdout_has(&["1 AC", "p.rs: "])
    };
    assert_eq!(judged("n").stderr, "");
    judged("n - 8 + 8").record_stderr();
    judged("dbg!(n)").record_stderr();
    judged("library::root(n * n)").record_stderr();
}

#[test]
fn an_output_that_nothing_checks_stands_beside_the_sample() {
    let _transcript = Transcript::start();
    judge(&problem("check = \"none\""), "echo 3").exits(0).record_stdout();
}

#[test]
fn what_only_a_debug_build_prints_is_shown_for_a_failure() {
    let _transcript = Transcript::start();
    let scratch = problem("");
    let source = "fn main() { for n in 0..500 { #[cfg(debug_assertions)] eprintln!(\"n = {n}\"); println!(\"{n}\") } }";
    scratch.solution(source);
    scratch.contest("judge p").exits(1).record_stdout();
}

#[test]
fn codeforces_brings_warnings_of_its_own() {
    let _transcript = Transcript::start();
    let scratch = problem("judge = \"codeforces\"\nmemory-limit-mb = 64");
    let judged = |body: &str| {
        scratch.solution(format!("fn main() {{ {body}; print!(\"2\") }}"));
        scratch.contest("judge p").exits(0).stdout_has(&["1 AC"])
    };
    judged("std::hint::black_box(vec![0u8; 100 << 20])").record_stderr();
    judged("_ = std::fs::read(\"/dev/stdin\")").record_stderr();
    let stack =
        "std::thread::Builder::new().stack_size(1 << 30).spawn(|| ()).unwrap().join().unwrap()";
    assert_eq!(
        judged(&format!("{stack}; for _ in 0..9 {{ std::hint::black_box(vec![0u8; 40 << 20]); }}"))
            .stderr,
        ""
    );
}

#[test]
fn a_doubtful_bundle_is_written_only_on_demand() {
    let _transcript = Transcript::start();
    let scratch = problem("judge = \"atcoder\"");
    let source = "macro_rules! s { ($x:expr) => { stringify!($x).len() as u8 - $x } }\nfn main() { let gen = 3; print!(\"{}\", s!(gen).max(2)) }";
    scratch.solution(source);
    scratch.contest("judge p").exits(1).record_stdout();
    assert!(!scratch.has("target/submit/p.rs"));
    scratch
        .contest("bundle p --anyway")
        .exits(0)
        .stdout_has(&["target/submit/p.rs"])
        .record_stderr();
}

#[test]
fn an_attribute_that_is_written_out_is_no_unused_import() {
    let scratch = problem(
        "judge = \"codeforces\"\n[dependencies]\nproconio = { version = \"0.5\", features = [\"derive\"] }",
    );
    scratch.solution("use proconio::{fastout, input};\n#[fastout]\nfn main() { print!(\"2\") }");
    let said = run(scratch.tool("judge p").env_remove("CARGO_NET_OFFLINE"))
        .exits(0)
        .stderr_has(&["unused import: `input`"]);
    assert!(!said.stderr.contains("fastout"), "{}", said.stderr);
}
