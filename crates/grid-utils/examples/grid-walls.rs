//! A maze. Prints the fewest walls that a walk from `A` to `B` has to enter.

use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8> }
    let mut dig = maze.search(&Pos::SIDES, |_, to| Some(u8::from(maze[to] == b'#')));
    let walls = dig.distance([maze.locate(&b'A')], maze.locate(&b'B'));
    println!("{}", walls.unwrap());
}
