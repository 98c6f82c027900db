//! Walks every path of the ghost against a wave that is flood-filled turn by turn, and counts in
//! exact integers. It uses no distance formula and no floating point.

const SIDE: usize = 15;
/// A probability of 1, in fixed point. No path lasts 20 turns, so every division by 4 is exact.
const WHOLE: u128 = 1 << 40;

pub type Cell = (usize, usize);
type Board<T> = [[T; SIDE]; SIDE];

pub fn step((y, x): Cell, letter: char) -> Cell {
    match letter {
        'U' => ((y + SIDE - 1) % SIDE, x),
        'D' => ((y + 1) % SIDE, x),
        'L' => (y, (x + SIDE - 1) % SIDE),
        'R' => (y, (x + 1) % SIDE),
        _ => panic!("{letter} is not a move"),
    }
}

/// The cells that the wave covers as each turn begins, until it covers them all.
fn waves() -> Vec<Board<bool>> {
    let mut wave = [[false; SIDE]; SIDE];
    wave[0][0] = true;
    let mut waves = vec![wave];
    while wave != [[true; SIDE]; SIDE] {
        let covers = |(y, x): Cell| wave[y][x];
        let reaches =
            |cell| covers(cell) || "UDLR".chars().any(|letter| covers(step(cell, letter)));
        wave = std::array::from_fn(|y| std::array::from_fn(|x| reaches((y, x))));
        waves.push(wave);
    }
    waves
}

/// Follows every path of the ghost, and adds each path's chance to the cell of `ends` where it
/// stops. `waves` has the wave of each remaining turn. A ghost that steps into the wave stops
/// there.
fn wander(ghost: Cell, chance: u128, waves: &[Board<bool>], ends: &mut Board<u128>) {
    let Some((wave, later)) = waves.split_first() else {
        ends[ghost.0][ghost.1] += chance;
        return;
    };
    for letter in "UDLR".chars() {
        let (y, x) = step(ghost, letter);
        wander((y, x), chance / 4, if wave[y][x] { &[] } else { later }, ends);
    }
}

/// The answer for each cell after this many turns, rounded to 9 decimals with ties to even.
pub fn answers(turns: usize) -> Board<String> {
    let mut waves = waves();
    waves.truncate(turns);
    let mut ends = [[0; SIDE]; SIDE];
    wander((0, 0), WHOLE, &waves, &mut ends);
    let decimal = |chance: u128| {
        let billion = 1_000_000_000;
        let (down, rest) = (chance * billion / WHOLE, chance * billion % WHOLE);
        let rounded = down + u128::from(2 * rest + down % 2 > WHOLE);
        format!("{}.{:09}", rounded / billion, rounded % billion)
    };
    ends.map(|row| row.map(decimal))
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let moves = input.split_whitespace().nth(1).expect("moves").to_uppercase();
    let (y, x) = moves.chars().fold((0, 0), step);
    println!("{}", answers(moves.len())[y][x]);
}
