//! A maze. Prints the fewest knight's moves from `A` to `B` that never land on a wall, or -1.

use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { board: Grid<u8> }
    let mut knight = board.search(&Pos::KNIGHT, |_, to| board[to] != b'#');
    let moves = knight.distance([board.locate(&b'A')], board.locate(&b'B'));
    println!("{}", moves.unwrap_or(-1));
}
