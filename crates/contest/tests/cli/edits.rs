//! Seeded random edits of every kind of input, under a real `watch`.

use crate::keys::watch;
use crate::scratch::{Scratch, eventually};
use fastrand::Rng;
use std::fs;

const MAIN: &str = "mod part;\n#[path = \"../../../far.rs\"]\nmod far;\nfn main() {
    print!(\"{}\", OWN + part::N + far::N + inner::N + outer::N + include!(\"../n.data\"));
    std::thread::sleep(std::time::Duration::from_millis(800));
}";
const CHECKER: &str = "#include <stdio.h>\n#include \"offset.hpp\"
int main(int n, char **files) {
    int output, input, answer;
    fscanf(stdin, \"%d\", &output); fscanf(fopen(files[1], \"r\"), \"%d\", &input); fscanf(fopen(files[2], \"r\"), \"%d\", &answer);
    return (output + input + answer + OFFSET + (n > 4)) % 2 ? 43 : 42;
}";
const KINDS: usize = 13;

/// Gives one kind of input one of its two forms. Each of the first ten turns `AC` into `WA` and back.
fn edit(scratch: &Scratch, kind: usize, is_on: bool) {
    let n = u8::from(is_on);
    let constant = format!("pub const N: u8 = {n};");
    let either = |on: &'static str, off| if is_on { on } else { off };
    let (path, text) = match kind {
        0 => ("crates/p/src/main.rs", format!("const OWN: u8 = {n};\n{MAIN}")),
        1 => ("crates/p/src/part.rs", constant),
        2 => ("far.rs", constant),
        3 => ("crates/p/n.data", n.to_string()),
        4 => ("crates/inner/src/lib.rs", constant),
        5 => {
            let features = either("\"on\"", "");
            let package = "[package]\nname = \"outer\"\nversion = \"0.1.0\"\nedition = \"2021\"";
            ("outer/Cargo.toml", format!("{package}\n[features]\non = []\ndefault = [{features}]"))
        }
        6 => ("crates/p/offset.hpp", format!("#define OFFSET {n}")),
        7 => ("fixtures/p/a.in", n.to_string()),
        8 => ("fixtures/p/a.ans", n.to_string()),
        9 => ("fixtures/p/problem.yaml", either("validator_flags: more", "name: P").into()),
        10 => ("fixtures/p/.timelimit", either("0.1", "9").into()),
        11 => return scratch.write(&format!("crates/inner/tests/t{n}.rs"), ""),
        _ => (
            "crates/inner/Cargo.toml",
            format!("[package]\nname = \"inner\"\nversion = \"0.1.{n}\""),
        ),
    };
    scratch.write(path, text);
}

fn workspace() -> Scratch {
    let dependencies = "inner.path = \"../inner\"\nouter.path = \"../../outer\"";
    let scratch = Scratch::with_problem(&format!(
        "check.checker = \"check.c\"\n[dependencies]\n{dependencies}"
    ));
    scratch.append("Cargo.toml", "exclude = [\"outer\"]");
    scratch.write("outer/src/lib.rs", "pub const N: u8 = cfg!(feature = \"on\") as u8;");
    scratch.write("crates/p/check.c", CHECKER);
    (0..KINDS).for_each(|kind| edit(&scratch, kind, false));
    scratch
}

/// Makes each list of edits, and then waits for the verdict that they lead to.
fn play(rounds: impl Iterator<Item = Vec<usize>>, rng: &mut Rng) {
    let scratch = workspace();
    let mut state = [false; KINDS];
    let mut terminal = watch(&scratch, &[]);
    terminal.press("\x1b[C").falls_quiet_with("[p AC]");
    let mut verdict = "AC";
    for kinds in rounds {
        for &kind in &kinds {
            state[kind] ^= true;
            edit(&scratch, kind, state[kind]);
            std::thread::sleep(std::time::Duration::from_millis(rng.u64(..300)));
        }
        verdict = match state[..10].iter().filter(|&&is_on| is_on).count() % 2 {
            _ if state[10] => "TLE",
            0 => "AC",
            _ => "WA",
        };
        terminal.falls_quiet_with(&format!("[p {verdict}]"));
        assert_eq!(scratch.has("target/submit/p.rs"), verdict == "AC", "{kinds:?}");
    }
    let scratches = scratch.join("target/contest/cache/scratch");
    assert!(eventually(|| fs::read_dir(&scratches).map_or(0, Iterator::count) == 0));
    scratch
        .contest("judge p")
        .exits(i32::from(verdict != "AC"))
        .stdout_has(&[&format!("1 {verdict}")]);
}

#[test]
fn after_random_edits_it_falls_quiet_and_says_what_judge_says() {
    let rng = &mut Rng::with_seed(1);
    let rounds: Vec<Vec<_>> =
        (0..2).map(|_| (0..6).map(|_| rng.usize(..KINDS)).collect()).collect();
    play(rounds.into_iter(), rng);
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn each_kind_of_input_is_noticed_alone_and_among_others() {
    let rng = &mut Rng::with_seed(2);
    let mixed: Vec<Vec<_>> = (0..8).map(|_| (0..5).map(|_| rng.usize(..KINDS)).collect()).collect();
    play((0..KINDS).chain([10, 0]).map(|kind| vec![kind]).chain(mixed), rng);
}
