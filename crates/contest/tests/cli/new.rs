use crate::scratch::{Scratch, run};
use crate::transcript::{Transcript, record};

#[test]
fn help() {
    let _transcript = Transcript::start();
    let scratch = Scratch::new();
    for command in ["", "judge", "stress", "new"] {
        let help = scratch.contest(&format!("{command} --help")).exits(0).stdout;
        record(&format!("{command} --help"), &help.replace(".exe", ""));
    }
}

#[test]
fn unwritten_parts_say_so() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    scratch.contest("new p --stress").exits(0).stdout_has(&["p-generator.rs", "p-reference.rs"]);
    scratch.contest("stress p").fails();
    scratch.contest("stress p --size 200000 --runs 1").fails();
    scratch.write("crates/p/examples/p-generator.rs", "fn main() {}");
    scratch.contest("stress p").fails();

    scratch.contest("new p --stress").fails();
    assert_eq!(scratch.read("crates/p/examples/p-generator.rs"), "fn main() {}");
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn a_new_problem_bundles_at_once_in_a_workspace_of_any_kind() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    scratch.contest("new guess --interactive").exits(0).record_stdout();
    assert!(scratch.join("fixtures/guess").is_dir());
    scratch.contest("new sum").exits(0);
    scratch.contest("new many --judge codeforces").exits(0);
    scratch.append("Cargo.toml", "metadata.contest.dependencies = []");
    scratch.contest("new plain").exits(0);
    scratch.contest("new plain-guess --interactive").exits(0);
    run(scratch.tool("bundle").env_remove("CARGO_NET_OFFLINE")).exits(0).stdout_has(&[
        "guess.rs",
        "sum.rs",
        "many.rs",
        "plain.rs",
        "plain-guess.rs",
    ]);
    scratch.write("fixtures/guess/sample.in", "1");
    scratch.contest("judge guess").fails();
}

#[test]
fn a_checker_is_added_with_only_its_rule_left_to_write() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("# Mine.\ntime-limit-ms = 1500");
    scratch.contest("new p --checker").exits(0).stdout_has(&["p-checker.rs"]);
    let settings = "# Mine.\ntime-limit-ms = 1500\ncheck = { checker = \"p-checker\" }\n";
    assert!(scratch.read("crates/p/Cargo.toml").ends_with(settings));
    scratch.contest("new p --checker").fails();

    scratch.write("fixtures/p/a.in", "1");
    scratch.contest("judge p").fails();

    let path = "crates/p/examples/p-checker.rs";
    let rule = "let (n, claim): (u8, i64) = (_input.read()?, _output.read()?); if claim > n as i64 { Ok(()) } else { Err(\"small\".into()) } //";
    scratch.write(path, scratch.read(path).replace("todo!", rule));
    for (output, status, phrase) in
        [("2", 0, "1 AC"), ("1", 1, "small"), ("x", 1, "found x"), ("2 2", 1, "extra 2")]
    {
        scratch.solution(format!("fn main() {{ print!({output:?}) }}"));
        scratch.contest("judge p").exits(status).stdout_has(&[phrase]);
    }
}

#[test]
fn a_new_problem_follows_its_judge_and_its_workspace() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    let own = "[workspace.metadata.contest]\ntemplates = \"mine\"\ndependencies = [\"superslice\"]";
    scratch.append("Cargo.toml", own);
    scratch.write("mine/main.rs", "// {{name}}\n");
    scratch.contest("new q --judge atcoder").exits(0);
    assert_eq!(scratch.read("crates/q/src/main.rs"), "// q\n");
    let manifest = scratch.read("crates/q/Cargo.toml");
    for text in [
        "edition = \"2024\"\nrust-version = \"1.89\"",
        "[dependencies]\nsuperslice = \"=1.0.0\"\n\n",
    ] {
        assert!(manifest.contains(text), "{manifest}");
    }
    scratch.write("Cargo.toml", scratch.read("Cargo.toml").replace("superslice", "unheard-of"));
    scratch.contest("new r --judge kattis").fails();
    scratch.write("mine/mian.rs", "");
    scratch.contest("new r").fails();
}

