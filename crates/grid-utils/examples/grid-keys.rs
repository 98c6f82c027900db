//! A maze with keys `w` to `z` and their doors `W` to `Z`. Prints the fewest steps from `A` to `B`,
//! or -1.

use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8> }
    let (start, goal) = (maze.locate(&b'A'), maze.locate(&b'B'));
    let mut walk = maze.search_states(|(pos, keys): (Pos, u8), next| {
        let keys = match maze[pos] {
            key @ b'w'..=b'z' => keys | 1 << (key - b'w'),
            door @ b'W'..=b'Z' if keys >> (door - b'W') & 1 == 0 => return,
            _ => keys,
        };
        for to in maze.neighbours4(pos) {
            next.to((to, keys), maze[to] != b'#');
        }
    });
    let found = walk.nearest([(start, 0)], |(pos, _)| pos == goal);
    println!("{}", found.map_or(-1, |(_, steps)| steps));
}
