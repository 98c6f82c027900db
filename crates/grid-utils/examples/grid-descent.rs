//! A grid of digits. Prints, for each cell, the largest sum of a walk from there that goes right or
//! down.

use grid_utils::{outln, Dir, Grid, Output};
use proconio::input;

fn main() {
    input! { grid: Grid<u8> }
    let mut best = grid.digits();
    for pos in best.positions().rev() {
        let onward = best.get(pos + Dir::Right).max(best.get(pos + Dir::Down));
        best[pos] += onward.copied().unwrap_or(0);
    }
    outln!(Output::stdout(), best);
}