#[test]
fn a_solution_starts_from_the_template_that_fits_best() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    let root = scratch.read("Cargo.toml") + "[workspace.metadata.contest]\n";
    let mut names = (1..).map(|number| format!("q{number}"));
    let mut start = |flags: &str| {
        let name = names.next().unwrap();
        scratch.contest(&format!("new {name} {flags}")).exits(0);
        scratch.read(&format!("crates/{name}/src/main.rs"))
    };
    assert!(start("--judge codeforces").contains("{\n    input! { tests: usize }"));
    assert!(start("").contains("#[fastout]\nfn main() {\n    let tests = 1;"));
    assert!(start("--judge codeforces --interactive").contains("input_interactive! {"));

    let root = root + "dependencies = []\n";
    scratch.write("Cargo.toml", &root);
    assert!(start("--judge codeforces").contains("BufWriter"));
    assert!(!start("--interactive").contains("BufWriter"));

    scratch.write("Cargo.toml", root + "templates = \"mine\"");
    scratch.write("mine/main.rs", "// general");
    scratch.write("mine/main-AtCoder.rs", "// AtCoder");
    assert_eq!(start("--judge atcoder"), "// AtCoder");
    assert_eq!(start("--judge codeforces"), "// general");
    scratch.write("mine/main-atcodr.rs", "");
    scratch.contest("new r").fails();
}

#[test]
fn a_bad_name_is_refused() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    scratch.write("crates/file", "");
    for name in [
        "p",
        "P",
        "file",
        "../up",
        "/root",
        "a/b",
        "1st",
        "é",
        "a.b",
        "fn",
        "std",
        "deps",
        "nul",
        "itertools",
        &"a".repeat(65),
    ] {
        scratch.contest(&format!("new {name}")).fails();
    }
    assert_eq!(scratch.join("crates").read_dir().unwrap().count(), 2);
    assert!(!scratch.has("fixtures"));
}

#[test]
fn a_failure_leaves_nothing_half_made() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("");
    scratch.write("fixtures", "a file is in the way");
    scratch.contest("new q --stress").exits(2).stderr_has(&["fixtures"]);
    assert!(!scratch.has("crates/q"));

    let scratch = Scratch::with_problem("");
    scratch.write("Cargo.toml", "[workspace]\nmembers = [\"crates/p\"]");
    scratch.contest("new q").fails();
    assert!(!scratch.has("crates/q") && !scratch.has("fixtures"));
}

#[test]
fn outside_a_workspace_the_tool_says_so() {
    let scratch = Scratch::new();
    let elsewhere = tempfile::tempdir().unwrap();
    run(scratch.tool("new q").current_dir(&elsewhere)).exits(2).stderr_has(&["Cargo.toml"]);
}

#[test]
fn the_first_problem_can_be_made_and_then_named_by_its_start() {
    let scratch = Scratch::new();
    scratch.contest("new e-cheating").exits(0).stdout_has(&["crates/e-cheating/Cargo.toml"]);
    scratch.contest("new e-cheat --stress").exits(0).stdout_has(&["e-cheating-generator.rs"]);
    assert!(!scratch.has("crates/e-cheat"));
}

#[test]
fn the_first_problem_can_be_made_beside_a_library() {
    let scratch = Scratch::new();
    let root = scratch.read("Cargo.toml").replace("*\"", "*\", \"algo\"");
    scratch.write("Cargo.toml", root + "metadata.contest.dependencies = [\"algo\"]");
    scratch.write("algo/Cargo.toml", "[package]\nname = \"algo\"");
    scratch.write("algo/src/lib.rs", "");
    scratch.contest("new first").exits(0);
    assert!(scratch.read("crates/first/Cargo.toml").contains("../../algo"));
    assert_eq!(scratch.join("crates").read_dir().unwrap().count(), 1);
}

#[test]
fn a_crate_that_the_judge_has_comes_with_its_command() {
    let scratch = Scratch::with_problem("judge = \"atcoder\"");
    scratch.solution("use num_integer::gcd;\nfn main() {}");
    scratch.contest("bundle p").exits(1).stderr_has(&["cargo add -p p num-integer@=0.1.46\n"]);
}
