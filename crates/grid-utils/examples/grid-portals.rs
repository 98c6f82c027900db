//! A maze in which one step also leads from a letter `a` to `z` to any cell of that letter. Prints
//! the fewest steps from `A` to `B`, or -1.

use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { maze: Grid<u8> }
    let mut portals = vec![Vec::new(); 128];
    for (pos, &letter) in maze.iter().filter(|(_, cell)| cell.is_ascii_lowercase()) {
        portals[usize::from(letter)].push(pos);
    }
    // Each letter has one hub state, so that the cells of that letter are listed only once.
    let mut walk = maze.search_states(|(pos, is_hub): (Pos, bool), next| {
        let twins: &[Pos] = &portals[usize::from(maze[pos])];
        if is_hub {
            twins.iter().for_each(|&to| next.to((to, false), Some(0)));
            return;
        }
        if let Some(&hub) = twins.first() {
            next.to((hub, true), Some(1));
        }
        for to in maze.neighbours4(pos) {
            next.to((to, false), (maze[to] != b'#').then_some(1));
        }
    });
    let steps = walk.distance([(maze.locate(&b'A'), false)], (maze.locate(&b'B'), false));
    println!("{}", steps.unwrap_or(-1));
}
