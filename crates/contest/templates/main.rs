// {{heading}}

use grid_utils::{outln, Input, Output};
use proconio::input;

fn solve(n: usize) -> usize {
    todo!("the answer for {n}")
}

fn main() {
    let (mut input, mut out) = (Input::stdin(), Output::stdout());
    input! { from &mut input, n: usize }
    outln!(out, solve(n));
}
