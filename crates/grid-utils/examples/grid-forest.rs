//! A grid of `.` and `*`, then `Q` rectangles, each by two corners that are counted from 1.
//! Prints how many `*` each holds.

use grid_utils::{outln, read, Grid, Output, Pos1, Rect};

fn main() {
    let mut out = Output::stdout();
    read!(forest: Grid<u8>, queries: usize);
    let trees = forest.map(|&cell| u32::from(cell == b'*')).sums();
    for _ in 0..queries {
        read!(first: Pos1, last: Pos1);
        outln!(out, trees.over(Rect::new(first, last)));
    }
}
