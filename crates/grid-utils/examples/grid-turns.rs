//! A maze. Prints the fewest steps from `A` to `B`, or -1, if each step but the first is at a right
//! angle to the one before.

use grid_utils::{Dir, Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8> }
    let (start, goal) = (maze.locate(&b'A'), maze.locate(&b'B'));
    let mut walk = maze.search_states(|(pos, last): (Pos, Dir), next| {
        for dir in [last.turn_left(), last.turn_right()] {
            let is_floor = maze.get(pos + dir).is_some_and(|&cell| cell != b'#');
            next.to((pos + dir, dir), is_floor);
        }
    });
    let found = walk.nearest(Dir::ALL.map(|dir| (start, dir)), |(pos, _)| pos == goal);
    println!("{}", found.map_or(-1, |(_, steps)| steps));
}
