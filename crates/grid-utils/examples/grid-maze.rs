use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8> }
    let mut walk = maze.search(&Pos::SIDES, |_, to| maze[to] != b'#');
    let steps = walk.distance([maze.locate(&b'A')], maze.locate(&b'B'));
    println!("{}", steps.unwrap_or(-1));
}
