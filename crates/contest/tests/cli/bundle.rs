use crate::scratch::{CRATES, Scratch, run};

/// Bundles `p`, compiles that bare in both editions, and compares its output with Cargo's build.
fn bundle_as_cargo_builds_it(scratch: &Scratch) -> String {
    let expected = run(&mut scratch.command("cargo", "run --quiet --package p"))
        .ends(0, &[])
        .stdout;
    let bundled = scratch.contest("bundle p -o -").ends(0, &[]);
    assert_eq!(bundled.stderr, "");
    scratch.write("bundle.rs", &bundled.stdout);
    for edition in [2021, 2024] {
        let compile = format!("--edition {edition} bundle.rs");
        assert_eq!(
            run(&mut scratch.command("rustc", &compile))
                .ends(0, &[])
                .stderr,
            ""
        );
        assert_eq!(
            run(&mut scratch.command(scratch.join("bundle"), ""))
                .ends(0, &[])
                .stdout,
            expected
        );
    }
    bundled.stdout
}

fn with_crates(source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.package(
        "p",
        &format!("[features]\ndefault = []\n[dependencies]\n{CRATES}"),
        "main.rs",
        source,
    );
    scratch
}

#[test]
fn pruning_a_library_changes_no_behaviour() {
    let (scratch, source) = (Scratch::new(), include_str!("programs/library_user.rs"));
    let manifest = format!("[features]\non = []\ntheirs = []\n[dependencies]\n{CRATES}");
    scratch.package(
        "library",
        &manifest,
        "lib.rs",
        include_str!("programs/library.rs"),
    );
    let dependency = |feature| {
        format!(
            "[dependencies]\nmine = {{ package = \"library\", path = \"../library\", features = [\"{feature}\"] }}"
        )
    };
    scratch.package("p", &dependency("on"), "main.rs", source);
    scratch.package(
        "other",
        &dependency("theirs"),
        "main.rs",
        "this does not compile",
    );

    let bundle = bundle_as_cargo_builds_it(&scratch);
    let mut lines = bundle.lines();
    assert!(
        source.lines().all(|line| lines.any(|kept| kept == line)),
        "a line was rewritten"
    );
    assert!(!bundle.contains("left out") && !bundle.contains("proconio"));
    assert!(!bundle.contains(scratch.to_str().unwrap()) && !bundle.contains(".cargo"));
}

#[test]
fn every_way_of_naming_a_crate_works() {
    let scratch = with_crates(include_str!("programs/imports.rs"));
    scratch.write(
        "crates/p/src/file.rs",
        "pub fn merged() -> i32 { itertools::merge([1], [2]).sum() }",
    );
    bundle_as_cargo_builds_it(&scratch);
}

#[test]
fn fifteen_itertools_methods_fit_with_their_notices() {
    let source = include_str!("programs/many_methods.rs");
    let scratch = with_crates(source);
    let bundle = bundle_as_cargo_builds_it(&scratch);
    assert!(bundle.starts_with(source) && bundle.len() <= 64 << 10);
    for notice in [
        "// itertools 0.14.0",
        "// proconio 0.5.0",
        "statiolake",
        "Permission is hereby granted",
    ] {
        assert!(bundle.contains(notice), "{notice}");
    }
    scratch.write(
        "crates/p/src/main.rs",
        format!("\u{feff}{}", source.replace('\n', "\r\n")),
    );
    assert_eq!(scratch.contest("bundle p -o -").stdout, bundle);
}

#[test]
fn a_macro_that_hides_what_it_needs_gets_the_whole_library() {
    let scratch = Scratch::new();
    let library = "pub fn hidden() -> u8 { 7 }\n#[macro_export] macro_rules! call { ($f:ident) => { $crate::$f() } }";
    scratch.package("library", "", "lib.rs", library);
    let main = "fn main() { println!(\"<{}>\", library::call!(hidden)); }";
    scratch.package(
        "p",
        "[dependencies]\nlibrary.path = \"../library\"",
        "main.rs",
        main,
    );
    scratch.write("fixtures/p/a.in", "");
    scratch.write("fixtures/p/a.ans", "<7>");
    scratch.contest("judge p").ends(0, &["1 AC", "kept whole"]);
}

