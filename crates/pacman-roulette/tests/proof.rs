//! The binary agrees with exact arithmetic, digit for digit, on every answer that there is.

#[allow(dead_code)] // its `main`
#[path = "../examples/pacman-roulette-reference.rs"]
mod reference;

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

fn solve(moves: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pacman-roulette"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.take().unwrap(), "{} {moves}", moves.len()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{moves}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn every_length_and_every_reachable_cell() {
    let mut walks = BTreeMap::from([((0, 0), String::new())]);
    let mut checked = 0;
    for turns in 1..=50 {
        let extended = walks.iter().flat_map(|(&cell, moves)| {
            let with = move |letter| (reference::step(cell, letter), format!("{moves}{letter}"));
            "UDLR".chars().map(with)
        });
        walks = extended.collect();
        let answers = reference::answers(turns);
        for (&(y, x), moves) in &walks {
            assert_eq!(solve(moves).trim_end(), answers[y][x], "{moves}");
        }
        checked += walks.len();
    }
    assert_eq!(walks.len(), 15 * 15);
    println!("{checked} pairs of a length and a cell");
}
