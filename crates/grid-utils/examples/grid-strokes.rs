//! A maze, then `K`. A stroke goes 1 to `K` cells in a straight line. Prints the fewest strokes from
//! `A` to `B`, or -1.

use grid_utils::{Dir, Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8>, k: i64 }
    let (start, goal) = (maze.locate(&b'A'), maze.locate(&b'B'));
    // Moving one cell takes one tick, and a stroke lasts `k` ticks. A turn waits for the stroke's
    // end.
    let mut swim = maze.search_states(|(pos, dir): (Pos, Dir), next| {
        let is_floor = maze.get(pos + dir).is_some_and(|&cell| cell != b'#');
        next.to((pos + dir, dir), is_floor.then_some(1));
        let wait = (k - next.cost() % k) % k;
        next.to((pos, dir.turn_left()), Some(wait));
        next.to((pos, dir.turn_right()), Some(wait));
    });
    let found = swim.nearest(Dir::ALL.map(|dir| (start, dir)), |(pos, _)| pos == goal);
    println!("{}", found.map_or(-1, |(_, ticks)| (ticks + k - 1) / k));
}
