//! Wrong, as the published editorial's list of steps is: on turn t the wave already has radius t.

use grid_utils::{Count, Dir, Moves, Pos, Size, Torus};
use proconio::input;

const BOARD: Torus = Torus::new(Size::new(15, 15));

fn chance(ghost: Pos, turns_done: usize, turns: usize, pacman: Pos) -> f64 {
    let frozen = turns_done > 0 && BOARD.distance(Pos::ORIGIN, ghost) <= turns_done;
    if frozen || turns_done == turns {
        return f64::from(ghost == pacman);
    }
    let after = |dir| chance(BOARD.step(ghost, dir), turns_done + 1, turns, pacman);
    Dir::ALL.map(after).iter().sum::<f64>() / 4.0
}

fn main() {
    input! { turns: Count, moves: Moves }
    let pacman = BOARD.wrap(moves.iter().fold(Pos::ORIGIN, |at, &dir| at + dir));
    println!("{:.9}", chance(Pos::ORIGIN, 0, turns, pacman));
}
