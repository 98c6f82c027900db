//! A live round: save, see why it fails, paste.

use crate::judge::judge;
use crate::scratch::{Scratch, problem, run};

#[test]
fn the_first_failure_is_shown_around_its_difference() {
    let scratch = problem("");
    let answer: String = (1..=5000).map(|n| format!("row {n}\n")).collect();
    scratch.write("fixtures/p/a.ans", answer);
    let ran = judge(&scratch, "echo hint >&2; seq 5000 | sed 's/^/row /; s/ 3000/ wrong/'").ends(
        1,
        &["3000 | row 3000    3000 | row wrong", "     |     ^^^^         |     ^^^^^", "hint"],
    );
    assert!(
        ran.stdout.lines().count() < 45 && ran.stdout.ends_with("p: WA on a\n"),
        "{}",
        ran.stdout
    );
}

#[test]
fn an_overflow_is_pointed_out_and_only_an_accepted_file_is_left_to_paste() {
    let scratch = problem("url = \"https://example.com/p\"");
    let source = |n| {
        format!(
            "fn main() {{\n    let idle = 0;\n    println!(\"{{}}\", std::hint::black_box({n}u8) + 1);\n}}\n"
        )
    };
    scratch.write("crates/p/src/main.rs", source(1));
    scratch
        .contest("judge p")
        .ends(0, &["main.rs:2:9: unused variable", "target/submit/p.rs", "https://example.com/p"]);
    scratch.write("crates/p/src/main.rs", source(255));
    let panic = ["crates/p/src/main.rs:3:20", "attempt to add with overflow"];
    scratch.contest("judge p").ends(1, &["1 WA", "no file to submit"]).ends(1, &panic);
    scratch.contest("judge p --debug").ends(1, &["1 RE"]).ends(1, &panic);
    scratch.write("crates/p/src/main.rs", "fn main() {\n    let all = std::hint::black_box([255u8; 2]);\n    print!(\"{}\", all.iter().sum::<u8>())\n}");
    scratch.contest("judge p").ends(1, &["panics at crates/p/src/main.rs:3:"]);
    assert!(!scratch.join("target/submit/p.rs").exists());
}

#[test]
fn a_debug_build_earns_no_file() {
    let scratch = problem("");
    scratch.write(
        "crates/p/src/main.rs",
        "fn main() { print!(\"{}\", 1 + cfg!(debug_assertions) as u8) }",
    );
    scratch.contest("judge p --debug").ends(0, &["1 AC", "no file to submit was written"]);
    assert!(!scratch.join("target/submit/p.rs").exists());
}

#[test]
fn a_bundle_that_is_too_large_is_run_and_then_rejected() {
    let scratch = problem("");
    scratch.write(
        "crates/p/src/main.rs",
        format!("fn main() {{ print!(\"2\") }} // {}", "x".repeat(70_000)),
    );
    scratch.contest("judge p").ends(1, &["1 AC", "CE", "codeforces takes 65536"]);
    assert!(!scratch.join("target/submit/p.rs").exists());
}

#[test]
fn a_problem_and_a_case_go_by_short_names() {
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
    run(&mut named("maz")).ends(2, &["maze: "]);
    run(&mut named("ma")).ends(2, &["ma: "]);
    run(named(".").current_dir(scratch.join("crates/matrix/src"))).ends(2, &["matrix: "]);
    run(&mut named("m")).ends(2, &["could be any of: ma, matrix, maze"]);
    assert_eq!(scratch.contest("run mat sample-2").ends(0, &[]).stdout, "matrix");
}

#[test]
fn a_sample_is_shown_whole_and_a_larger_case_by_its_ends() {
    let (scratch, lines) =
        (problem(""), |count| (1..=count).map(|n| format!("{n}\n")).collect::<String>());
    scratch.write("fixtures/p/a.in", lines(30));
    judge(&scratch, "cat >&2")
        .ends(1, &["input:    expected:", "stderr:\n    1 ", "\n    20 ", "30\np: WA"]);
    scratch.write("fixtures/p/a.in", lines(9000));
    let kept = "target/contest/failures/p/a/stderr.txt";
    judge(&scratch, "cat >&2")
        .ends(1, &["input: full text in fixtures/p/a.in\n", "\n    9000 ", kept]);
    assert_eq!(scratch.read(kept), lines(9000));
}

