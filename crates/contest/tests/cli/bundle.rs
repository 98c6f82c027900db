//! The command. What bundles do is tested by the cases in `bundler/cases`.

use crate::scratch::{Scratch, run};
use crate::transcript::Transcript;

const WITH_LIBRARY: &str = "[dependencies]\nlibrary.path = \"../library\"";

#[test]
fn a_bundle_is_the_authors_text_however_it_was_saved_and_then_this_problems_libraries() {
    let scratch = Scratch::new();
    let library = "pub fn features() -> [bool; 2] {\n    [cfg!(feature = \"on\"), cfg!(feature = \"theirs\")]\n}";
    scratch.package("library", "[features]\non = []\ntheirs = []", "lib.rs", library);
    let wanting = |feature| format!("{WITH_LIBRARY}\nlibrary.features = [\"{feature}\"]");
    let source = "// Mine.\nfn main() {\n\tprintln!(\"{:?}\",  library::features());\n}\n";
    scratch.package("p", &wanting("on"), "main.rs", source);
    scratch.package("other", &wanting("theirs"), "main.rs", "this does not compile");

    let bundle = scratch
        .contest("bundle p -o -")
        .exits(0)
        .stdout_has(&["\n\t[cfg!(all()), cfg!(any())]\n"])
        .stdout;
    assert!(bundle.starts_with(source) && !bundle.contains(scratch.to_str().unwrap()));
    scratch.solution(format!("\u{feff}{}", source.replace('\n', "\r\n")));
    assert_eq!(scratch.contest("bundle p -o -").exits(0).stdout, bundle);
}

#[test]
fn libraries_are_minified_only_if_nothing_else_fits() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem(WITH_LIBRARY);
    let library = format!("pub fn f() {{\n{}}}", "    ();\n".repeat(12_000));
    scratch.package("library", "", "lib.rs", &library);
    scratch.solution("fn main() { library::f() }");
    scratch.contest("bundle p -o -").exits(0).stdout_has(&["();();"]).record_stderr();
    let readable =
        scratch.contest("bundle p --judge kattis -o -").exits(0).stdout_has(&["\t();\n"]);
    assert_eq!(readable.stderr, "");
}

#[test]
fn a_line_end_counts_as_two_bytes() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("judge = \"codechef\"");
    for (lines, status) in [(24_000, 0), (26_000, 1)] {
        scratch.solution(format!("fn main() {{{}}}", "\n".repeat(lines)));
        scratch.contest("bundle p").exits(status).record_stdout().record_stderr();
    }
}

#[test]
fn the_judges_crates_are_found_wherever_cargo_puts_them() {
    let manifest = "judge = \"atcoder\"\n[dependencies]\nitertools = \"=0.14.0\"";
    let scratch = Scratch::with_problem(manifest);
    scratch.solution("fn main() { itertools::join([1], \"\"); }");
    scratch.write(".cargo/config.toml", "build.target = \"wasm32-wasip1\"");
    let layout = [
        ("RUSTC_BOOTSTRAP", "1"),
        ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true"),
        ("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"),
    ];
    run(scratch.tool("bundle p").envs(layout)).exits(0).stdout_has(&["512 KiB"]);
}

#[test]
#[cfg(unix)]
fn the_compiler_is_the_one_that_cargo_is_told_to_use() {
    let scratch = Scratch::with_problem("");
    scratch.script("compiler", "exec rustc --cfg chosen \"$@\"");
    scratch.write(".cargo/config.toml", "build.rustc = \"./compiler\"");
    scratch.solution("#[cfg(chosen)] fn main() {}");
    run(scratch.tool("bundle p").env_remove("RUSTC")).exits(0);
}

#[test]
fn any_program_is_bundled_by_its_path() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("[dev-dependencies]\nlibrary.path = \"../library\"");
    scratch.package("library", "", "lib.rs", "pub fn f() {}");
    scratch.write("crates/p/src/bin/a.rs", "fn main() {}");
    scratch.write("crates/p/src/bin/b.rs", "broken");
    scratch.write("crates/p/examples/c.rs", "fn main() { library::f() }");
    scratch.contest("bundle crates/p/src/bin/a.rs").exits(0).stdout_has(&["submit/p-a.rs"]);
    scratch.contest("bundle crates/p/examples/c.rs").exits(0).stdout_has(&["submit/p-c.rs"]);
    scratch.contest("bundle crates/library/src/lib.rs").fails();
}

#[test]
fn a_workspace_adds_and_corrects_judges() {
    let _transcript = Transcript::start();
    let scratch = Scratch::with_problem("judge = \"club\"");
    let judges = "[workspace.metadata.contest.judges]\ncodeforces.source-limit-kib = 9\n\
        club = { editions = [\"2024\"], rust-version = \"1.85\", flags = [\"--cfg\", \"club\"] }\n";
    let manifest = scratch.read("Cargo.toml") + judges;
    scratch.write("Cargo.toml", &manifest);
    scratch.solution("#[cfg(any(club, ONLINE_JUDGE))] fn main() {}");
    scratch.contest("bundle p").exits(0).stdout_has(&["club", "2024"]);
    scratch.contest("bundle p --judge codeforces").exits(0).stdout_has(&[" 9 KiB"]);
    scratch.write("Cargo.toml", manifest + "kattis.edition = \"2024\"");
    scratch.contest("bundle p").fails();
}