#[test]
fn crates_that_the_judge_has_stay_outside() {
    let scratch = with_crates(
        "use itertools::Itertools;\nfn main() { proconio::input!(n: u8); println!(\"{}\", (0..n).join(\"\")); }\n",
    );
    let bundle = scratch
        .contest("bundle p --judge atcoder -o -")
        .ends(0, &[])
        .stdout;
    assert!(!bundle.contains("mod "), "{bundle}");
}

#[test]
fn what_cannot_be_inlined_is_named_once_it_is_used() {
    let scratch = Scratch::new();
    let fastout = "use proc_macro::TokenStream as T;\n#[proc_macro_attribute] pub fn fastout(_: T, item: T) -> T { item }";
    scratch.package("derive", "[lib]\nproc-macro = true", "lib.rs", fastout);
    scratch.package("built", "", "lib.rs", "pub fn f() {}");
    scratch.write("crates/built/build.rs", "fn main() {}");
    let dependencies = "[dependencies]\nderive.path = \"../derive\"\nbuilt.path = \"../built\"";
    scratch.package(
        "io",
        dependencies,
        "lib.rs",
        "pub use derive::*; pub fn plain() {} pub fn slow() { built::f() }",
    );
    for (main, status, phrase) in [
        ("use io::*; fn main() { plain() }", 0, "p.rs"),
        (
            "use io::*; #[fastout] fn main() {}",
            2,
            "cannot inline derive (`fastout`): it is a procedural macro",
        ),
        (
            "fn main() { io::slow() }",
            2,
            "cannot inline built: it has a build script",
        ),
        (
            "fn main() { include_str!(\"main.rs\"); }",
            2,
            "`include_str!`",
        ),
    ] {
        scratch.package("p", "[dependencies]\nio.path = \"../io\"", "main.rs", main);
        scratch.contest("bundle p").ends(status, &[phrase]);
    }
}

#[test]
fn a_bad_bundle_leaves_the_last_good_one() {
    let scratch = Scratch::with_problem("url = \"https://example.com/p\"");
    scratch.contest("bundle").ends(
        0,
        &[
            "target/submit/p.rs",
            "of the 64 KiB",
            "https://example.com/p",
        ],
    );
    let good = scratch.read("target/submit/p.rs");
    for (source, phrase) in [
        ("fn main() { 1 + \"\"; }", "cannot add"),
        ("fn main() { (", "unclosed delimiter"),
        ("fn main() { env!(\"CARGO_PKG_NAME\"); }", "not defined"),
        (
            &format!("fn main() {{}} // {}", "x".repeat(70_000)),
            "70017  the solution",
        ),
    ] {
        scratch.write("crates/p/src/main.rs", source);
        scratch.contest("bundle p").ends(1, &[phrase]);
        assert_eq!(scratch.read("target/submit/p.rs"), good);
    }
    scratch
        .contest("bundle p --judge kattis")
        .ends(0, &["of the 128 KiB"]);
}

#[test]
fn only_an_earlier_bundle_is_overwritten() {
    let scratch = Scratch::with_problem("");
    scratch.write("notes.rs", "mine");
    for path in [
        "crates/p/src/main.rs",
        "crates/../crates/p/Cargo.toml",
        "notes.rs",
    ] {
        let before = scratch.read(path);
        scratch.contest(&format!("bundle p -o {path}")).ends(2, &[]);
        assert_eq!(scratch.read(path), before);
    }
    scratch.contest("bundle p -o out.rs").ends(0, &[]);
    scratch.contest("bundle p -o out.rs").ends(0, &[]);
}