#[test]
fn the_file_is_written_if_every_case_ran_and_none_is_rejected() {
    let (scratch, file) = (problem(""), "target/submit/p.rs: ");
    scratch.write("crates/p/src/main.rs", "fn main() { print!(\"2\") }");
    scratch.write("fixtures/p/b.in", "");
    scratch.contest("judge p").ends(0, &[file, "since there is no .ans: b"]);
    let scratch = problem("check = { interactor = \"unwritten\" }");
    assert!(!scratch.contest("judge p").ends(2, &["no case was run"]).stdout.contains(file));
    std::fs::remove_dir_all(scratch.join("fixtures")).unwrap();
    assert!(!scratch.contest("judge p").ends(2, &["nothing was checked"]).stdout.contains(file));
}

#[test]
fn what_may_still_fail_on_the_judge_is_a_warning() {
    let scratch = problem("judge = \"cses\"\n[dependencies]\nlibrary.path = \"../library\"");
    scratch.package("library", "", "lib.rs", "pub fn root(n: u32) -> u32 {\n    n.isqrt()\n}");
    let judged = |body: &str| {
        let source = format!(
            "fn main() {{\n    let n = std::hint::black_box(2u32);\n    print!(\"{{}}\", {body});\n}}"
        );
        scratch.write("crates/p/src/main.rs", source);
        scratch.contest("judge p").ends(0, &["1 AC", "p.rs: "])
    };
    assert_eq!(judged("n").stderr, "");
    judged("n - 8 + 8")
        .ends(0, &["a panics at crates/p/src/main.rs:3:18", "subtract with overflow"]);
    judged("dbg!(n)").ends(0, &["writes to stderr on a", "main.rs:3:18] n = 2"]);
    judged("library::root(n * n)")
        .ends(0, &["library/src/lib.rs:2:7: `isqrt()` needs Rust 1.84, and cses has 1.75"]);
}

#[test]
fn an_output_that_nothing_checks_stands_beside_the_sample() {
    judge(&problem("check = \"none\""), "echo 3")
        .ends(0, &["expected:    output:\n    1         2            3\n", "1 unchecked"]);
}

#[test]
fn what_only_a_debug_build_prints_is_shown_for_a_failure() {
    let scratch = problem("");
    let source = "fn main() { for n in 0..500 { #[cfg(debug_assertions)] eprintln!(\"n = {n}\"); println!(\"{n}\") } }";
    scratch.write("crates/p/src/main.rs", source);
    let said =
        scratch.contest("judge p").ends(1, &["debug stderr:\n", "  n = 0\n", "n = 499"]).stdout;
    assert!(said.lines().count() < 45, "{said}");
}

#[test]
fn codeforces_brings_warnings_of_its_own() {
    let scratch = problem("judge = \"codeforces\"\nmemory-limit-mb = 64");
    let judged = |body: &str| {
        scratch.write("crates/p/src/main.rs", format!("fn main() {{ {body}; print!(\"2\") }}"));
        scratch.contest("judge p").ends(0, &["1 AC"])
    };
    judged("std::hint::black_box(vec![0u8; 100 << 20])").ends(0, &["on a its heap is over"]);
    judged("_ = std::fs::read(\"/dev/stdin\")").ends(0, &["\"/dev/stdin\" exists only on Unix"]);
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
    let scratch = problem("judge = \"atcoder\"");
    let source = "macro_rules! s { ($x:expr) => { stringify!($x).len() as u8 - $x } }\nfn main() { let gen = 3; print!(\"{}\", s!(gen).max(2)) }";
    scratch.write("crates/p/src/main.rs", source);
    scratch.contest("judge p").ends(1, &["1 AC", "main.rs:2", "rename `gen`"]);
    assert!(!scratch.join("target/submit/p.rs").exists());
    scratch.contest("bundle p --anyway").ends(0, &["may act differently", "target/submit/p.rs"]);
}

#[test]
fn an_attribute_that_is_written_out_is_no_unused_import() {
    let scratch = problem(
        "judge = \"codeforces\"\n[dependencies]\nproconio = { version = \"0.5\", features = [\"derive\"] }",
    );
    scratch.write(
        "crates/p/src/main.rs",
        "use proconio::{fastout, input};\n#[fastout]\nfn main() { print!(\"2\") }",
    );
    let said = run(scratch.tool("judge p").env_remove("CARGO_NET_OFFLINE"))
        .ends(0, &["unused import: `input`"]);
    assert!(!said.stderr.contains("fastout"), "{}", said.stderr);
}