#[test]
fn what_fails_only_on_the_judge_is_named_by_the_users_file_and_line() {
    let scratch = Scratch::with_problem(WITH_LIBRARY);
    scratch.write("fixtures/p/a.in", "");
    scratch.solution("fn main() { library::f(0) }");
    let library = |body| {
        format!("// One.\n\npub fn f(n: usize) {{\n    #[cfg(ONLINE_JUDGE)]\n    {body};\n}}")
    };
    scratch.package("library", "", "lib.rs", &library("n.missing()"));
    scratch.contest("judge p").exits(1).stdout_has(&[
        "CE",
        "no method named `missing`",
        &format!("crates{0}library{0}src{0}lib.rs:5:7", std::path::MAIN_SEPARATOR),
    ]);
    scratch.package("library", "", "lib.rs", &library("assert!(n > 0)"));
    scratch
        .contest("judge p")
        .exits(1)
        .stdout_has(&["1 RE", "panicked at crates/library/src/lib.rs:5:5"]);
}

#[test]
fn the_workspaces_release_profile_does_not_reach_the_judges_crates() {
    let scratch =
        Scratch::with_problem("judge = \"atcoder\"\n[dependencies]\nproconio = \"=0.5.0\"");
    scratch.append("Cargo.toml", "[profile.release]\npanic = \"abort\"\nlto = true");
    scratch.solution("fn main() { proconio::input!(_n: u8); }");
    scratch.contest("bundle p").exits(0).stdout_has(&["512 KiB"]);
}

#[test]
fn a_bad_bundle_leaves_no_file_to_paste() {
    let scratch = Scratch::with_problem("url = \"https://example.com/p\"");
    scratch.contest("bundle").exits(0).stdout_has(&[
        "target/submit/p.rs",
        "64 KiB",
        "https://example.com/p",
    ]);

    for (source, phrase) in [
        ("fn main() { 1 + \"\"; }", "cannot add"),
        ("fn main() { (", "unclosed delimiter"),
        ("fn main() { env!(\"CARGO_PKG_NAME\"); }", "not defined"),
        (&format!("fn main() {{}} // {}", "x".repeat(70_000)), "70017 "),
    ] {
        scratch.solution(source);
        scratch.contest("bundle p").exits(1).stderr_has(&[phrase]);
        assert!(!scratch.has("target/submit/p.rs"));
    }
    scratch.contest("bundle p --judge kattis").exits(0).stdout_has(&["128 KiB"]);
}

#[test]
fn only_an_earlier_bundle_is_overwritten() {
    let scratch = Scratch::with_problem("");
    scratch.write("notes.rs", "mine");
    for path in ["crates/p/src/main.rs", "crates/../crates/p/Cargo.toml", "notes.rs"] {
        let before = scratch.read(path);
        scratch.contest(&format!("bundle p -o {path}")).exits(2);
        assert_eq!(scratch.read(path), before);
    }
    scratch.contest("bundle p -o out.rs").exits(0);
    scratch.contest("bundle p -o out.rs").exits(0);
}

#[test]
#[cfg(unix)]
fn the_linker_is_the_one_that_cargo_is_told_to_use() {
    for setting in
        ["target.'cfg(unix)'.linker = './gcc'", "build.rustflags = ['-C', 'linker=./gcc']"]
    {
        let scratch = Scratch::with_problem("");
        scratch.script("gcc", r#"echo "$@" >>"$(dirname "$0")/linked"; exec cc "$@""#);
        scratch.write(".cargo/config.toml", setting);
        scratch.write("crates/p/build.rs", "fn main() {}");
        scratch.contest("bundle p").exits(0);
        let linked = scratch.read("linked");
        assert!(linked.contains("build_script") && linked.contains("contest/cache"), "{linked}");
    }
}

#[test]
fn a_crate_that_is_compiled_again_still_suits_the_cached_crates_that_use_it() {
    let scratch = Scratch::new();
    let using = |name| format!("[dependencies]\n{name}.path = \"../{name}\"");
    scratch.package("lower", "", "lib.rs", "pub fn one() -> u8 { 1 }");
    scratch.package("upper", &using("lower"), "lib.rs", "pub fn two() -> u8 { lower::one() + 1 }");
    for source in ["fn main() { upper::two(); }", "fn main() { _ = upper::two(); }"] {
        scratch.package("p", &using("upper"), "main.rs", source);
        scratch.contest("bundle p").exits(0);
        let cached = scratch.join("target/contest/cache").read_dir().unwrap().flatten();
        let lower =
            cached.filter(|file| file.file_name().to_string_lossy().starts_with("liblower"));
        assert!(lower.map(|file| std::fs::remove_file(file.path()).unwrap()).count() > 0);
    }
}
