//! A grid of `.` and `*`, then `Q` rectangles, each by two corners that are counted from 1.
//! Prints how many `*` each holds.

use grid_utils::{Grid, Pos1, Rect};
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { forest: Grid<u8>, queries: usize }
    let trees = forest.map(|&cell| u32::from(cell == b'*')).sums();
    for _ in 0..queries {
        input! { first: Pos1, last: Pos1 }
        println!("{}", trees.over(Rect::new(first, last)));
    }
}
