//! `T`, then `T` small grids of heights. For each, prints how many plateaus it has, and the size of
//! the largest. A plateau is a region of equal heights. The input has a million numbers, so this uses
//! `read!`.

use grid_utils::{outln, read, Input, Matrix, Output, Pos};

fn main() {
    let input = &mut Input::stdin();
    let mut out = Output::stdout();
    read!(from input, cases: usize);
    for _ in 0..cases {
        read!(from input, height: Matrix<i32>);
        let mut level = height.search(&Pos::SIDES, |from, to| height[from] == height[to]);
        let plateaus = level.regions(height.positions());
        outln!(out, (plateaus.len(), plateaus.sizes().iter().max().unwrap()));
    }
}
