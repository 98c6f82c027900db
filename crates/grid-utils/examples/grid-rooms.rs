//! A grid of `.` and `#`. Prints how many regions of `.` it has, and the size of the largest.

use grid_utils::{Grid, Pos};
use proconio::input;

fn main() {
    input! { map: Grid<u8> }
    let mut walk = map.search(&Pos::SIDES, |_, to| map[to] == b'.');
    let rooms = walk.regions(map.find_all(&b'.'));
    let largest = rooms.sizes().iter().max().unwrap_or(&0);
    println!("{} {largest}", rooms.len());
}
