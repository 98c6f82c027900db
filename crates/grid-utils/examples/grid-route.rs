//! A maze. Prints `NO`; or `YES`, the fewest steps from `A` to `B`, and such a route over `UDLR`.

use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8> }
    let mut walk = maze.search(&Pos::SIDES, |_, to| maze[to] != b'#');
    match walk.route([maze.locate(&b'A')], maze.locate(&b'B')) {
        Some(route) => println!("YES\n{}\n{}", route.cost, route.moves()),
        None => println!("NO"),
    }
}
