//! `test`, `diff` and `accept`, over several problems.

use crate::scratch::{Scratch, problem};

const USES: &str = "[dependencies]\nlibrary.path = \"../library\"";

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}) }}")
}

/// Adds a problem whose case `a` has the answer 2.
fn add(scratch: &Scratch, name: &str, settings: &str, expression: &str) {
    scratch.package(
        name,
        &format!("[package.metadata.problem]\n{settings}"),
        "main.rs",
        &printing(expression),
    );
    scratch.write(&format!("fixtures/{name}/a.in"), "1\n");
    scratch.write(&format!("fixtures/{name}/a.ans"), "2\n");
}

#[test]
fn each_failure_is_reported_once_and_hides_no_other() {
    let scratch = Scratch::new();
    for name in ["abc1-a", "abc1-b", "abc2-a"] {
        add(&scratch, name, "", "2");
    }
    add(&scratch, "new", "unsolved = true", "broken");
    scratch.contest("accept").ends(0, &["abc1-a a: AC, stored\n", "skipped, as unsolved: new"]);
    let green = scratch.contest("test abc1").ends(0, &[]).stdout;
    assert_eq!(green, "ok     abc1-a  1 case\nok     abc1-b  1 case\n2 passed.\n");

    add(&scratch, "abc1-a", "", "broken");
    add(&scratch, "abc1-b", "", "3");
    let red = scratch.contest("test").ends(101, &["ok     abc2-a"]).stdout;
    assert!(red.ends_with("\n1 passed, 2 failed: abc1-a, abc1-b (a)\n"), "{red}");
    for phrase in ["found `3`", "cannot find value"] {
        assert_eq!(red.matches(phrase).count(), 1, "{red}");
    }
    scratch.contest("test abc2 snapshot").ends(0, &["1 case"]);
    scratch.contest("test abc2 nothing").ends(2, &["no case or test matches nothing"]);
}

#[test]
fn accepting_keeps_an_unsolved_problem_once_it_is_right() {
    let (scratch, manifest) = (Scratch::new(), "crates/p/Cargo.toml");
    add(&scratch, "p", "# Tests skip it.\nunsolved = true\ntitle = \"P\"", "3");
    scratch.write("fixtures/p/b.in", "");
    scratch.contest("accept p").ends(101, &["found `3`", "p is still unsolved"]);
    assert!(!scratch.join("crates/p/tests").exists());
    scratch.contest("diff p").ends(0, &["skipped, as unsolved: p"]);
    scratch.write("crates/p/src/main.rs", printing("2"));
    scratch.contest("accept p").ends(0, &["1 that an answer", "1 that nothing checked: p (b)\n"]);
    assert!(scratch.read(manifest).ends_with("[package.metadata.problem]\ntitle = \"P\"\n"));

    scratch.write("crates/p/src/main.rs", printing("\" 2\""));
    scratch.contest("accept p c").ends(2, &["p has no case c"]);
    assert!(
        !scratch.contest("accept p b").ends(0, &["p b: unchecked, stored"]).stdout.contains("@@")
    );
    scratch.contest("diff").ends(101, &["p a: AC", "-2\n+ 2", "1 can be accepted"]);
}

#[test]
fn accepting_makes_a_loose_snapshot_exact() {
    let (scratch, snapshot) = (problem(""), "crates/p/tests/snapshots/a.snap");
    scratch.write("crates/p/src/main.rs", printing("\"2 \""));
    scratch.write(snapshot, "---\nsource: any\n---\n2\n");
    scratch.contest("diff").ends(0, &["No output has changed."]);
    scratch.contest("accept").ends(0, &["now exact"]);
    assert!(scratch.read(snapshot).ends_with("---\n2 \n⟦end⟧\n"));
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn no_date_hides_a_change() {
    let scratch = Scratch::new();
    let library = |n| format!("pub const N: u8 = {n};\n#[test] fn two() {{ assert_eq!(N, 2) }}");
    scratch.package("library", "", "lib.rs", &library(2));
    add(&scratch, "p", USES, "library::N");
    add(&scratch, "q", USES, "library::N");
    scratch.contest("accept").ends(0, &[]);
    scratch.contest("test").ends(0, &["library  1 test\n3 passed."]);
    scratch.contest("run p a").ends(0, &["2"]);

    let copy = scratch.copy();
    copy.write_old("crates/p/src/main.rs", &printing("\"2 \""));
    copy.contest("accept").ends(0, &["p a: AC, stored"]);
    scratch.contest("diff").ends(0, &["No output has changed."]);

    scratch.write_old("crates/library/src/lib.rs", &library(3));
    assert_eq!(scratch.contest("run p a").stdout, "3\n");
    scratch.contest("test").ends(101, &["3 failed: p (a), q (a), library"]);
    scratch.contest("test p bundle").ends(101, &["as a bundle, WA"]);
    scratch.write_old("crates/library/src/lib.rs", "broken");
    let said = scratch.contest("diff").ends(101, &["p, q: library does not compile"]).stdout;
    assert_eq!(said.matches("error").count(), 1, "{said}");
}

#[test]
fn a_problem_has_its_own_features_and_its_own_tests() {
    let scratch = Scratch::new();
    let library = "pub const N: u8 = if cfg!(feature = \"more\") { 3 } else { 2 };";
    scratch.package("library", "[features]\nmore = []", "lib.rs", library);
    add(&scratch, "p", USES, "library::N");
    add(&scratch, "q", &format!("{USES}\nlibrary.features = [\"more\"]"), "library::N - 1");
    scratch.contest("accept").ends(0, &["2 stored"]);
    for (name, sum) in [("p", 2), ("q", 3)] {
        let test = format!("#[test] fn sum() {{ assert_eq!(1 + 1, {sum}) }}");
        scratch.write(&format!("crates/{name}/tests/own.rs"), test);
    }
    scratch.contest("test").ends(101, &["right: 3", "1 failed: q\n"]);
}
