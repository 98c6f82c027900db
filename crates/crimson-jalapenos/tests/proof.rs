//! On every bar up to 6 x 6 with every bounding box, the binary beats every line of play, and it
//! passes exactly when a minimax that knows nothing of Nim says that the first player loses.

use itertools::{iproduct, Itertools};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// Rows of squares, `true` where tainted.
type Bar = Vec<Vec<bool>>;

/// Each bite that holds no tainted square, with the bar that it leaves.
fn safe_bites(bar: &Bar) -> Vec<(String, Bar)> {
    let (rows, cols) = (bar.len(), bar[0].len());
    let across =
        (1..rows).flat_map(|x| [("top", x, x..rows, 0..cols), ("bottom", x, 0..rows - x, 0..cols)]);
    let along =
        (1..cols).flat_map(|x| [("left", x, 0..rows, x..cols), ("right", x, 0..rows, 0..cols - x)]);
    let bites = across.chain(along).map(|(side, x, rows, cols)| {
        let left: Bar = bar[rows].iter().map(|row| row[cols.clone()].to_vec()).collect();
        (format!("{side} {x}"), left)
    });
    let taint = |bar: &Bar| bar.iter().flatten().filter(|&&tainted| tainted).count();
    bites.filter(|(_, left)| taint(left) == taint(bar)).collect()
}

fn mover_wins(bar: &Bar, known: &mut HashMap<Bar, bool>) -> bool {
    if let Some(&wins) = known.get(bar) {
        return wins;
    }
    let wins = safe_bites(bar).iter().any(|(_, left)| !mover_wins(left, known));
    known.insert(bar.clone(), wins);
    wins
}

/// Plays one game. The opponent makes these `choices`, and after them always its first one; the
/// lines that branch off there go to `unplayed`.
fn play(
    start: &Bar,
    opening: &str,
    should_pass: bool,
    mut choices: Vec<usize>,
    unplayed: &mut Vec<Vec<usize>>,
) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crimson-jalapenos"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut stdin = child.stdin.take().unwrap();
    let mut tell = |line: &str| stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
    tell(opening);

    let mut bar = start.clone();
    for turn in 0.. {
        let line = said.next().expect(opening).unwrap();
        assert_eq!(line == "pass", turn == 0 && should_pass, "{opening}, {choices:?}");
        if line != "pass" {
            let bite = safe_bites(&bar).into_iter().find(|(bite, _)| *bite == line);
            bar = bite.unwrap_or_else(|| panic!("{line} loses: {opening}, {choices:?}")).1;
        }
        let replies = safe_bites(&bar);
        if replies.is_empty() {
            break;
        }
        if turn == choices.len() {
            unplayed.extend((1..replies.len()).map(|other| [&choices[..], &[other]].concat()));
            choices.push(0);
        }
        let (reply, left) = &replies[choices[turn]];
        tell(reply);
        bar.clone_from(left);
    }
    tell("yuck!");
    assert!(said.next().is_none() && child.wait().unwrap().success(), "{opening}");
}

#[test]
#[ignore = "slow; `just prove` runs it"]
fn every_small_bar_and_every_line_of_play() {
    let spans = |length: usize| {
        (0..length).flat_map(move |last| (0..=last).map(move |first| (length, first, last)))
    };
    let spans = (1..=6).flat_map(spans).collect_vec();
    let mut known = HashMap::new();
    let mut games = 0;
    for (&(rows, top, bottom), &(cols, left, right)) in iproduct!(&spans, &spans) {
        let mut bar = vec![vec![false; cols]; rows];
        (bar[top][right], bar[bottom][left]) = (true, true);
        let opening =
            format!("{rows} {cols} 2 {} {} {} {}", top + 1, right + 1, bottom + 1, left + 1);
        let should_pass = !mover_wins(&bar, &mut known);
        let mut unplayed = vec![Vec::new()];
        while let Some(choices) = unplayed.pop() {
            play(&bar, &opening, should_pass, choices, &mut unplayed);
            games += 1;
        }
    }
    println!("{games} games on {} bars", spans.len().pow(2));
}
