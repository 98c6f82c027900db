//! A beam enters a grid at the top left, heading right. Any `#` can be made a mirror that sends it
//! in any direction. Prints the fewest mirrors for the beam to leave at the bottom right heading
//! right, or -1.

use grid_utils::{Dir, Grid, Pos};
use proconio::input;

fn main() {
    input! { hall: Grid<u8> }
    let mut beam = hall.search_states(|(pos, dir): (Pos, Dir), next| {
        next.to((pos + dir, dir), hall.size().contains(pos + dir).then_some(0));
        for turned in [dir.turn_left(), dir.turn_right()] {
            next.to((pos, turned), (hall[pos] == b'#').then_some(1));
        }
    });
    let exit = (hall.bounds().bottom_right(), Dir::Right);
    println!("{}", beam.distance([(Pos::ORIGIN, Dir::Right)], exit).unwrap_or(-1));
}
