//! A grid of up to 9 digits from 0 up. Prints the fewest swaps of `0` with a neighbour that put the
//! rest in reading order and `0` last, or -1.

use grid_utils::{search_states, Grid};
use proconio::input;

fn main() {
    input! { start: Grid<u8> }
    let mut goal = start.clone();
    goal.cells_mut().sort();
    goal.cells_mut().rotate_left(1);
    let mut game = search_states(|board: Grid<u8>, next| {
        let gap = board.locate(&b'0');
        for tile in board.neighbours4(gap) {
            let mut moved = board.clone();
            moved.swap(gap, tile);
            next.to(moved, true);
        }
    });
    println!("{}", game.distance([start], goal).unwrap_or(-1));
}
