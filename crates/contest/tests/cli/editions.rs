//! The editions of the judges: advice on a problem's edition, and our own code as edition 2018.

use crate::scratch::{Scratch, problem, repository, run};
use crate::transcript::{self, Transcript};
use std::{fs::File, path::Path};

/// Changes the edition in the manifest of the problem `p`.
fn set_edition(scratch: &Scratch, from: &str, to: &str) {
    scratch.write("crates/p/Cargo.toml", scratch.read("crates/p/Cargo.toml").replace(from, to));
}

#[test]
fn an_error_names_the_edition_that_would_compile() {
    let _transcript = Transcript::start();
    let scratch = problem("judge = \"codeforces\"");
    let advice = |source: &str, arguments: &str| {
        scratch.solution(source);
        let errors = scratch.contest(arguments).exits(1).stderr;
        errors.lines().find(|line| line.contains("Cargo.toml")).map(String::from)
    };
    let record = |source: &str, arguments: &str| {
        transcript::record(source, &advice(source, arguments).expect("no advice"));
    };
    record("fn main() { if let Some(n) = Some(1) && n > 0 {} }", "bundle p");
    record("fn main() { let _ = u8::try_from(1); }", "bundle p --judge aoj");
    assert_eq!(advice("fn main() { missing() }", "bundle p --judge aoj"), None);

    set_edition(&scratch, "2021", "2024");
    record("static mut A: Vec<u8> = Vec::new(); fn main() { unsafe { A.push(1) } }", "bundle p");
    assert_eq!(advice("fn main() { let gen: u8 = \"\"; }", "bundle p"), None);
    let source = "fn main() { let gen = 2; println!(\"{}\", gen) }";
    assert_eq!(advice(source, "bundle p --judge atcoder"), None);
    record(source, "bundle p");
    set_edition(&scratch, "2024", "2021");
    scratch.contest("judge p").exits(0).stdout_has(&["1 AC", "2021"]);
}

/// The manifest's lines for the crates that a new problem starts with, besides `grid-utils`.
const DEPENDENCIES: &str =
    "itertools = \"=0.14.0\"\nproconio = { version = \"=0.5.0\", features = [\"derive\"] }\n";

#[test]
#[ignore = "slow; `just prove` runs it"]
fn our_code_means_the_same_in_edition_2018() {
    let scratch = Scratch::lasting("edition-2018");
    let crates = repository().join("crates");
    let target = |kind: &str, name: &str, path: &Path| {
        format!("{kind}\nname = {name:?}\npath = {:?}\n", path.display().to_string())
    };
    let mut manifest = format!("[dependencies]\n{DEPENDENCIES}");
    // These lints report all code that edition 2021 compiles differently.
    manifest += "[lints.rust]\nrust_2021_compatibility = \"deny\"\n";
    manifest += &target("[lib]", "grid_utils", &crates.join("grid-utils/src/lib.rs"));
    for name in ["coil-judge", "crimson-jalapenos", "pacman-roulette"] {
        manifest += &target("[[bin]]", name, &crates.join(name).join("src/main.rs"));
    }
    for example in crates.join("grid-utils/examples").read_dir().unwrap() {
        let path = example.unwrap().path();
        manifest += &target("[[bin]]", path.file_stem().unwrap().to_str().unwrap(), &path);
    }
    scratch.package("p", &manifest, "unused.rs", "");
    set_edition(&scratch, "edition = \"2021\"", "edition = \"2018\"");
    run(&mut scratch.command("cargo", "check")).exits(0);
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn a_new_problem_for_aoj_is_bundled_as_edition_2018() {
    let scratch = Scratch::with_problem("");
    let grid_utils = repository().join("crates/grid-utils").display().to_string();
    let dependencies = format!("grid-utils.path = {grid_utils:?}\n{DEPENDENCIES}");
    scratch.append("Cargo.toml", &format!("[workspace.dependencies]\n{dependencies}"));
    let online = |arguments| run(scratch.tool(arguments).env_remove("CARGO_NET_OFFLINE"));
    online("new guess --judge aoj --interactive").exits(0);
    online("new maze --judge aoj --stress --checker").exits(0);
    online("bundle guess").exits(0).stdout_has(&["2018"]);
    online("bundle maze").exits(0).stdout_has(&["2018"]);
    // Cargo warns of a message that edition 2018 does not format, and of `array.into_iter()`.
    let warnings = run(&mut scratch.command("cargo", "check --examples")).exits(0).stderr;
    assert!(
        !warnings.contains("non_fmt_panics") && !warnings.contains("array_into_iter"),
        "{warnings}"
    );

    let solution = r#"use grid_utils::{Grid, Pos};
        use itertools::Itertools;
        #[proconio::fastout]
        fn main() {
            proconio::input! { maze: Grid<u8> }
            let mut walk = maze.search(&Pos::SIDES, |_, to| maze[to] != b'#');
            let steps = walk.distance([maze.locate(&b'A')], maze.locate(&b'B')).unwrap();
            println!("{}", (0..=steps).join(" "));
        }"#;
    scratch.write("crates/maze/src/main.rs", solution);
    online("bundle maze -o maze.rs").exits(0);
    run(&mut scratch.command("rustc", "--edition 2018 maze.rs")).exits(0);
    scratch.write("input", "2 3\nA#B\n...\n");
    let input = File::open(scratch.join("input")).unwrap();
    let ran = run(scratch.command(scratch.join("maze"), "").stdin(input));
    ran.exits(0).stdout_has(&["0 1 2 3 4\n"]);
}
