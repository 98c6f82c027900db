//! Pacman and Russian Roulette: https://codeforces.com/gym/105278/problem/A
//! The statement could not be had. The rule is reconstructed from an editorial and the samples, and a
//! contestant's published solution uses it too.
//!
//! Pacman's walk is fixed and the ghost's ignores it, so follow the chance that the ghost is on
//! each cell, and look up Pacman's last one. Each turn, the chance that steps into the bomb's wave
//! is frozen there. The wave soon covers the board, and after that nothing changes.
//!
//! O(N) time and memory for Pacman, and at most 15 turns over 225 cells for the ghost.

use grid_utils::{Count, Dir, Grid, Moves, Pos, Size, Torus};
use proconio::input;

const BOARD: Torus = Torus::new(Size::new(15, 15));
const START: Pos = Pos::ORIGIN;

/// Before the ghost's step on turn `t`, the wave has grown to radius `t - 1`.
fn wave_covers(cell: Pos, turn: usize) -> bool {
    BOARD.distance(START, cell) < turn
}

/// The chance that the ghost is on each cell after this many turns.
fn ghost_after(turns: usize) -> Grid<f64> {
    let nowhere = || Grid::filled(BOARD.size(), 0.0);
    let mut frozen = nowhere();
    let mut roaming = nowhere();
    roaming[START] = 1.0;
    for turn in 1..=turns {
        let mut escaped = nowhere();
        for cell in roaming.positions().filter(|&cell| roaming[cell] > 0.0) {
            for next in Dir::ALL.map(|dir| BOARD.step(cell, dir)) {
                let ghost = if wave_covers(next, turn) { &mut frozen } else { &mut escaped };
                ghost[next] += roaming[cell] / 4.0;
            }
        }
        roaming = escaped;
        if roaming == nowhere() {
            break;
        }
    }
    Grid::from_fn(BOARD.size(), |cell| frozen[cell] + roaming[cell])
}

fn main() {
    input! { turns: Count, moves: with Moves::exactly(turns) }
    let pacman = moves.iter().fold(START, |at, &dir| BOARD.step(at, dir));
    println!("{:.9}", ghost_after(turns)[pacman]);
}
