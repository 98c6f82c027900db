//! `R C`, then `R` rows of `C` costs. Prints the least sum of a walk from the top left to the
//! bottom right, both included. The input has a million numbers, so this uses `read!`.

use grid_utils::{read, Int, Matrix, Pos};

fn main() {
    read!(cost: Matrix<Int>);
    let mut walk = cost.search(&Pos::SIDES, |_, to| Some(cost[to]));
    let paid = walk.distance([Pos::ORIGIN], cost.bounds().bottom_right());
    println!("{}", cost[Pos::ORIGIN] + paid.unwrap());
}
